import { importFiles } from '../../engine/import';
import type { Input } from '../../engine/plain';
import { EMPTY_RECIPE, type GridRecipe, type Recipe } from '../../engine/recipe';
import type { LocalSession } from '../../engine/session/local-session';
import { Coloring } from '../../viewer/coloring';
import { ComparableScenes } from '../../viewer/comparison';
import { Lens } from '../../viewer/lens';
import { framing, HOME } from '../../viewer/moves';
import { Pacer } from '../../viewer/pacer';
import { Renderer } from '../../viewer/renderer';
import { HeldScene } from '../../viewer/scene';
import { Surveys } from '../../viewer/surveys';
import { DEFAULT_OPTIONS, type ViewOptions } from '../../viewer/types';
import { sceneOf } from '../scene';

const PICTURE_PIXELS = 32;

/** The id of a hidden twin of what is shown, for steps that need another grid. */
export const TWIN = 'twin';

/** Does with a session of its own what the editor would. Anything may be asked again, and what was built is kept. */
export class Rehearsal {
  private readonly imported = new Map<Input, Recipe>();

  constructor(readonly session: LocalSession) {}

  /** Builds a file with these settings, draws it, and asks what the inspector does. */
  async show(input: Input, settings: Partial<GridRecipe> = {}, options: Partial<ViewOptions> = {}): Promise<Recipe> {
    const { session } = this;
    const { grids, ...rest } = await this.recipeOf(input);
    const grid = { ...grids[0], ...settings };
    const recipe = { ...rest, grids: [grid, { ...grid, id: TWIN, visible: false, steps: [] }] };
    session.build(recipe, { compares: true });
    await session.settled();
    await this.draw(options);
    await Promise.all([session.histograms(grid.id), session.defaultFile(grid.id), session.previewExport(recipe, {})]);
    return recipe;
  }

  async draw(changes: Partial<ViewOptions> = {}): Promise<void> {
    const { gpu } = this.session;
    const options = { ...DEFAULT_OPTIONS, ...changes };
    using held = new HeldScene(sceneOf(this.session));
    if (!held.bounds) return;
    const home = new Lens(HOME, options, PICTURE_PIXELS, PICTURE_PIXELS);
    const lens = home.with(framing(home, held.bounds));
    using scenes = new ComparableScenes(gpu);
    using scene = await scenes.of({ scene: held, options, lens });
    const shot = { scene, options, lens };
    const coloring = new Coloring(shot, new Surveys(gpu));
    await coloring.survey();
    using renderer = new Renderer(gpu);
    const quality = new Pacer(false).full(shot, lens.width, lens.height);
    Array.from(renderer.draw({ ...shot, quality }, coloring));
    await gpu.idle();
  }

  async write(recipe: Recipe, settings: Partial<Recipe['export']>): Promise<Input> {
    const changed = { ...recipe, export: { ...recipe.export, ...settings } };
    let bytes = new Uint8Array();
    await this.session.previewExport(changed, {});
    const keep = async (stream: ReadableStream) =>
      void (bytes = new Uint8Array(await new Response(stream).arrayBuffer()));
    await this.session.writeExport(changed, keep, {});
    return { name: `written.${changed.export.format}`, bytes };
  }

  private async recipeOf(input: Input): Promise<Recipe> {
    const known = this.imported.get(input);
    if (known) return known;
    const { recipe, files } = await importFiles(EMPTY_RECIPE, [input]);
    this.session.addFiles(files);
    this.imported.set(input, recipe);
    return recipe;
  }
}

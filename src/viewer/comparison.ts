import { dispose } from '../base/disposable';
import type { Gpu } from '../gpu/gpu';
import { maxChannelWords } from '../tree/channels/channel';
import type { Grid } from '../tree/grid';
import { withoutTiles } from '../tree/tiles/expand';
import type { Shot } from './frame';
import { styleOf } from './looks';
import { LAYER_COLORS } from './palette';
import { HeldScene, sameVoxels } from './scene';
import type { Legend, SceneGrid } from './types';
import { voxelWidths } from './uniforms';

const LEAST_PIXELS = 0.25;
/** Tiles are compared as the voxels that they stand for, up to this many. */
const MAX_TILE_VOXELS = 2 ** 26;

/** Whether the grid differs from a reference, and is drawn in a style that can show how. */
function wantsComparing(
  entry: SceneGrid,
  { options }: Pick<Shot, 'options'>,
): entry is SceneGrid & { reference: Grid } {
  const { grid, reference } = entry;
  if (!reference || !options.layers.changes || !options.layers.voxels) return false;
  return styleOf(entry, options) === 'voxels' && !sameVoxels(grid, reference);
}

function tileVoxels({ grid, reference = grid }: SceneGrid): number {
  return Math.max(...[grid, reference].map(({ voxelCount, topology }) => voxelCount - topology.voxelCount));
}

/** Expands the tiles of the grids that are compared, once for each scene. */
export class ComparableScenes implements Disposable {
  private last: { readonly source: HeldScene; readonly scene: HeldScene } | undefined;

  constructor(private readonly gpu: Gpu) {}

  /** With handles of its own. */
  async of({ scene: source, options }: Shot): Promise<HeldScene> {
    if (source === this.last?.source) return new HeldScene(this.last.scene);
    this[Symbol.dispose]();
    const hasRoom = ({ voxelCount, channels }: Grid) =>
      channels.every(({ components }) => voxelCount * components <= maxChannelWords(this.gpu));
    const needsExpanding = (entry: SceneGrid) =>
      wantsComparing(entry, { options }) &&
      tileVoxels(entry) > 0 &&
      tileVoxels(entry) <= MAX_TILE_VOXELS &&
      [entry.grid, entry.reference].every(hasRoom);
    return source.grids.some(needsExpanding) ? this.expand(source, needsExpanding) : new HeldScene(source);
  }

  [Symbol.dispose](): void {
    dispose(this.last?.scene);
    this.last = undefined;
  }

  private async expand(source: HeldScene, isWanted: (entry: SceneGrid) => boolean): Promise<HeldScene> {
    using stack = new DisposableStack();
    const held = stack.use(new HeldScene(source));
    const expanded = async (grid: Grid) => stack.use(await withoutTiles(this.gpu, grid));
    const grids = [];
    for (const entry of held.grids) {
      const { grid, reference } = entry;
      const isExpanded = reference && isWanted(entry);
      grids.push(isExpanded ? { ...entry, grid: await expanded(grid), reference: await expanded(reference) } : entry);
    }
    this.last = { source, scene: new HeldScene({ ...held, grids }) };
    return new HeldScene(this.last.scene);
  }
}

/**
 * What the grid is compared with in this shot. A comparison walks single voxels several times, and voxels far narrower
 * than a pixel would only tint the picture.
 */
export function referenceOf(entry: SceneGrid, shot: Shot): Grid | undefined {
  if (!wantsComparing(entry, shot) || tileVoxels(entry) > 0) return undefined;
  const widest = Math.max(...voxelWidths(entry.grid), ...voxelWidths(entry.reference));
  return widest >= LEAST_PIXELS * shot.lens.info.unitsPerPixel ? entry.reference : undefined;
}

export function changesLegend(shot: Shot): Legend[] {
  const compared = shot.scene.grids.filter((entry) => wantsComparing(entry, shot));
  if (compared.length === 0) return [];
  const title = compared.every(tileVoxels) ? 'Too large to show changes' : 'Zoom in to see changes';
  if (!compared.some((entry) => referenceOf(entry, shot))) return [{ kind: 'swatches', title, entries: [] }];
  const entries = [
    { label: 'Added', color: LAYER_COLORS.added },
    { label: 'Removed', color: LAYER_COLORS.removed },
  ];
  return [{ kind: 'swatches', title: 'Changes', entries }];
}

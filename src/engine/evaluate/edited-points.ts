import '../../base/disposable';
import { COLOR } from '../../model/channel';
import { difference } from '../../ops/difference/difference';
import { applyEdits } from '../../ops/edit/apply';
import type { Edit } from '../../ops/edit/types';
import { parseChannel } from '../../ops/point-channels/names';
import { voxelsOf } from '../../ops/points/definition';
import type { GridPoints } from '../../ops/points/grid-points';
import type { Place, PointAction } from '../../ops/trail/actions';
import { paintsPoints } from '../../ops/trail/edit-places';
import { connectingActions } from '../../ops/trail/edits';
import { pointsLeft } from '../../ops/trail/left';
import { union } from '../../ops/union/union';
import type { Grid } from '../../tree/grid';
import { kept, type LayerWork } from '../../tree/tiles/work';
import { definitionOf, editOf, type Step } from '../steps/step';
import type { ChainResult } from './chain';
import { addPointChannels, type PointBuild } from './point-stages';

export interface EditedPoints extends PointBuild {
  /** Those that the base grid was given. */
  readonly channels: readonly string[];
  readonly base: ChainResult;
  /** The result of some of the steps, from that of those before them. */
  runSteps(from: ChainResult, steps: readonly Step[]): Promise<ChainResult>;
}

const addsVoxels = ({ kind }: Edit) => kind === 'add';

/** An adding stroke colours what is there already. */
const forPoints = (edit: Edit): Edit => (edit.kind === 'add' ? { ...edit, kind: 'paint' } : edit);

/** Takes a grid's points through its steps. */
class Rebuild {
  private readonly actions: PointAction[] = [];

  constructor(
    private readonly build: EditedPoints,
    private readonly work: LayerWork,
  ) {}

  async run(steps: readonly Step[]): Promise<Grid> {
    const { build, work, actions } = this;
    let from = build.base;
    let row: Step[] = [];
    for (const step of steps) {
      if (editOf(step)) {
        row.push(step);
        continue;
      }
      await this.edit(row, from.grid);
      const { placement } = from.grid;
      from = await kept(work, build.runSteps(from, [...row, step]));
      row = [];
      const after = work.owned.use(from.grid.with({ channels: [] }));
      const isPlacing = definitionOf(step.op).effect?.(step.params) === 'places';
      actions.push(isPlacing ? { kind: 'place', from: placement, to: after.placement } : { kind: 'sift', after });
    }

    const { grid: start } = from;
    const edits = steps.flatMap((step) => editOf(step) ?? []);
    const added =
      edits.some(addsVoxels) &&
      (await this.addedTo(
        start,
        row.flatMap((step) => editOf(step) ?? []),
      ));
    await this.edit(row, start);
    const points = await this.points(start, work.owned);
    const names = build.channels.filter((text) => start.channel(parseChannel(text).name));
    if (edits.map(forPoints).some(paintsPoints)) names.push(COLOR.name);
    const grid = await kept(
      work,
      addPointChannels({ ...build, points }, await kept(work, this.voxels(points, start)), names),
    );
    return added
      ? union(work.gpu, [grid, await kept(work, difference(work.gpu, added, grid, work))], work)
      : grid.share();
  }

  private points(place: Place, owned: DisposableStack): Promise<GridPoints> {
    return pointsLeft(this.work.gpu, this.build.points, [...this.actions], place, { ...this.work, owned });
  }

  private async voxels(points: GridPoints, { lattice, placement }: Place): Promise<Grid> {
    using grid = (await voxelsOf({ ...this.build, points, settings: this.build.recipe }, lattice)).grid;
    return grid.with({ placement });
  }

  /** The voxels of the points that are left so far. */
  private async occupied(place: Place): Promise<Grid> {
    using owned = new DisposableStack();
    return await this.voxels(await this.points(place, owned), place);
  }

  private async edit(row: readonly Step[], current: Place): Promise<void> {
    const edits = row.flatMap((step) => editOf(step) ?? []).map(forPoints);
    const work = { ...this.work, seenAt: (place: Place) => this.occupied(place) };
    for await (const action of connectingActions(work, edits, current)) this.actions.push(action);
  }

  /** The voxels that the edits leave and that came from a brush, not from points. */
  private async addedTo(start: Grid, edits: readonly Edit[]): Promise<Grid> {
    const { work } = this;
    using all = await applyEdits(work.gpu, start, edits, work);
    using occupied = await this.occupied(start);
    using ofPoints = await applyEdits(
      work.gpu,
      occupied,
      edits.filter((edit) => !addsVoxels(edit)),
      work,
    );
    return await kept(work, difference(work.gpu, all, ofPoints, work));
  }
}

/**
 * The grid of the points that some steps leave, with their channels, and with the voxels that brushes added.
 * @param steps They end in an edit, and all the others only remove voxels or place the grid.
 */
export async function gridOfEditedPoints(build: EditedPoints, steps: readonly Step[]): Promise<Grid> {
  using owned = new DisposableStack();
  return await new Rebuild(build, { gpu: build.gpu, owned, signal: build.reading.signal }).run(steps);
}

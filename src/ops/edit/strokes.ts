import { GROUP } from '../../../shaders/gpu/dispatch.wgsl';
import add from '../../../shaders/ops/edit/add.wgsl';
import erase from '../../../shaders/ops/edit/erase.wgsl';
import paint from '../../../shaders/ops/edit/paint.wgsl';
import '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { unionOfBoxes, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { buildTopology } from '../../tree/build';
import { carryMapped } from '../../tree/channels/carry';
import { translation } from '../../tree/channels/index-map';
import type { Grid } from '../../tree/grid';
import type { Channel } from '../../tree/layer';
import { leafListSource } from '../../tree/leaf-list';
import { inNodes, volumeOf } from '../../tree/root-entries';
import { filterTopology } from '../../tree/sets/filter';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { LEAF_BYTES, type Topology } from '../../tree/topology';
import { recolored } from './color';
import type { Run, StrokePlan, UploadedStrokes } from './stroke-plan';

const MAX_GROUPS_PER_RUN = 256;
const GROUPS_PER_PASS = 2 ** 16;

/** The grid with other voxels, in the same indices. Those that it had keep their values. */
function reshaped(gpu: Gpu, grid: Grid, topology: Topology): Grid {
  return carryMapped(gpu, { topology, lattice: grid.lattice }, grid, translation(ZERO));
}

function addedTo(gpu: Gpu, source: Topology, runs: readonly Run[], strokes: UploadedStrokes): VoxelSource {
  const boxes = runs.filter(({ kind }) => kind === 'add').map(({ box }) => box);
  const leaves = boxes.map((box) => volumeOf(inNodes(box, 3)));
  const most = leaves.reduce((a, b) => Math.max(a, b));
  // A sphere fills half of its box.
  const excess = ((most / 2) * LEAF_BYTES) / gpu.maxBufferBytes;
  if (excess > 1) {
    throw new CapacityError(
      `A stroke adds ${formatCount(Math.floor(most / 2))} leaves, too many for this GPU.`,
      excess,
    );
  }
  const runCount = runs.length;
  const groupsPerRun = Math.ceil(Math.min(most / GROUP, MAX_GROUPS_PER_RUN, GROUPS_PER_PASS / runCount));
  const work = { count: runCount * groupsPerRun, steps: Math.max(most / groupsPerRun, GROUP) * 2 };
  const existing = leafListSource(gpu, [source]);
  return {
    bounds: unionOfBoxes([source.bounds, ...boxes]),
    items: leaves.reduce((a, b) => a + b, existing.items),
    mark(pass) {
      existing.mark(pass);
      const resources = { ...pass.resources, ...strokes.resources, params: { runCount, groupsPerRun, leafCount: 0 } };
      gpu.run(add, 'markReached', work, resources, pass.constants);
    },
    fill({ leaves, leafCount }) {
      const resources = {
        ...source.bind('source'),
        ...strokes.resources,
        leaves,
        params: { runCount, groupsPerRun, leafCount },
      };
      gpu.forEach(add, 'copySlabs', leafCount * 8, resources);
      gpu.forEach(add, 'addSlabs', strokes.overSlabs(leafCount), resources);
    },
  };
}

/** New voxels of a fog are full, since with its background they would be nothing. */
function withAdded(gpu: Gpu, grid: Grid, topology: Topology): Grid {
  const full = (channel: Channel) =>
    channel.semantic === 'fog' ? { ...channel, background: channel.background.map(() => 1) } : channel;
  using filling = grid.with({ channels: grid.channels.map(full) });
  using grown = reshaped(gpu, filling, topology);
  return grown.with({
    channels: grown.channels.map((channel, at) => ({ ...channel, background: grid.channels[at].background })),
  });
}

/**
 * Any number of strokes in three passes: take away all that is ever erased, which also forgets those voxels' values;
 * put in what is added last; then colour.
 */
export async function applyStrokes(gpu: Gpu, grid: Grid, plan: StrokePlan, options: Cancellable): Promise<Grid> {
  using stack = new DisposableStack();
  let current = stack.use(grid.share());
  const runs = plan.runsIn(grid);
  const strokes = plan.upload(gpu, runs, stack);
  const has = (kind: Run['kind']) => runs.some((run) => run.kind === kind);
  if (has('erase')) {
    const kept = filterTopology(
      gpu,
      current.topology,
      { shader: erase, resources: strokes.resources, ...strokes.overSlabs(current.topology.leafCount) },
      options,
    );
    current = stack.use(reshaped(gpu, current, stack.use(await kept)));
  }
  if (has('add')) {
    const grown = buildTopology(gpu, addedTo(gpu, current.topology, runs, strokes), options);
    current = stack.use(withAdded(gpu, current, stack.use(await grown)));
  }
  if (!plan.colors) return current.share();
  const { topology } = current;
  return recolored(gpu, current, (colors) => {
    const resources = {
      ...strokes.resources,
      ...topology.bind('painted'),
      colors,
      params: { leafCount: topology.leafCount },
    };
    gpu.forEach(paint, 'paintSlabs', strokes.overSlabs(topology.leafCount), resources);
  });
}

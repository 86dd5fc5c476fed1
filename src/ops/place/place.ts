import shader from '../../../shaders/ops/place/scale.wgsl';
import '../../base/disposable';
import { type Axis, toVec3, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { ChannelSchema } from '../../model/channel';
import { type Affine, composed, IDENTITY, placedBy, scaled } from '../../model/placement';
import { allocateChannel } from '../../tree/channels/channel';
import { type Grid, partsOf } from '../../tree/grid';
import type { Layer } from '../../tree/layer';
import { defineStep } from '../definition';

const isDistance = ({ semantic }: ChannelSchema) => semantic === 'distance' || semantic === 'unsignedDistance';

function placed(grid: Grid, change: Affine): Grid {
  const placement = composed(change, grid.placement ?? IDENTITY);
  const isNone =
    placement.matrix.every((entry, at) => entry === IDENTITY.matrix[at]) && !placement.translation.some(Boolean);
  return grid.with({ placement: isNone ? undefined : placement });
}

/** Right angles give exact zeros and ones, so that a grid stays on the world's axes. */
function sineOf(degrees: number): number {
  const sine = Math.sin((degrees / 180) * Math.PI);
  return degrees % 90 === 0 ? Math.round(sine) + 0 : sine;
}

function turning(about: Axis, degrees: number): Affine {
  const [sine, cosine] = [sineOf(degrees % 360), sineOf((degrees % 360) + 90)];
  const [u, v] = [(about + 1) % 3, (about + 2) % 3];
  const matrix = [...IDENTITY.matrix];
  [matrix[4 * u], matrix[3 * u + v], matrix[3 * v + u], matrix[4 * v]] = [cosine, 0 - sine, sine, cosine];
  return { matrix, translation: ZERO };
}

function around(centre: Vec3, change: Affine): Affine {
  const moved = placedBy(change, centre);
  return { ...change, translation: vec3((axis) => centre[axis] - moved[axis]) };
}

/** Distances are in world units, so they grow with the grid. */
function withDistancesScaled(gpu: Gpu, grid: Grid, factor: number): Grid {
  using stack = new DisposableStack();
  const scaledLayer = ({ channels, ...layer }: Layer): Layer => ({
    ...layer,
    channels: channels.map((channel) => {
      if (!isDistance(channel)) return channel;
      const schema = { ...channel, background: channel.background.map((value) => value * factor) };
      const result = stack.use(allocateChannel(gpu, schema, layer.topology.voxelCount));
      const params = { count: layer.topology.voxelCount * channel.components, factor };
      gpu.forEach(shader, 'scaleValues', params.count, { params, values: channel.values, result: result.values });
      return result;
    }),
  });
  return grid.with({ ...partsOf(grid.layers.map(scaledLayer)), inactive: grid.inactive.map(scaledLayer) });
}

const CENTRE = { kind: 'position', label: 'Centre', default: ZERO } as const;

export const translateStep = defineStep({
  label: 'Translate',
  help: 'Move the grid, and change none of its voxels',
  group: 'place',
  parameters: { by: { kind: 'position', label: 'By', default: ZERO, required: true } },
  effect: () => 'places',
  apply: async (_, grid, { by }) => placed(grid, { ...IDENTITY, translation: by }),
});

export const rotateStep = defineStep({
  label: 'Rotate',
  help: 'Turn the grid about an axis, anticlockwise as seen from its positive end',
  group: 'place',
  parameters: {
    axis: { kind: 'choice', label: 'Axis', default: 'z', options: ['x', 'y', 'z'], required: true },
    degrees: { kind: 'number', label: 'Degrees', default: 90, min: -360, max: 360, required: true },
    centre: CENTRE,
  },
  effect: () => 'places',
  apply: async (_, grid, { axis, degrees, centre }) =>
    placed(grid, around(centre, turning(({ x: 0, y: 1, z: 2 } as const)[axis], degrees))),
});

export const scaleStep = defineStep({
  label: 'Scale',
  help: 'Make the grid larger or smaller, with its voxels and its distances',
  group: 'place',
  parameters: {
    factor: { kind: 'number', label: 'Factor', default: 2, min: 1e-9, max: 1e9, required: true },
    centre: CENTRE,
  },
  effect: () => 'places',
  async apply({ gpu }, grid, { factor, centre }) {
    using measured = withDistancesScaled(gpu, grid, factor);
    return placed(measured, around(centre, scaled(toVec3(factor), ZERO)));
  },
});

import shader from '../../../shaders/tree/channels/move-values.wgsl';
import '../../base/disposable';
import { AXES, vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { type ChannelSchema, exactOf, exactValue } from '../../model/channel';
import { type Affine, IDENTITY, scaled } from '../../model/placement';
import { type Channel, type Grid, partsOf } from '../grid';
import type { Layer } from '../layer';
import { allocateChannel } from './channel';

/** A turn, a scale by `factor` and a shift, as one map. */
export interface Motion extends Affine {
  readonly factor?: number;
}

/** What the motion does to a channel's values, if anything. */
export function valueMapOf(
  { semantic, vectorType, type }: ChannelSchema,
  { factor = 1, ...motion }: Motion,
): Affine | undefined {
  const linear = (divisor: number) => ({ matrix: motion.matrix.map((entry) => entry / divisor), translation: ZERO });
  const ofVectors = {
    invariant: IDENTITY,
    // The inverse transpose.
    covariant: linear(factor ** 2),
    'covariant normalize': linear(factor),
    'contravariant relative': linear(1),
    'contravariant absolute': motion,
  };
  const isDistance = type === 'f32' && (semantic === 'distance' || semantic === 'unsignedDistance');
  // Adding minus zero changes no sign.
  const map = isDistance ? scaled([factor, 1, 1], [-0, 0, 0]) : ofVectors[vectorType ?? 'invariant'];
  return map.translation.some(Boolean) || map.matrix.some((entry, at) => entry !== IDENTITY.matrix[at])
    ? map
    : undefined;
}

const rowOf = ({ matrix }: Affine, row: number) => matrix.slice(3 * row, 3 * row + 3);

/** `picks` of the kernel. */
function pickOf(map: Affine, row: number): number {
  const factors = rowOf(map, row);
  const column = factors.findIndex((factor) => Math.abs(factor) === 1);
  const isAlone = column >= 0 && factors.filter(Boolean).length === 1 && map.translation[row] === 0;
  return isAlone ? (column + 1) * factors[column] : 0;
}

/** It is not shifted, because a background among positions stands for none. */
function movedBackground({ background, type }: ChannelSchema, exact: ChannelSchema | undefined, map: Affine): number[] {
  const originals = new Float64Array(Uint32Array.from(exact?.background ?? []).buffer);
  const before = background.map((value, at) => exactValue(value, originals.at(at)));
  return before.map((_, row) => {
    const pick = pickOf({ ...map, translation: ZERO }, row);
    const picked = before[Math.abs(pick) - 1];
    if (pick) return picked === 0 ? picked : Math.sign(pick) * picked;
    const sum = rowOf(map, row).reduce((total, factor, at) => (factor ? total + factor * before[at] : total), 0);
    return type === 'f32' ? sum : Math.round(sum);
  });
}

function movedChannels(gpu: Gpu, layer: Layer, channel: Channel, map: Affine, owned: DisposableStack): Channel[] {
  const { components, values, type } = channel;
  const { voxelCount } = layer.topology;
  const exact = exactOf(layer.channels, channel);
  const background = movedBackground(channel, exact, map);
  const wordsOf = (numbers: readonly number[]) => [...new Uint32Array(Float64Array.from(numbers).buffer)];
  const moved = owned.use(allocateChannel(gpu, { ...channel, background }, voxelCount));
  const originals = exact && owned.use(allocateChannel(gpu, { ...exact, background: wordsOf(background) }, voxelCount));
  const rows = AXES.map((row) => wordsOf([...rowOf(map, row), map.translation[row]]));
  const [lows, highs] = [0, 1].map((half) => rows.map((words) => words.filter((_, at) => at % 2 === half)));
  const words = voxelCount * components;
  const picks = vec3((row) => pickOf(map, row));
  gpu.forEach(
    shader,
    'moveValues',
    { count: words, steps: 8 * components },
    {
      params: { lows, highs, picks, words, components, isInteger: type !== 'f32', hasOriginals: Boolean(exact) },
      values,
      originals: exact?.values ?? owned.use(gpu.allocate(8)),
      result: moved.values,
      exactResult: originals?.values ?? owned.use(gpu.allocate(8)),
    },
  );
  return originals ? [moved, originals] : [moved];
}

/** The grid with the values that it has after a motion: distances and vectors are the world's, so they go with it. */
export function withValuesMoved(gpu: Gpu, grid: Grid, motion: Motion): Grid {
  using owned = new DisposableStack();
  const movedLayer = (layer: Layer): Layer => {
    const moved = layer.channels.flatMap((channel) => {
      const map = valueMapOf(channel, motion);
      return map ? movedChannels(gpu, layer, channel, map, owned) : [];
    });
    return { ...layer, channels: layer.channels.map((old) => moved.find(({ name }) => name === old.name) ?? old) };
  };
  return grid.with({ ...partsOf(grid.layers.map(movedLayer)), inactive: grid.inactive.map(movedLayer) });
}

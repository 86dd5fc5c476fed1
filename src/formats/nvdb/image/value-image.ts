import nodes from '../../../../shaders/formats/nvdb/value-nodes.wgsl';
import '../../../base/disposable';
import { InputError } from '../../../base/errors';
import { quote } from '../../../base/naming';
import type { Gpu } from '../../../gpu/gpu';
import { bindField, type Field } from '../../../tree/channels/field';
import type { Grid } from '../../../tree/grid';
import type { Cancellable } from '../../../tree/source';
import type { GridClass } from '../types';
import { type BlindPayload, GridImage } from './image';
import { enclosedTiles } from './root-tiles';
import { summarise } from './statistics';

/** Each of a thread's four slots may look through three levels for its side. */
const FLOOD_STEPS = 8;

/** What a Float, Vec3f or RGBA8 grid holds. */
export interface Volume {
  readonly field: Field;
  readonly gridClass?: GridClass;
  /** Of every component. An RGBA8 grid's is always zero. */
  readonly background?: number;
  /**
   * For a field whose channel is a signed distance in a closed band: the value of the inactive voxels and tiles that
   * the band encloses.
   */
  readonly enclosed?: number;
}

export interface ValueImageOptions extends Volume, Cancellable {
  readonly name: string;
  readonly blind?: readonly BlindPayload[];
}

function gridTypeOf({ type, components }: Field): 'Float' | 'Vec3f' | 'RGBA8' | undefined {
  if (type === 'rgba8') return components === 1 ? 'RGBA8' : undefined;
  if (type !== 'f32') return undefined;
  return components === 1 ? 'Float' : components === 3 ? 'Vec3f' : undefined;
}

/** A grid that holds its values itself, with statistics in every node. It needs nothing of `grid` afterwards. */
export async function valueImage(gpu: Gpu, grid: Grid, options: ValueImageOptions): Promise<GridImage> {
  const { name, field, gridClass = 'Unknown', enclosed, blind, signal } = options;
  const type = gridTypeOf(field);
  if (!type) throw new InputError(`The grid ${quote(name)} needs one or three floats a voxel, or a colour.`);
  signal?.throwIfAborted();
  using owned = new DisposableStack();
  using topology = grid.topology.share();
  const background = type === 'RGBA8' ? 0 : (options.background ?? 0);
  const bound = bindField(gpu, field, owned);
  const constants = { COMPONENTS: field.components, IS_RGBA8: Number(type === 'RGBA8') };
  const statistics = summarise(gpu, topology, bound, constants, owned);

  // A level set with a negative background is inside out: what it encloses is positive.
  const isUpright = enclosed === undefined || background >= 0;
  const other = enclosed ?? background;
  const inactive = isUpright ? { outside: background, inside: other } : { outside: other, inside: background };
  const tiles = enclosed === undefined ? [] : await enclosedTiles(gpu, topology, bound, isUpright);
  signal?.throwIfAborted();
  // The GPU starts on the statistics while the host lays out the grid.
  gpu.flush();
  return new GridImage(
    gpu,
    { topology, lattice: grid.lattice },
    {
      name,
      type,
      gridClass,
      background,
      stats: { min: background, max: background, mean: 0, deviation: 0 },
      rootStats: topology.leafCount > 0 ? statistics.rootStats : undefined,
      rootValueTiles: tiles.map((origin) => ({ origin, value: other })),
      nodes: {
        shader: nodes,
        resources: { ...bound, ...statistics, inactive },
        constants: { ...constants, HAS_INSIDE: Number(enclosed !== undefined) },
        steps: enclosed === undefined ? 1 : FLOOD_STEPS,
      },
      blind,
      owns: [owned.move()],
    },
  );
}

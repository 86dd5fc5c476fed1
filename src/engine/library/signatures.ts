import * as z from 'zod/mini';
import type { GpuOptions } from '../../gpu/open';
import { actsOnPoints } from '../../ops/definition';
import { GpuMesh } from '../../ops/mesh/load';
import { PointCloud } from '../../ops/points/cloud';
import type { Shape } from '../../ops/shape';
import { Grid } from '../../tree/grid';
import { DEFAULT_EXPORT } from '../export/settings';
import { definitionOf, STEP_NAMES, type StepName } from '../steps/step';
import { ANY, type Argument, FILE, FLAG, LIST, listOf, NEEDED, options, type Signature, TABLES } from './arguments';
import type { BoundMethods, OwnMethods } from './methods';
import type { BUILDS, OTHERS } from './tables';
import type { WriteOptions } from './writing';

const GRID = z.instanceof(Grid, { error: 'a grid' });
const CLOUD = z.instanceof(PointCloud, { error: 'a cloud, as loadPoints gives it' });
const MESH = z.instanceof(GpuMesh, { error: 'a mesh, as loadMesh gives it' });
const TRIPLE = z.custom((value) => Array.isArray(value) && value.length === 3, 'an array of three numbers');
const TRIANGLES = z.object({ positions: NEEDED, triangles: NEEDED });
const TO_WRITE = z.union([GRID, z.object({ grid: GRID })]);
const GRIDS_TO_WRITE = z.union([TO_WRITE, z.array(TO_WRITE)], 'a grid, { grid, name, cloud }, or a list of those');

const LATTICE = { voxelSize: ANY, origin: z.optional(TRIPLE) };
const SIZED = { ...LATTICE, voxelSize: NEEDED };
/** Another grid's `lattice` serves as `{ voxelSize, origin }`. */
const onLattice = <Options>(shape: Parameters<typeof options<Options>>[0]) =>
  options<Options>(shape, { anchor: ANY, shift: ANY, pinned: ANY });
const SETTINGS = Object.fromEntries(Object.keys(DEFAULT_EXPORT).map((name) => [name, ANY])) as Record<
  keyof typeof DEFAULT_EXPORT,
  typeof ANY
>;
const { format, ...FOR_ANY_FORMAT } = SETTINGS;
const { codec, checksum, magic, ...FOR_IMAGES } = FOR_ANY_FORMAT;

/** Options of which the caller gives one of several sets. */
function either<Options>(argument: Argument<Options>, ...sets: (readonly string[])[]): Argument<Options> {
  const isOneSet = (given: Record<string, unknown>) => {
    const begun = sets.filter((names) => names.some((name) => given[name] !== undefined));
    return begun.length === 1 && begun[0].every((name) => given[name] !== undefined);
  };
  const choices = sets.map((names) => `{ ${names.join(', ')} }`).join(' or ');
  return z.pipe(
    argument,
    z.custom<unknown>((given) => isOneSet(Object(given)), choices),
  );
}

const MORPHOLOGY = [
  GRID,
  either(options<Shape>({ min: ANY, max: ANY, neighbours: ANY, steps: ANY }), ['min', 'max'], ['neighbours']),
] as const;

export const ENGINE_SIGNATURE = [options<GpuOptions>({ device: ANY, limits: ANY, allocator: ANY, memoryBudget: ANY })];
export const WRITER_SIGNATURE = [GRIDS_TO_WRITE, options<WriteOptions>(FOR_ANY_FORMAT)];

function stepSignature(op: StepName): z.ZodMiniType[] {
  const definition = definitionOf(op);
  const shape = Object.entries(definition.parameters).map(([name, { required }]) => [name, required ? NEEDED : ANY]);
  return [actsOnPoints(definition) ? CLOUD : GRID, options(Object.fromEntries(shape))];
}

type Listed = BoundMethods<Omit<OwnMethods, keyof typeof BUILDS> & typeof BUILDS & typeof OTHERS>;

/** Of the methods that take something other than a step's values. */
const LISTED: { readonly [Name in keyof Listed]: Signature<Listed[Name]> } = {
  loadPoints: [ANY, options(TABLES)],
  loadMesh: [z.union([FILE, TRIANGLES], 'a file or { positions, triangles }'), options({ siblings: z.optional(LIST) })],
  loadGrids: [FILE, options({})],
  voxelize: [CLOUD, onLattice({ ...LATTICE, nearest: FLAG })],
  voxelizeBatch: [listOf(CLOUD, 'a list of clouds'), onLattice(SIZED)],
  voxelizeStream: [ANY, onLattice({ ...SIZED, ...TABLES, nearest: FLAG })],
  voxelizeMesh: [MESH, onLattice({ ...LATTICE, mode: ANY, band: ANY, color: FLAG, tilesFrom: ANY })],
  searchDensity: [
    CLOUD,
    options({ pointsPerVoxel: NEEDED, tolerance: ANY, maxIterations: ANY, origin: LATTICE.origin }),
  ],
  levelSet: [
    z.union([CLOUD, GRID], 'a cloud or a grid'),
    onLattice({ ...LATTICE, radius: ANY, band: ANY, threshold: ANY }),
  ],
  wrap: [CLOUD, onLattice({ ...LATTICE, gap: ANY, band: ANY })],
  fromVoxels: [ANY, onLattice({ ...LATTICE, channels: z.optional(LIST) })],
  emptyGrid: [onLattice(SIZED)],
  addChannels: [GRID, CLOUD, options({ names: z.optional(LIST) })],
  addAttributes: [CLOUD, z.object({}, 'an object with an array for each attribute')],
  setChannel: [
    GRID,
    z.string('a name').check(z.minLength(1, 'a name')),
    ANY,
    options({
      type: ANY,
      components: ANY,
      semantic: ANY,
      reduction: ANY,
      background: ANY,
      labels: ANY,
      isOwn: FLAG,
      vectorType: ANY,
    }),
  ],
  pad: MORPHOLOGY,
  dilate: MORPHOLOGY,
  erode: MORPHOLOGY,
  open: MORPHOLOGY,
  close: MORPHOLOGY,
  resample: [GRID, onLattice(SIZED)],
  clip: [GRID, options({ min: TRIPLE, max: TRIPLE, space: z.optional(z.enum(['world', 'index'], 'world or index')) })],
  union: [listOf(GRID, 'a list of grids'), options({})],
  intersection: [GRID, GRID, options({})],
  difference: [GRID, GRID, options({})],
  prune: [GRID, options({ keep: NEEDED })],
  removeIslands: [GRID, options({ minVoxels: NEEDED, neighbours: ANY })],
  keepLeastPoints: [GRID, options({ minPoints: NEEDED })],
  filterClasses: [CLOUD, either(options({ keep: z.optional(LIST), drop: z.optional(LIST) }), ['keep'], ['drop'])],
  countClasses: [CLOUD],
  edit: [GRID, LIST, options({})],
  select: [GRID, LIST, options({})],
  readVoxels: [GRID],
  readChannel: [GRID, z.string('the name of a channel')],
  readPointVoxels: [GRID, CLOUD],
  readMesh: [GRID, options({ mesh: ANY, iso: ANY, triangles: ANY })],
  measure: [GRID, options({ iso: ANY })],
  probe: [GRID, TRIPLE],
  sample: [GRID, ANY, options({ channel: ANY, interpolation: ANY })],
  raycast: [GRID, z.object({}, '{ origins, directions }'), options({ maxDistance: ANY })],
  toGpuBuffer: [GRIDS_TO_WRITE, options(FOR_IMAGES)],
  prepareFile: [GRIDS_TO_WRITE, options(SETTINGS)],
};

/** By the name of the method. */
export const SIGNATURES: Readonly<Record<string, readonly z.ZodMiniType[]>> = {
  ...Object.fromEntries(STEP_NAMES.map((op) => [op, stepSignature(op)])),
  ...LISTED,
};

import markBand from '../../../shaders/ops/mesh/mark-band.wgsl';
import markCrossings from '../../../shaders/ops/mesh/mark-crossings.wgsl';
import surface from '../../../shaders/ops/mesh/surface.wgsl';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { product, unionOfBoxes } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { type BandOptions, narrowBand, type NarrowBand } from '../../model/band';
import { COLOR, ownSchema } from '../../model/channel';
import type { Lattice } from '../../model/lattice';
import { buildTopology } from '../../tree/build';
import { type Channel, Grid } from '../../tree/grid';
import type { Layer } from '../../tree/layer';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { tilesOf } from '../../tree/tiles/layers';
import { latticeAround } from '../points/voxelize';
import type { Closure } from './closure/close';
import { Inside } from './inside';
import { meshKernels } from './kernels';
import { checkDemand } from './limits';
import { type GpuMesh, uploadWords } from './load';
import { fixedBand, Nearest } from './nearest';
import { PlacedMesh } from './placed';
import { Tiling } from './tiling';

export const MESH_MODES = ['surface', 'solid', 'udf', 'sdf'] as const;
export type MeshMode = (typeof MESH_MODES)[number];

export interface MeshOptions extends BandOptions, Cancellable {
  /**
   * `surface` (the default): the voxels that a triangle touches. `solid`: those whose centres are inside. `udf` and
   * `sdf`: a narrow band whose `value` is the distance to the mesh, for `sdf` negative inside.
   */
  readonly mode?: MeshMode;
  /** Whether a mesh with colours gives a `color` channel. It does by default. */
  readonly color?: boolean;
  /** A solid of this many voxels or more keeps its interior as tiles. By default that is 16,777,216. */
  readonly tilesFrom?: number;
}

/** Below this, finding the tiles costs more than they save. */
const TILES_FROM = 2 ** 24;
/** Half a voxel along each axis. */
const SURFACE_REACH = 0.5;
/** In voxels, past every corner of one. */
const COLOR_REACH = 1.5;
/** A ground plane may be far larger than what stands on it, but a few closed scraps do not make a terrain a solid. */
const MAX_SHEET_SHARE = 0.999;

interface Job extends Cancellable {
  readonly gpu: Gpu;
  readonly mesh: GpuMesh;
  readonly placed: PlacedMesh;
  readonly lattice: Lattice;
  readonly hasColor: boolean;
  readonly closure?: Closure;
}

async function closureOf(mesh: GpuMesh): Promise<Closure> {
  const closure = await mesh.facts.closure();
  if (closure.sheetShare <= MAX_SHEET_SHARE || mesh.triangleCount === 0) return closure;
  const cause = 'is an open surface, so it has no inside';
  throw new InputError(`${mesh.name}: ${cause}. Close it, or use its surface or an unsigned distance.`);
}

async function colorsOf({ mesh, hasColor, closure }: Job, nearest?: Nearest): Promise<OwnedBuffer | undefined> {
  return hasColor && mesh.colors ? nearest?.colors(mesh, mesh.colors, closure) : undefined;
}

function colorChannels(values?: OwnedBuffer): Channel[] {
  return values ? [{ ...COLOR, values }] : [];
}

const colorCover = ({ hasColor }: Job) => (hasColor ? { reach: COLOR_REACH } : undefined);

async function occupancy(job: Job, source: VoxelSource, colored?: Tiling, tiles: Layer[] = []): Promise<Grid> {
  const { gpu, lattice } = job;
  using topology = await buildTopology(gpu, source, job);
  using nearest = colored && (await Nearest.find(gpu, colored, topology));
  using colors = await colorsOf(job, nearest);
  return await Grid.place(gpu, { topology, lattice, channels: colorChannels(colors), tiles }, job);
}

async function surfaceGrid(job: Job): Promise<Grid> {
  using owned = new DisposableStack();
  const [tiling, colored] = await Tiling.of(job, owned, [{ reach: SURFACE_REACH }, colorCover(job)]);
  return await occupancy(job, tiling.source(surface), colored);
}

const linesThrough = ({ closedCount }: Closure) => ({ reach: 0, alongZ: true, triangleCount: closedCount });

/** Sheets have no inside, and are kept as their surface voxels. */
async function solidGrid(job: Job, closure: Closure, makesTiles: boolean): Promise<Grid> {
  const { gpu, mesh, signal } = job;
  using owned = new DisposableStack();
  const ofSheets = { reach: SURFACE_REACH, firstTriangle: closure.closedCount };
  const [lines, sheets, colored] = await Tiling.of(job, owned, [linesThrough(closure), ofSheets, colorCover(job)]);
  const crossed = owned.use(await buildTopology(gpu, lines.source(markCrossings, {}, 'findCrossings'), job));
  const inside = owned.use(await Inside.find(gpu, lines, crossed));
  const onSheets = sheets.source(surface);
  // A tile has one colour, and no leaf may lie in it.
  const nearSurface = colored?.source(markBand, { band: fixedBand(COLOR_REACH) }) ?? onSheets;
  const { voxels, cells } = inside.sources(
    makesTiles ? owned.use(await buildTopology(gpu, nearSurface, job)) : undefined,
  );
  const meanColor = owned.use(colored && gpu.holding(Uint32Array.of(mesh.facts.meanColor)));
  const whole = makesTiles ? owned.use(await buildTopology(gpu, cells, job)) : undefined;
  const tiles = whole && (await tilesOf({ gpu, owned, signal }, whole, colorChannels(meanColor)));
  const both: VoxelSource = {
    bounds: unionOfBoxes([voxels.bounds, onSheets.bounds]),
    items: voxels.items + onSheets.items,
    async mark(pass) {
      for (const source of [voxels, onSheets]) await source.mark(pass);
    },
  };
  return await occupancy(job, both, colored, tiles);
}

async function distanceGrid(job: Job, band: NarrowBand, closure?: Closure): Promise<Grid> {
  const { gpu, lattice } = job;
  using owned = new DisposableStack();
  const [tiling, lines] = await Tiling.of(job, owned, [{ reach: band.width }, closure && linesThrough(closure)]);
  using topology = await buildTopology(gpu, tiling.source(markBand, { band: fixedBand(band.width) }), job);
  using inside = lines && (await Inside.find(gpu, lines, topology));
  using nearest = await Nearest.find(gpu, tiling, topology);
  using colors = await colorsOf(job, nearest);
  using values = nearest.intoDistances(band, inside?.bits);
  const own = ownSchema({ semantic: inside ? 'distance' : 'unsignedDistance', background: [band.background] });
  const channels = [{ ...own, values }, ...colorChannels(colors)];
  using grid = await Grid.place(gpu, { topology, lattice, channels }, job);
  // Parts that only touch bury faces too, though no voxel is inside both.
  const mayBuryFaces = closure && inside && (closure.parts > 1 || (await inside.hasOverlap()));
  return mayBuryFaces ? await (await import('../level-set/buried')).withoutBuriedFaces(gpu, grid, job) : grid.share();
}

/** Which voxels are active is worked out in integers, and is the same on every GPU. */
export async function voxelizeMesh(
  gpu: Gpu,
  shared: GpuMesh,
  wanted: Lattice,
  options: MeshOptions = {},
): Promise<Grid> {
  const { mode = 'surface', color = true, tilesFrom = TILES_FROM, signal } = options;
  if (!MESH_MODES.includes(mode)) throw new InputError(`The mode must be one of ${MESH_MODES.join(', ')}.`);
  using mesh = shared.share();
  const lattice = latticeAround(wanted, mesh.bounds);
  const band = mode === 'udf' || mode === 'sdf' ? narrowBand(lattice, options) : undefined;
  const hasColor = color && mesh.hasColor;
  // Side by side, and while the host closes the mesh. At their first use they would compile one after another.
  const compiled = gpu.compileAhead(meshKernels(mode, { hasColor, hasTextures: mesh.places !== undefined }));
  const closure = mode === 'solid' || mode === 'sdf' ? await closureOf(mesh) : undefined;
  signal?.throwIfAborted();
  checkDemand(gpu, mesh, lattice, {
    reach: band?.width ?? SURFACE_REACH,
    hasValues: band !== undefined || hasColor,
    volume: closure && !band ? closure.volume : 0,
  });

  await compiled;
  using triangles = closure?.triangles ? await uploadWords(gpu, closure.triangles) : mesh.triangles.share();
  using placed = new PlacedMesh(gpu, mesh, triangles, lattice);
  const job = { gpu, mesh, placed, lattice, hasColor, closure, signal };
  if (band) return await distanceGrid(job, band, closure);
  if (!closure) return await surfaceGrid(job);
  return await solidGrid(job, closure, closure.volume / product(lattice.voxelSize) >= tilesFrom);
}

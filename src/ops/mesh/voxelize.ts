import markBand from '../../../shaders/ops/mesh/mark-band.wgsl';
import markCrossings from '../../../shaders/ops/mesh/mark-crossings.wgsl';
import surface from '../../../shaders/ops/mesh/surface.wgsl';
import { InputError } from '../../base/errors';
import { unionOfBoxes } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { type BandOptions, narrowBand, type NarrowBand } from '../../model/band';
import { COLOR, ownSchema } from '../../model/channel';
import type { Lattice } from '../../model/lattice';
import { buildTopology } from '../../tree/build';
import { type Channel, Grid } from '../../tree/grid';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { latticeAround } from '../points/voxelize';
import type { Closure } from './closure/close';
import { Inside } from './inside';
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
}

/** Half a voxel along each axis. */
const SURFACE_REACH = 0.5;
/** In voxels, past every corner of one. */
const COLOR_REACH = 1.5;
const MAX_SHEET_SHARE = 0.5;

interface Job extends Cancellable {
  readonly gpu: Gpu;
  readonly mesh: GpuMesh;
  readonly placed: PlacedMesh;
  readonly lattice: Lattice;
  readonly hasColor: boolean;
}

async function closureOf(mesh: GpuMesh): Promise<Closure> {
  const closure = await mesh.facts.closure();
  if (closure.sheetShare <= MAX_SHEET_SHARE || mesh.triangleCount === 0) return closure;
  const cause = 'is an open surface, so it has no inside';
  throw new InputError(`${mesh.name}: ${cause}. Close it, or use its surface or an unsigned distance.`);
}

function colorsOf({ mesh, hasColor }: Job, nearest?: Nearest): OwnedBuffer | undefined {
  return hasColor && mesh.colors ? nearest?.colors(mesh.colors, mesh.facts.meanColor) : undefined;
}

function colorChannels(values?: OwnedBuffer): Channel[] {
  return values ? [{ ...COLOR, values }] : [];
}

async function occupancy(job: Job, source: VoxelSource): Promise<Grid> {
  const { gpu, placed, lattice } = job;
  using topology = await buildTopology(gpu, source, job);
  using tiling = job.hasColor ? await Tiling.of(gpu, placed, { reach: COLOR_REACH }) : undefined;
  using nearest = tiling && new Nearest(gpu, tiling, topology);
  using colors = colorsOf(job, nearest);
  return await Grid.place(gpu, { topology, lattice, channels: colorChannels(colors) }, job);
}

async function surfaceGrid(job: Job): Promise<Grid> {
  using tiling = await Tiling.of(job.gpu, job.placed, { reach: SURFACE_REACH });
  return await occupancy(job, tiling.source(surface));
}

function linesThrough({ gpu, placed }: Job, { closedCount }: Closure): Promise<Tiling> {
  return Tiling.of(gpu, placed, { reach: 0, alongZ: true, triangleCount: closedCount });
}

/** Sheets have no inside, and are kept as their surface voxels. */
async function solidGrid(job: Job, closure: Closure): Promise<Grid> {
  const { gpu, placed } = job;
  using lines = await linesThrough(job, closure);
  using sheets = await Tiling.of(gpu, placed, { reach: SURFACE_REACH, firstTriangle: closure.closedCount });
  using crossed = await buildTopology(gpu, lines.source(markCrossings, {}, 'findCrossings'), job);
  using inside = new Inside(gpu, lines, crossed);
  const sources = [inside.source, sheets.source(surface)];
  return await occupancy(job, {
    bounds: unionOfBoxes(sources.map(({ bounds }) => bounds)),
    items: sources[0].items + sources[1].items,
    mark: (pass) => sources.forEach((source) => source.mark(pass)),
  });
}

async function distanceGrid(job: Job, band: NarrowBand, closure?: Closure): Promise<Grid> {
  const { gpu, placed, lattice } = job;
  using tiling = await Tiling.of(gpu, placed, { reach: band.width });
  using lines = closure && (await linesThrough(job, closure));
  using topology = await buildTopology(gpu, tiling.source(markBand, { band: fixedBand(band.width) }), job);
  using inside = lines && new Inside(gpu, lines, topology);
  using nearest = new Nearest(gpu, tiling, topology);
  using colors = colorsOf(job, nearest);
  using values = nearest.intoDistances(band, inside?.bits);
  const own = ownSchema({ semantic: inside ? 'distance' : 'unsignedDistance', background: [band.background] });
  const channels = [{ ...own, values }, ...colorChannels(colors)];
  return await Grid.place(gpu, { topology, lattice, channels }, job);
}

/** Which voxels are active is worked out in integers, and is the same on every GPU. */
export async function voxelizeMesh(
  gpu: Gpu,
  shared: GpuMesh,
  wanted: Lattice,
  options: MeshOptions = {},
): Promise<Grid> {
  const { mode = 'surface', color = true, signal } = options;
  if (!MESH_MODES.includes(mode)) throw new InputError(`The mode must be one of ${MESH_MODES.join(', ')}.`);
  using mesh = shared.share();
  const lattice = latticeAround(wanted, mesh.bounds);
  const band = mode === 'udf' || mode === 'sdf' ? narrowBand(lattice, options) : undefined;
  const closure = mode === 'solid' || mode === 'sdf' ? await closureOf(mesh) : undefined;
  signal?.throwIfAborted();
  const hasColor = color && mesh.hasColor;
  checkDemand(gpu, mesh, lattice, {
    reach: band?.width ?? SURFACE_REACH,
    hasValues: band !== undefined || hasColor,
    volume: closure && !band ? closure.volume : 0,
  });

  using triangles = closure?.triangles ? await uploadWords(gpu, closure.triangles) : mesh.triangles.share();
  using placed = new PlacedMesh(gpu, mesh, triangles, lattice);
  const job = { gpu, mesh, placed, lattice, hasColor, signal };
  if (band) return await distanceGrid(job, band, closure);
  return await (closure ? solidGrid(job, closure) : surfaceGrid(job));
}

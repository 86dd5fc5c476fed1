import equal from '../../../shaders/tree/tiles/equal.wgsl';
import { type Affine, composed, inverted, turnedBy } from '../../model/placement';
import { spreadOf, widening } from '../affine-map';
import { bare, type Channel, type Layer, voxelCountOf } from '../layer';
import { coverOf } from '../sets/cover';
import { filterTopology } from '../sets/filter';
import { dilateTopology, neighbourStencils } from '../sets/morphology';
import type { Topology } from '../topology';
import { cellsOf, partOf } from './layers';
import { common, kept, type LayerWork, without } from './work';

/** Each solid costs some twenty builds, which so few voxels are not worth. */
const FEW_VOXELS = 2 ** 20;
const MAX_SOLIDS = 16;

export const FROM_CELLS = widening([8, 8, 8]);

/** The tiles that have one value. */
export interface Solid {
  readonly cells: Topology;
  /** Their first rows have that value. */
  readonly channels: readonly Channel[];
}

/** The entries of a layer that have, in every channel, the value of the first entry of `model`. */
async function equalTo(work: LayerWork, layer: Layer, model: Layer): Promise<Topology> {
  let { topology } = layer;
  for (const [at, { values, components }] of layer.channels.entries()) {
    const resources = { values, row: model.channels[at].values, params: { components } };
    const filter = { shader: equal, resources, steps: 64 * components };
    topology = await common(work, topology, await kept(work, filterTopology(work.gpu, layer.topology, filter, work)));
  }
  return topology;
}

/** From that of the largest tile on. Where the tiles have many values, some are in none of them. */
export async function solidsAmong(work: LayerWork, tiles: readonly Layer[]): Promise<Solid[]> {
  const solids: Solid[] = [];
  const isWorthIt = (layers: readonly Layer[]) =>
    layers.reduce((total, layer) => total + voxelCountOf(layer), 0) > (solids.length > 0 ? FEW_VOXELS : 0);
  for (let rest = tiles; solids.length < MAX_SOLIDS && isWorthIt(rest);) {
    const largest = rest.reduce((a, b) => (b.span > a.span ? b : a));
    const [same, others]: Layer[][] = [[], []];
    for (const layer of rest) {
      const topology = await equalTo(work, layer, largest);
      same.push(bare(layer.span, topology));
      if (topology.voxelCount < layer.topology.voxelCount)
        others.push(partOf(work, layer, await without(work, layer.topology, topology)));
    }
    solids.push({ cells: await cellsOf(work, same), channels: largest.channels });
    rest = others;
  }
  return solids;
}

/**
 * A solid's cells on another lattice: `core` has those of that lattice that lie wholly in it, and `rim` all of its own
 * that the rest of its image comes from, and some beside them.
 * @param reach How many voxels past its own extent a new voxel may take values from.
 */
export async function solidOnto(work: LayerWork, cells: Topology, toTarget: Affine, reach = 0) {
  const { gpu } = work;
  const forth = composed(inverted(FROM_CELLS), composed(toTarget, FROM_CELLS));
  const back = inverted(forth);
  const cover = (topology: Topology) => kept(work, coverOf(gpu, topology, forth, work, { own: reach / 8, other: 0 }));
  // The box around a turned cube reaches past it, and must stay within the shell.
  const overreach = Math.max(...turnedBy({ matrix: back.matrix.map(Math.abs) }, spreadOf(forth)));
  const stencils = neighbourStencils(26, Math.max(1, Math.ceil((overreach - 1) / 2 - 1e-6)));
  const shell = await without(work, await kept(work, dilateTopology(gpu, cells, stencils, work)), cells);
  const touched = await cover(cells);
  const core = await without(work, touched, await cover(shell));
  const partial = await without(work, touched, core);
  return { core, rim: await kept(work, coverOf(gpu, partial, back, work, { own: 0, other: reach / 8 })) };
}

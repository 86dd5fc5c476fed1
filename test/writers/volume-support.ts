import { writeContainer } from '../../src/formats/nvdb/container';
import { createLattice } from '../../src/model/lattice';
import { readChannel } from '../../src/tree/channels/channel';
import { Grid } from '../../src/tree/grid';
import { collect } from '../nvdb/support';
import { gridOf, voxelsOf } from '../support/gpu';

const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array, rgba8: Uint32Array };

/** NanoVDB grids in host memory as a .vdb. */
export async function vdbOf(engine, grids, { from, metadata, ...options } = {}) {
  using loaded = await engine.loadGrids({ name: 'in.nvdb', bytes: await collect(writeContainer(grids)) });
  using first = loaded[0].grid.with({ metadata: { ...loaded[0].grid.metadata, ...metadata } });
  const items = loaded.map(({ name, grid }, index) => ({ name, grid: index ? grid : first, up: from }));
  return await collect(engine.writeVdb(items, options));
}

/**
 * A grid of entries `{ kind, span, ijk, values }`. `kind` is `active`, `inside` or `inactive`, `ijk` is the entry's first
 * voxel, and `values` has a list for each schema.
 */
export async function gridOfEntries(gpu, entries, schemas, parts = {}) {
  using owned = new DisposableStack();
  async function layersOf(kind) {
    const layers = [];
    for (const span of [1, 8, 128, 4096]) {
      const own = entries.filter((entry) => entry.kind === kind && entry.span === span);
      if (own.length === 0) continue;
      const byPlace = new Map(own.map((entry) => [`${entry.ijk.map((index) => index / span)}`, entry]));
      const { topology } = owned.use(
        await gridOf(
          gpu,
          own.map(({ ijk }) => ijk.map((index) => index / span)),
        ),
      );
      const ranked = (await voxelsOf(gpu, { topology })).map((place) => byPlace.get(`${place}`));
      const channels = (kind === 'inside' ? [] : schemas).map((schema, at) => ({
        ...schema,
        values: owned.use(gpu.holding(ARRAYS[schema.type].from(ranked.flatMap(({ values }) => values[at])))),
      }));
      layers.push({ span, topology, channels });
    }
    return layers;
  }
  const [voxels, ...tiles] = await layersOf('active');
  const others = { inside: await layersOf('inside'), inactive: await layersOf('inactive') };
  return new Grid({ ...voxels, tiles, ...others, lattice: createLattice(0.5, [1, 2, 3]), ...parts });
}

/** All that a grid holds, as plain data. */
export async function contentOf(gpu, grid) {
  const lines = [];
  for (const [kind, layers] of Object.entries({
    active: grid.layers,
    inside: grid.inside ?? [],
    inactive: grid.inactive,
  })) {
    for (const layer of layers) {
      const arrays = await Promise.all(layer.channels.map((channel) => readChannel(gpu, channel)));
      const rowOf = (rank) =>
        layer.channels.map(({ components: n }, at) => arrays[at].subarray(rank * n, (rank + 1) * n));
      (await voxelsOf(gpu, layer)).forEach((ijk, rank) => lines.push(`${kind} ${layer.span} ${ijk}: ${rowOf(rank)}`));
    }
  }
  const schemas = grid.channels.map(({ type, components, stored, background }) => ({
    type,
    components,
    stored,
    background,
  }));
  return { lines, schemas };
}

import cover from '../../../shaders/ops/to-mesh/cover-blocks.wgsl';
import enclose from '../../../shaders/ops/to-mesh/enclose-blocks.wgsl';
import mark from '../../../shaders/ops/to-mesh/mark-blocks.wgsl';
import start from '../../../shaders/ops/to-mesh/start-blocks.wgsl';
import { mapBox, unionOfBoxes } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { isLevelSet } from '../../model/channel';
import { buildTopology } from '../../tree/build';
import { eachVoxel } from '../../tree/channels/each-voxel';
import { bindBand } from '../../tree/closed-band';
import type { Grid } from '../../tree/grid';
import { boundsOf, type Layer } from '../../tree/layer';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { grownBox } from '../mesh/fixed-point';
import { type Levels, PRESENCE } from './levels';

export const BLOCK_BYTES = cover.structs.Block.size;

/** The layers that can hold something inside, with what the kernels need to tell. */
function partsOf(grid: Grid, levels: Levels) {
  const part = (layer: Layer, isActive: boolean, partLevels: Levels) => {
    const valuesOf = (name?: string) => layer.channels.find((channel) => channel.name === name)?.values;
    const [values, colors] = [valuesOf(grid.own?.name), valuesOf(grid.colors?.name)];
    const unused = layer.topology.root;
    const resources = { ...layer.topology.bind('layer'), levels: partLevels };
    return {
      layer,
      params: { shift: Math.log2(layer.span), isActive, hasColors: colors !== undefined },
      resources: { ...resources, values: values ?? unused, colors: colors ?? unused },
    };
  };
  return [
    ...grid.layers.map((layer) => part(layer, true, levels)),
    ...(levels === PRESENCE ? [] : grid.inactive).map((layer) => part(layer, false, levels)),
    ...(levels !== PRESENCE && levels.inside < 0 ? (grid.inside ?? []) : []).map((layer) =>
      part(layer, false, PRESENCE),
    ),
  ];
}

function cellsAround(gpu: Gpu, parts: ReturnType<typeof partsOf>): VoxelSource {
  const voxels = unionOfBoxes(parts.map(({ layer }) => boundsOf(layer)));
  return {
    bounds:
      voxels &&
      grownBox(
        mapBox(voxels, (index) => Math.floor(index / 8)),
        1,
      ),
    items: parts.reduce((total, { layer }) => total + 9 * layer.topology.leafCount, 0),
    mark(pass) {
      for (const { layer, resources } of parts) {
        const { leafCount } = layer.topology;
        const width = layer.span / 8;
        const bound = { ...pass.resources, ...resources, params: { leafCount, width } };
        const rows = { count: leafCount * 512 * (width + 2), steps: 12 * (width + 2) };
        if (layer.span === 1) gpu.forEach(mark, 'markAroundLeaves', leafCount * 9, bound, pass.constants);
        else gpu.forEach(mark, 'markAroundTiles', rows, bound, pass.constants);
      }
    },
  };
}

/** The blocks of shaders/ops/to-mesh/block.wgsl. A tile has them only along its faces. */
export async function blocksOf(gpu: Gpu, grid: Grid, levels: Levels, options: Cancellable): Promise<OwnedBuffer> {
  const parts = partsOf(grid, levels);
  using cells = await buildTopology(gpu, cellsAround(gpu, parts), options);
  const count = cells.voxelCount;
  using blocks = gpu.zeroed(count * BLOCK_BYTES);
  const own = { blocks, blocking: { count } };
  eachVoxel(gpu, cells, start, own);
  gpu.forEach(start, 'linkBlocks', count * 27, { ...own, ...cells.bind('visited') });
  for (const { params, resources } of parts)
    gpu.forEach(cover, 'coverBlocks', { count: count * 8, steps: 4 }, { ...own, ...resources, params });
  if (grid.own && isLevelSet(grid.own) && !grid.inside) {
    const band = bindBand('band', grid.topology, grid.own);
    gpu.forEach(enclose, 'encloseBlocks', { count: count * 8, steps: 32 }, { ...own, ...band });
  }
  return blocks.share();
}

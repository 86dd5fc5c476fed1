import batchShader from '../../../../shaders/formats/nvdb/index-batch.wgsl';
import indexShader from '../../../../shaders/formats/nvdb/index.wgsl';
import { GROUP } from '../../../../shaders/gpu/dispatch.wgsl';
import '../../../base/disposable';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { packedStructs } from '../../../gpu/shader';
import { LEAF_BYTES, LOWER_BYTES, UPPER_BYTES } from '../../../tree/topology';
import { type GridImage, QUAD, THREAD_QUADS } from './image';

interface Placed {
  readonly image: GridImage;
  readonly offset: number;
}

/** The same for images that one dispatch can write: those of one batch, with nothing but a head and nodes. */
function batchOf({ tree, parts, pieces }: GridImage): string | undefined {
  const whole = tree.root.allocation.slice?.whole;
  const isBare = parts.nodes.shader === indexShader && pieces.length === 1;
  return whole && isBare ? `${whole.allocation.id} ${parts.type}` : undefined;
}

function writeBatch(gpu: Gpu, placed: readonly Placed[], window: OwnedBuffer): void {
  const headBytes = new Uint8Array(placed.reduce((total, { image }) => total + image.layout.upper, 0));
  let [groups, head] = [0, 0];
  const structs = placed.map(({ image: { tree, layout, pieces }, offset }) => {
    const struct = {
      firstNodes: [tree.root.start / UPPER_BYTES, tree.lowers.start / LOWER_BYTES, tree.leaves.start / LEAF_BYTES],
      firstGroup: groups,
      starts: [layout.upper / QUAD, layout.lower / QUAD, layout.leaf / QUAD, layout.size / QUAD],
      destination: offset / QUAD,
      head: head / QUAD,
    };
    headBytes.set(pieces[0].bytes, head);
    head += layout.upper;
    groups += Math.ceil(layout.size / (GROUP * THREAD_QUADS * QUAD));
    return struct;
  });
  using images = gpu.holding(packedStructs(batchShader.structs.Image, structs));
  using heads = gpu.holding(headBytes);
  const { tree, constants } = placed[0].image;
  const [gridRoot, gridLowers, gridLeaves] = [tree.root, tree.lowers, tree.leaves].map(
    (buffer) => buffer.allocation.slice?.whole ?? buffer,
  );
  const params = { imageCount: placed.length };
  const resources = { gridRoot, gridLowers, gridLeaves, params, images, heads, window };
  gpu.run(batchShader, 'writeImages', { count: groups, steps: GROUP * THREAD_QUADS }, resources, constants);
}

/** A new buffer with the images end to end. */
export function joinedImages(gpu: Gpu, images: readonly GridImage[]): OwnedBuffer {
  using window = gpu.allocate(images.reduce((total, { size }) => total + size, 0));
  const batches = new Map<string, Placed[]>();
  let offset = 0;
  for (const image of images) {
    const key = batchOf(image);
    if (key === undefined) image.write({ window, offset, start: 0, length: image.size });
    else if (batches.has(key)) batches.get(key)?.push({ image, offset });
    else batches.set(key, [{ image, offset }]);
    offset += image.size;
  }
  for (const placed of batches.values()) writeBatch(gpu, placed, window);
  return window.share();
}

import cornerShader from '../../../shaders/ops/to-mesh/corners.wgsl';
import cutShader from '../../../shaders/ops/to-mesh/cut-rectangles.wgsl';
import rectangleShader from '../../../shaders/ops/to-mesh/rectangles.wgsl';
import vertexShader from '../../../shaders/ops/to-mesh/vertices.wgsl';
import { asBytes } from '../../base/binary';
import '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { exclusiveScan } from '../../gpu/scan';
import type { Cancellable } from '../../tree/source';
import type { SurfaceMesh } from './arrays';
import { FAN_CASES } from './cases';
import { checkPrecision } from './frame';
import { checkCount, type Surface } from './surface';

/** The host's largest array then stays near 2 GB. */
const MAX_FACES = 44_000_000;
const FACE_BYTES = cornerShader.structs.Face.size;
const CORNER_BYTES = cornerShader.structs.Corner.size;
/** A lone voxel has the most corners for its faces. */
const MOST_BYTES_A_FACE = Math.max(FACE_BYTES, (CORNER_BYTES * 8) / 6);
const ROWS_AT_ONCE = 2 ** 23;

export function checkCubes(gpu: Gpu, { frame, vertexCount }: Surface): void {
  checkPrecision(frame);
  checkCount(vertexCount, Math.min(MAX_FACES, Math.floor(gpu.maxBufferBytes / MOST_BYTES_A_FACE)), 'voxel faces');
}

/** Turns counts into prefix sums, with their total after them, and reads that. */
async function summed(gpu: Gpu, counts: OwnedBuffer, { signal }: Cancellable): Promise<number> {
  using total = exclusiveScan(gpu, counts, counts.size / 4);
  const [sum] = new Uint32Array(await gpu.read(total));
  signal?.throwIfAborted();
  return sum;
}

/** An array that may be larger than a buffer, which `write` gives some rows of at a time. */
async function readRows(
  gpu: Gpu,
  rows: number,
  width: number,
  write: (output: OwnedBuffer, window: { first: number; end: number }) => void,
): Promise<Uint32Array> {
  const words = new Uint32Array(rows * width);
  for (let first = 0; first < rows; first += ROWS_AT_ONCE) {
    const end = Math.min(first + ROWS_AT_ONCE, rows);
    using output = gpu.allocate((end - first) * width * 4);
    write(output, { first, end });
    await gpu.readInto(output, asBytes(words.subarray(first * width, end * width)));
  }
  return words;
}

/** The outer faces of the voxels, merged where they are coplanar and of one colour. */
export async function cubeMesh(gpu: Gpu, surface: Surface, options: Cancellable): Promise<SurfaceMesh> {
  checkCubes(gpu, surface);
  const { vertexCount: faceCount, hasColors, slabs, vertices } = surface;
  using faces = gpu.allocate(faceCount * FACE_BYTES);
  using marked = gpu.zeroed(slabs.count * 8);
  using firstCorners = gpu.allocate(slabs.count * 4);
  using firstTriangles = gpu.zeroed((faceCount + 1) * 4);
  const bound = { ...surface.resources, faces, marked, firstCorners, firstTriangles };
  // The thread of a rectangle's first face walks along it, and the others do little.
  const overFaces = { count: faceCount, steps: 256, total: 16 * faceCount };
  const ofFaces = { ...bound, params: { count: faceCount, first: 0, end: 0 } };
  gpu.forEach(vertexShader, 'writeFaces', vertices.work, { ...vertices.resources, faces });
  gpu.forEach(rectangleShader, 'measureRuns', overFaces, ofFaces);
  gpu.forEach(rectangleShader, 'measureRectangles', overFaces, ofFaces);
  gpu.forEach(cornerShader, 'countCorners', slabs.count, bound);
  gpu.forEach(cutShader, 'countTriangles', overFaces, ofFaces);
  const cornerCount = await summed(gpu, firstCorners, options);
  const triangleCount = await summed(gpu, firstTriangles, options);

  using listed = gpu.allocate(cornerCount * CORNER_BYTES);
  using firstCopies = gpu.zeroed((cornerCount + 1) * 4);
  using fanCases = gpu.holding(FAN_CASES);
  const overCorners = { count: cornerCount, steps: 16 };
  const params = { count: cornerCount, hasColors, first: 0, end: 0 };
  const ofCorners = { ...bound, listed, firstCopies, fanCases, params };
  gpu.forEach(cornerShader, 'listCorners', { count: slabs.count, steps: 4 }, ofCorners);
  gpu.forEach(cornerShader, 'countCopies', overCorners, ofCorners);
  const vertexCount = await summed(gpu, firstCopies, options);

  const ofVertices = (entry: 'writePositions' | 'writeColors', width: number) =>
    readRows(gpu, vertexCount, width, (output, window) =>
      gpu.forEach(cornerShader, entry, overCorners, { ...ofCorners, output, params: { ...params, ...window } }),
    );
  return {
    positions: new Float32Array((await ofVertices('writePositions', 3)).buffer),
    triangles: await readRows(gpu, triangleCount, 3, (output, window) =>
      gpu.forEach(cutShader, 'writeTriangles', overFaces, {
        ...ofCorners,
        output,
        params: { count: faceCount, ...window },
      }),
    ),
    ...(hasColors && { colors: await ofVertices('writeColors', 1) }),
  };
}

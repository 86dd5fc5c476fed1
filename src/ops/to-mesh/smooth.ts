import triangleShader from '../../../shaders/ops/to-mesh/triangles.wgsl';
import vertexShader from '../../../shaders/ops/to-mesh/vertices.wgsl';
import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { channelSchema } from '../../model/channel';
import { maxWords, readChannel } from '../../tree/channels/channel';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { SurfaceMesh } from './arrays';
import { checkPrecision } from './frame';
import { checkCount, type Surface } from './surface';

export function checkSmooth(gpu: Gpu, { frame, triangleCount }: Surface): void {
  checkPrecision(frame);
  checkCount(triangleCount, Math.floor(maxWords(gpu) / 3), 'triangles');
}

/** The arrays of a `SurfaceMesh` on the GPU, by marching cubes. */
export function smoothBuffers(gpu: Gpu, surface: Surface) {
  checkSmooth(gpu, surface);
  using stack = new DisposableStack();
  const { vertexCount, triangleCount, hasColors } = surface;
  const { work, resources } = surface.vertices;
  const [positions, normals, triangles] = [vertexCount, vertexCount, triangleCount].map((count) =>
    stack.use(gpu.allocate(count * 12)),
  );
  const colors = hasColors ? stack.use(gpu.allocate(vertexCount * 4)) : undefined;
  gpu.forEach(vertexShader, 'writePositions', work, { ...resources, positions, normals });
  if (colors) gpu.forEach(vertexShader, 'writeColors', work, { ...resources, vertexColors: colors });
  gpu.forEach(triangleShader, 'writeTriangles', surface.slabs, { ...resources, triangles });
  const owned = stack.move();
  return { positions, normals, triangles, colors, [Symbol.dispose]: () => owned.dispose() };
}

export async function smoothMesh(gpu: Gpu, surface: Surface): Promise<SurfaceMesh> {
  using buffers = smoothBuffers(gpu, surface);
  const read = async (values: OwnedBuffer) =>
    (await readChannel(gpu, { ...channelSchema({ name: 'words', type: 'u32' }), values })).buffer;
  return {
    positions: new Float32Array(await read(buffers.positions)),
    normals: new Float32Array(await read(buffers.normals)),
    triangles: new Uint32Array(await read(buffers.triangles)),
    colors: buffers.colors && new Uint32Array(await read(buffers.colors)),
  };
}

import { OrthographicCamera, PerspectiveCamera, RenderTarget, Vector3, WebGPUCoordinateSystem } from 'three/webgpu';
import { expect, test } from 'vitest';
import { GridObject } from '../../src/viewer/grid-object';
import { gridOf, useGpu } from '../support/gpu';
import { block, HEIGHT, readTexture, WIDTH } from './support';

const context = useGpu();
const shifted = new PerspectiveCamera(60, WIDTH / HEIGHT, 0.5, 100);
shifted.setViewOffset(WIDTH * 1.5, HEIGHT * 1.5, 20, 4, WIDTH, HEIGHT);

test.each([
  ['a perspective camera with an offset', shifted],
  ['an orthographic camera off its centre', new OrthographicCamera(-3, 5, 4, -2, 1, 50)],
])('under %s, each pixel of a moved object has the clip depth of its face', async (_, camera) => {
  using grid = await gridOf(context.gpu, block([-4, -4, 0], [4, 4, 0]));
  using object = new GridObject(context);
  await object.show(grid, { shadows: false });
  object.position.set(1, 0.5, -1);
  object.rotation.set(0.3, 0.4, 0.2);
  object.scale.set(0.5, 0.3, 0.1);
  camera.position.set(2, 2, 8);
  camera.up.set(0.4, 1, 0);
  camera.lookAt(0, 0, 0);
  camera.coordinateSystem = WebGPUCoordinateSystem;
  camera.updateProjectionMatrix();
  for (const each of [object, camera]) each.updateMatrixWorld();
  object.onBeforeRender({ getRenderTarget: () => new RenderTarget(WIDTH, HEIGHT) }, undefined, camera);

  const { x, y, z, w } = object.backdrop.clip.value;
  const depths = new Float32Array(await readTexture(context.gpu, object.last.picture.depth));
  const places = [...depths].flatMap((depth, index) => {
    const clip = [(((index % WIDTH) + 0.5) / WIDTH) * 2 - 1, 1 - ((Math.floor(index / WIDTH) + 0.5) / HEIGHT) * 2];
    return depth > 1e29
      ? []
      : object.worldToLocal(new Vector3(...clip, (depth * x + y) / (depth * z + w)).unproject(camera));
  });
  expect(places.length).toBeGreaterThan(300);
  for (const { x, y, z } of places)
    expect(Math.max(Math.abs(x) - 4.5, Math.abs(y) - 4.5, Math.abs(z) - 0.5)).toBeCloseTo(0, 2);
});

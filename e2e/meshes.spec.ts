import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import jpeg from 'jpeg-js';
import { ball } from '../test/mesh/shapes';
import {
  choose,
  chooseExport,
  coverage,
  expect,
  exportChosen,
  openEditor,
  openFiles,
  setField,
  settled,
  test,
} from './support';

async function redBall() {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const corners = ball(1, () => 3).flat();
  const { data } = jpeg.encode({ width: 8, height: 8, data: Buffer.from(new Uint32Array(64).fill(0xff0000ff).buffer) });
  const texture = document.createTexture().setImage(data).setMimeType('image/jpeg');
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.from(corners.flatMap(([x, y, z]) => [x, y / 8, z / 8]))))
    .setAttribute('TEXCOORD_0', accessor('VEC2', new Float32Array(2 * corners.length)))
    .setIndices(accessor('SCALAR', Uint16Array.from(corners.keys())))
    .setMaterial(document.createMaterial().setBaseColorTexture(texture));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]);
  io.registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });
  return { name: 'ball.glb', buffer: Buffer.from(await io.writeBinary(document)) };
}

const isRed = ([red, green, blue]) => red > 2 * Math.max(green, blue);

test('a compressed, textured model leaves as a simplified mesh and as a .vox', async ({ page }) => {
  await openEditor(page, await redBall());
  expect(await coverage(page, isRed)).toBeGreaterThan(0.01);
  await setField(page, 'Voxel size', '0.05');

  await chooseExport(page, 'STL');
  await choose(page, 'Mesh', 'smooth');
  await page.getByRole('checkbox', { name: 'Simplify' }).check();
  await setField(page, 'Triangles', '200');
  await settled(page);
  const triangles = (await exportChosen(page)).readUInt32LE(80);
  expect(triangles).toBeGreaterThan(150);
  expect(triangles).toBeLessThanOrEqual(200);

  await chooseExport(page, 'MagicaVoxel');
  await openFiles(page, { name: 'ball.vox', buffer: await exportChosen(page) });
  expect(await coverage(page, isRed)).toBeGreaterThan(0.01);
});

import { Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { writeGlb } from '../../src/formats/gltf/write';
import { decodeGrid } from '../../src/formats/nvdb/decode';
import { buildGrid, expectedVoxels, scatteredEntries } from '../nvdb/build-grid';
import { collect, sourceOf } from '../nvdb/support';
import { seeded } from '../support/random';

async function load(description, options) {
  const grid = await decodeGrid(sourceOf(buildGrid({ type: 'Vec3f', ...description })));
  const bytes = new Uint8Array(
    await collect(writeGlb({ ...grid, channels: [{ ...grid.channels[0], name: 'color' }] }, options)),
  );
  expect(new DataView(bytes.buffer).getUint32(8, true)).toBe(bytes.length);
  const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, '');
  scene.updateMatrixWorld();
  return scene.children[0];
}

function* triangles({ geometry: { index, attributes }, matrixWorld }) {
  for (let i = 0; i < index.count; i += 3) {
    const corners = [0, 1, 2].map((corner) =>
      new Vector3().fromBufferAttribute(attributes.position, index.getX(i + corner)).applyMatrix4(matrixWorld),
    );
    yield { corners, color: new Vector3().fromBufferAttribute(attributes.color, index.getX(i)).toArray() };
  }
}

test("each exposed face appears once, facing outwards, in its voxel's colour", async () => {
  const random = seeded(6);
  const entries = scatteredEntries(random, 3500, () => [0, 1, 2].map(() => random.int(0, 1)), [[0, 0, 0]]);
  const [voxelSize, origin] = [
    [0.5, 1, 2],
    [3, 4, 5],
  ];
  const voxels = expectedVoxels(entries);
  const expected = entries.flatMap(({ ijk, value }) =>
    [0, 1, 2]
      .flatMap((axis) => [-1, 1].map((step) => ijk.with(axis, ijk[axis] + step)))
      .filter((next) => !voxels[next])
      .flatMap((next) => Array(2).fill(`${ijk} ${next} ${value}`)),
  );
  const found = [...triangles(await load({ entries, voxelSize, origin }))].map(({ corners, color }) => {
    const [a, b, c] = corners.map((corner) => corner.sub(new Vector3(...origin)).divide(new Vector3(...voxelSize)));
    const normal = b.clone().sub(a).cross(c.clone().sub(a));
    const voxel = (step) => a.clone().add(b).add(c).divideScalar(3).addScaledVector(normal, step).round().toArray();
    return `${voxel(-0.5)} ${voxel(0.5)} ${color}`;
  });
  expect(found.sort()).toEqual(expected.sort());
});

test('survey coordinates move to a recorded local origin, z turns up, and colours become linear', async () => {
  const entries = [{ ijk: [0, 0, 0], value: [128 / 255, 0, 1] }];
  const mesh = await load(
    { entries, voxelSize: [1, 2, 4], origin: [637000.5, 4851001, 402] },
    { up: 'z', origin: [637000, 4851000, 400] },
  );
  expect(mesh.userData.origin_shift).toEqual([637000, 400, -4851000]);
  const { min, max } = mesh.geometry.boundingBox.applyMatrix4(mesh.matrixWorld);
  expect([...min, ...max]).toEqual([0, 0, -2, 1, 4, 0].map((value) => expect.closeTo(value, 9)));
  expect([...triangles(mesh)][0].color).toEqual([expect.closeTo(0.2159, 4), 0, 1]);
});

test('an empty grid gives a scene without a mesh', async () => {
  expect((await load({})).isMesh).toBeUndefined();
});

test('a surface of several chunks has every face once', async () => {
  // Voxels that touch no other, on both sides of the leaves' faces.
  const entries = Array.from({ length: 24 ** 3 }, (_, at) => ({
    ijk: [1, 24, 24 ** 2].map((step) => 3 * (Math.floor(at / step) % 24) - 30),
    value: [1, 0, 0],
  }));
  const centres = [...triangles(await load({ entries }))].map(({ corners: [a, b, c] }) => a.add(b).add(c).toArray());
  expect([centres.length, new Set(centres.map(String)).size]).toEqual([12 * entries.length, 12 * entries.length]);
});

import { mkdirSync } from 'node:fs';
import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression, KHRTextureTransform } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { encode } from 'fast-png';
import jpeg from 'jpeg-js';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/errors';
import { importFiles } from '../../src/engine/import';
import { openInput } from '../../src/engine/open';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { filesBeside, readMesh } from '../../src/formats/mesh/read';
import { vertexColorsOf } from '../../src/model/mesh';
import { shrunk } from '../../src/model/texture';
import { put, useFolder } from '../cli/support';
import { useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import { voxelized } from './support';

const context = useGpu();
useFolder();

const file = (name, content) => ({ name, bytes: typeof content === 'string' ? Buffer.from(content) : content });
const read = async (name, content, ...siblings) => readMesh(await openInput(file(name, content)), { siblings });
const QUARTERS = [0xff0000ff, 0xff00ff00, 0xffff0000, 0xff3264c8];
const [RED, GREEN, BLUE, BROWN] = QUARTERS;
const PNG = encode({ width: 2, height: 2, data: new Uint8Array(Uint32Array.from(QUARTERS).buffer) });

/** A square of 8 by 8 voxels, whose top is at the highest y. */
const CORNERS = [
  [-0.5, -0.5, 0],
  [7.5, -0.5, 0],
  [7.5, 7.5, 0],
  [-0.5, 7.5, 0],
];
const vertexLines = CORNERS.map((corner) => `v ${corner.join(' ')}\n`).join('');
const OBJ = `mtllib a.mtl\n${vertexLines}vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2/1 3/-2 4/-1\n`;
const mtl = (map) => file('a.mtl', `newmtl a\nKd 0.5 0 0\nmap_Kd ${map}\n`);
const quarterAt = ([x, y]) => QUARTERS[(x >> 2) + 2 * (1 - (y >> 2))];

async function expectColors(mesh, colorAt) {
  const { voxels, colors } = await voxelized(context.gpu, mesh);
  const inner = voxels.flatMap((voxel, rank) => (voxel.every((index) => index >= 0 && index < 8) ? [rank] : []));
  expect(inner).toHaveLength(64);
  expect(inner.map((rank) => colors[rank].toString(16))).toEqual(
    inner.map((rank) => colorAt(voxels[rank]).toString(16)),
  );
}

function square() {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const material = document
    .createMaterial()
    .setBaseColorTexture(document.createTexture().setImage(PNG).setMimeType('image/png'));
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.from(CORNERS.flat())))
    .setAttribute('TEXCOORD_0', accessor('VEC2', Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0)))
    .setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 2, 0, 2, 3)))
    .setMaterial(material);
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  const io = new NodeIO().registerExtensions([KHRDracoMeshCompression, KHRTextureTransform]);
  return { document, material, io, glb: () => io.writeBinary(document) };
}

describe('an OBJ', () => {
  test('takes its map, the right way up, in place of Kd', async () => {
    await expectColors(await read('a.obj', OBJ, mtl('t.png'), file('t.png', PNG)), quarterAt);
  });

  test("follows its map's options, and finds a picture whose path is another machine's", async () => {
    const mesh = await read(
      'a.obj',
      OBJ,
      mtl(String.raw`-s 2 1 1 -bm 1 -o 0.5 C:\art\my t.png`),
      file('my t.png', PNG),
    );
    await expectColors(mesh, ([x, y]) => quarterAt([(2 * x + 4) % 8, y]));
  });

  test('keeps Kd, and says why, where the picture is missing or damaged', async () => {
    for (const [cause, ...given] of [
      ['was not given'],
      ['is damaged', PNG.subarray(0, 40)],
      ['is not PNG or JPEG', Buffer.from('BM')],
    ]) {
      const mesh = await read('a.obj', OBJ, mtl('t.png'), ...given.map((bytes) => file('t.png', bytes)));
      expect([mesh.colors[0], mesh.notices]).toEqual([0xff000080, [expect.stringContaining(`"t.png" ${cause}`)]]);
    }
  });

  test('finds pictures beside its library, and among many files that were given', async () => {
    mkdirSync('parts');
    put({ 'a.obj': OBJ.replace('a.mtl', 'parts/a.mtl'), 'parts/a.mtl': mtl('t.png').bytes, 'parts/t.png': PNG });
    expect(await filesBeside(await openInput('a.obj'), {})).toEqual(['parts/a.mtl', 'parts/t.png']);
    const pictures = Array.from({ length: 20 }, (_, index) => file(`${index}.png`, PNG));
    const { recipe } = await importFiles(EMPTY_RECIPE, [file('a.obj', OBJ), mtl('7.png'), ...pictures]);
    const nameOf = (id) => recipe.sources.find((source) => source.id === id).fileName;
    expect(recipe.sources[0].companions.map(nameOf)).toEqual(['a.mtl', '7.png']);
  });
});

const flatJpeg = jpeg.encode(
  { width: 8, height: 8, data: Buffer.from(new Uint32Array(64).fill(BROWN).buffer) },
  100,
).data;
test.each([
  ['a JPEG', flatJpeg, BROWN],
  [
    'a palette',
    encode({
      width: 1,
      height: 1,
      depth: 2,
      channels: 1,
      data: Uint8Array.of(64),
      palette: [
        [0, 0, 0],
        [200, 100, 50],
      ],
    }),
    BROWN,
  ],
  [
    '16 bits',
    encode({ width: 1, height: 1, depth: 16, channels: 3, data: Uint16Array.of(51400, 25700, 12850) }),
    BROWN,
  ],
  ['grey with alpha', encode({ width: 1, height: 1, channels: 2, data: Uint8Array.of(7, 0) }), 0xff070707],
  ['one bit', encode({ width: 1, height: 1, depth: 1, channels: 1, data: Uint8Array.of(128) }), 0xffffffff],
])('a picture with %s gives vertices their colour', async (_, bytes, color) => {
  const [found] = vertexColorsOf(await read('a.obj', OBJ, mtl('t.png'), file('t.png', bytes)));
  for (const shift of [0, 8, 16])
    expect(Math.abs(((found >> shift) & 255) - ((color >> shift) & 255))).toBeLessThanOrEqual(1);
});

test('a large picture shrinks to the means of its texels', () => {
  const picture = { width: 4, height: 2, texels: Uint32Array.of(RED, BLUE, GREEN, GREEN, RED, BLUE, GREEN, GREEN) };
  expect(shrunk(picture, 2)).toEqual({ width: 2, height: 1, texels: Uint32Array.of(0xff800080, GREEN) });
});

describe('a GLB', () => {
  test('takes its texture, times the base colour', async () => {
    const { material, glb } = square();
    await expectColors(await read('a.glb', await glb()), quarterAt);
    material.setBaseColorFactor([1, 0, 1, 1]);
    await expectColors(await read('a.glb', await glb()), (voxel) => (quarterAt(voxel) & 0xffff00ff) >>> 0);
  });

  test("follows its texture's transform and wrapping", async () => {
    const { document, material, glb } = square();
    const transform = document.createExtension(KHRTextureTransform).createTransform().setScale([2, 2]);
    material.getBaseColorTextureInfo().setWrapS(33648).setWrapT(33071).setExtension('KHR_texture_transform', transform);
    await expectColors(await read('a.glb', await glb()), ([x, y]) =>
      quarterAt([2 * Math.min(x, 7 - x), y < 6 ? 0 : 7]),
    );
  });

  test('is read with Draco', async () => {
    const { document, io, glb } = square();
    io.registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });
    document.createExtension(KHRDracoMeshCompression).setRequired(true);
    const bytes = await glb();
    expect(Buffer.from(bytes).includes('DRACO')).toBe(true);
    await expectColors(await read('a.glb', bytes), quarterAt);
  });

  test.each([true, false])(
    'is read with a length of JSON that is no multiple of four (padded: %s)',
    async (isPadded) => {
      const bytes = Buffer.from(await square().glb());
      const end = 20 + bytes.readUInt32LE(12);
      const odd = Buffer.concat([bytes.subarray(0, end), Buffer.from(isPadded ? '    ' : ' '), bytes.subarray(end)]);
      odd.writeUInt32LE(end - 19, 12);
      await expectColors(await read('a.glb', odd), quarterAt);
    },
  );
});

test.each(['ascii', 'binary_big_endian'])('a PLY in %s takes the colours of its faces', async (encoding) => {
  const properties = [
    'uchar red',
    'list uchar uchar vertex_indices',
    'list uchar uchar other',
    'uchar green',
    'uchar blue',
  ];
  const header = `ply\nformat ${encoding} 1.0\nelement vertex 4\n${[...'xyz'].map((axis) => `property uchar ${axis}\n`).join('')}element face 2\n${properties.map((text) => `property ${text}\n`).join('')}end_header\n`;
  const rows = [
    [0, 0, 0],
    [9, 0, 0],
    [9, 9, 0],
    [0, 9, 0],
    [200, 3, 0, 1, 2, 2, 7, 7, 100, 50],
    [0, 3, 0, 2, 3, 0, 0, 255],
  ];
  const body = encoding === 'ascii' ? rows.map((row) => `${row.join(' ')}\n`).join('') : rows.flat();
  const mesh = await read('a.ply', Buffer.concat([Buffer.from(header), Buffer.from(body)]));
  expect([...mesh.triangles].map((vertex) => mesh.colors[vertex])).toEqual([BROWN, BROWN, BROWN, BLUE, BLUE, BLUE]);
});

test('damaged pictures, libraries and compressed files give a mesh or a named error', async () => {
  const random = seeded(5);
  const { document, io, glb } = square();
  io.registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });
  const plain = await glb();
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  const compressed = await glb();
  const damaged = (bytes, from = 0) => {
    const copy = Uint8Array.from(bytes);
    for (let edits = random.int(1, 3); edits > 0; edits--) copy[random.int(from, copy.length - 1)] = random.int(0, 255);
    return copy;
  };
  const trials = [
    () =>
      read('a.obj', damaged(Buffer.from(OBJ)), file('a.mtl', damaged(mtl('-s 1 2 t.png').bytes)), file('t.png', PNG)),
    () => read('a.obj', OBJ, mtl('t.png'), file('t.png', damaged(random() < 0.5 ? PNG : flatJpeg, 24))),
    () => read('a.glb', damaged(plain)),
    () => read('a.glb', damaged(compressed, compressed.length - 200)),
  ];
  for (let round = 0; round < 240; round++) {
    const result = await trials[round % trials.length]().catch((error) => error);
    if (result instanceof Error) expect(result).toBeInstanceOf(InputError);
    else expect(vertexColorsOf(result)?.length ?? result.positions.length / 3).toBe(result.positions.length / 3);
  }
});

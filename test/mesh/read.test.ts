import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshGPUInstancing, EXTMeshoptCompression } from '@gltf-transform/extensions';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { describe, expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../src/base/errors';
import { openInput } from '../../src/engine/open';
import { readMesh } from '../../src/formats/mesh/read';
import { meshFromArrays, meshVertices } from '../../src/model/mesh';
import { areaOf } from '../../src/ops/mesh/geometry';
import { seeded } from '../support/random';
import { cross, subtract } from './shapes';

const file = (name, content) => ({ name, bytes: typeof content === 'string' ? Buffer.from(content) : content });
const read = async (name, content, options) => readMesh(await openInput(file(name, content)), options);
const cornersOf = ({ positions, triangles }) => [...triangles].map((at) => [...positions.subarray(at * 3, at * 3 + 3)]);
const TRIANGLE = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
];
const OBJ = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const ASCII_STL = `solid a\nfacet normal 0 0 1\nouter loop\n${TRIANGLE.map((corner) => `vertex ${corner.join(' ')}\n`).join('')}endloop\nendfacet\nendsolid a\n`;

function binaryStl(header, count = 1) {
  const bytes = Buffer.alloc(134);
  bytes.write(header.padEnd(80));
  bytes.writeUInt32LE(count, 80);
  TRIANGLE.flat().forEach((value, index) => bytes.writeFloatLE(value, 96 + index * 4));
  return bytes;
}

function scene() {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', new Float32Array(TRIANGLE.flat())));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  const parent = document.createNode().addChild(node);
  document.createScene().addChild(parent);
  const io = new NodeIO()
    .registerExtensions([EXTMeshGPUInstancing, EXTMeshoptCompression])
    .registerDependencies({ 'meshopt.encoder': MeshoptEncoder });
  return {
    document,
    accessor,
    primitive,
    node,
    parent,
    glb: () => io.writeBinary(document),
    json: () => io.writeJSON(document, { basename: 'a b' }),
  };
}

describe('OBJ', () => {
  test.each([
    ['CRLF, a BOM and comments', '\ufeffv 0 0 0 # one\r\n# two\r\n\r\n\tv\t1 0 0 1\r\nv 0 1 0\r\nf 1 2 3#three'],
    ['textures and normals', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\ng a\ns off\nl 1 2\nf 1/1 2//1 3/1/1\n'],
    ['relative numbers', 'v 9 9 9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 8 8 8\n'],
    ['continued lines', 'v 0 0 0\nv 1 \\\r\n0 0\nv 0 1 0\nf 1 2\\\n 3\n'],
    ['decimal commas', 'v 0,0 0,0 0,0\nv 1,000 0,0 0,0\nv 0,0 1,0 0,0\nf 1 2 3\n'],
    ['faces first', 'f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 1 0\n'],
  ])('with %s', async (_, text) => {
    expect(cornersOf(await read('a.obj', text))).toEqual(TRIANGLE);
  });

  test('keeps survey coordinates', async () => {
    const mesh = await read('a.obj', OBJ.replace('0 0 0', '512345.678 5412345.001 3'));
    expect([cornersOf(mesh)[0], mesh.up]).toEqual([[512345.678, 5412345.001, 3], 'y']);
  });

  test.each([1, -1])('covers a concave face once, facing %i', async (facing) => {
    const outline = [
      [2, 1],
      [1, 1],
      [1, 2],
      [0, 2],
      [0, 0],
      [2, 0],
    ];
    const mesh = await read('a.obj', `${outline.map(([x, z]) => `v ${x * facing} 0 ${z}\n`).join('')}f 1 2 3 4 5 6`);
    let area = 0;
    for (let at = 0; at < mesh.triangles.length; at += 3) {
      const [a, b, c] = cornersOf(mesh).slice(at);
      expect(cross(subtract(b, a), subtract(c, a))[1] * facing).toBeLessThanOrEqual(0);
      area += areaOf(mesh.positions, ...mesh.triangles.subarray(at, at + 3));
    }
    expect(area).toBe(3);
  });

  test('takes colours from vertices or materials', async () => {
    expect([...(await read('a.obj', OBJ.replace('1 0 0', '1 0 0 1 0.2 0'))).colors]).toEqual([
      0xffffffff, 0xff0033ff, 0xffffffff,
    ]);
    const siblings = [file('a b.mtl', 'newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n')];
    const mesh = await read('a.obj', `mtllib a b.mtl\nusemtl red\n${OBJ}usemtl blue\nf 1 2 3`, { siblings });
    expect([...mesh.triangles].map((vertex) => mesh.colors[vertex] & 0xffffff)).toEqual([
      0xff, 0xff, 0xff, 0xff0000, 0xff0000, 0xff0000,
    ]);
    expect(cornersOf(mesh)).toEqual([...TRIANGLE, ...TRIANGLE]);
    const points = meshVertices(mesh);
    expect(points.info).toMatchObject({ records: 3, hasColor: true, up: 'y' });
    for await (const { attributes } of points.batches()) expect([...attributes.subarray(0, 3)]).toEqual([65535, 0, 0]);
  });

  test('leaves out triangles that are not finite, and says so', async () => {
    const mesh = await read('a.obj', `v nan 0 0\n${OBJ}f 2 3 4\n`);
    expect([cornersOf(mesh), mesh.notices.length]).toEqual([TRIANGLE, 1]);
  });
});

test.each([
  ['text', ASCII_STL],
  ['text in capitals', ASCII_STL.toUpperCase().replaceAll('\n', '\r\n')],
  ['binary', binaryStl('')],
  ['binary that begins like text', binaryStl('solid part')],
  ['binary without a count', binaryStl('', 0)],
])('STL as %s', async (_, content) => {
  expect(cornersOf(await read('a.STL', content))).toEqual(TRIANGLE);
});

test('PLY gives faces and colours', async () => {
  const properties = ['double x', 'double y', 'double z', 'uchar red', 'uchar green', 'uchar blue'].map(
    (text) => `property ${text}\n`,
  );
  const header = `ply\nformat ascii 1.0\nelement vertex 3\n${properties.join('')}element face 1\nproperty list uchar int vertex_indices\nend_header\n`;
  const mesh = await read(
    'a.ply',
    `${header}${TRIANGLE.map((corner) => `${corner.join(' ')} 1 2 250\n`).join('')}3 0 1 2\n`,
  );
  expect([cornersOf(mesh), mesh.colors[0]]).toEqual([TRIANGLE, 0xfffa0201]);
});

describe('glTF', () => {
  test('applies nested transforms in float64, and keeps a mirrored face outwards', async () => {
    const { node, parent, glb } = scene();
    parent.setTranslation([512345.678, 0, 0]);
    node.setScale([-2, 1, 1]);
    expect(cornersOf(await read('a.glb', await glb()))).toEqual([
      [512345.678, 1, 0],
      [512343.678, 0, 0],
      [512345.678, 0, 0],
    ]);
  });

  test('reads instances, base colours and meshopt', async () => {
    const { document, accessor, primitive, node, glb } = scene();
    const instances = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
    node.setExtension(
      'EXT_mesh_gpu_instancing',
      instances.setAttribute('TRANSLATION', accessor('VEC3', Float32Array.of(0, 0, 0, 0, 0, 5))),
    );
    primitive.setMaterial(document.createMaterial().setBaseColorFactor([1, 0.5, 0, 1]));
    document.createExtension(EXTMeshoptCompression).setRequired(true);
    await MeshoptEncoder.ready;
    const mesh = await read('a.glb', await glb());
    expect(cornersOf(mesh)).toEqual([...TRIANGLE, ...TRIANGLE.map(([x, y]) => [x, y, 5])]);
    expect(mesh.colors[5]).toBe(0xff00bcff);
  });

  test.each([
    [5, [0, 1, 2, 1, 3, 2]],
    [6, [0, 1, 2, 0, 2, 3]],
    [0, []],
  ])('reads mode %i', async (mode, triangles) => {
    const { accessor, primitive, glb } = scene();
    primitive.setMode(mode).setAttribute('POSITION', accessor('VEC3', new Float32Array(12)));
    expect([...(await read('a.glb', await glb())).triangles]).toEqual(triangles);
  });

  test('places a skinned mesh by its joints', async () => {
    const { document, accessor, primitive, node, parent, glb } = scene();
    const joint = document.createNode().setTranslation([0, 0, 7]);
    parent.addChild(joint);
    node.setScale([100, 100, 100]).setSkin(document.createSkin().addJoint(joint));
    primitive.setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(12)));
    primitive.setAttribute('WEIGHTS_0', accessor('VEC4', new Float32Array(12).fill(0.25)));
    expect(cornersOf(await read('a.glb', await glb()))).toEqual(TRIANGLE.map(([x, y]) => [x, y, 7]));
  });

  test('finds buffers inline, among its siblings or in its folder, and nowhere else', async () => {
    const { json, resources } = await scene().json();
    const [bin] = Object.values(resources);
    const naming = (uri) =>
      JSON.stringify({ ...json, images: [{ uri: 'absent.png' }], buffers: [{ ...json.buffers[0], uri }] });
    const inline = `data:application/octet-stream;base64,${Buffer.from(bin).toString('base64')}`;
    expect(cornersOf(await read('a.gltf', naming(inline)))).toEqual(TRIANGLE);
    expect(cornersOf(await read('a.gltf', naming('a%20b.bin'), { siblings: [file('a b.bin', bin)] }))).toEqual(
      TRIANGLE,
    );

    const folder = await mkdtemp(join(tmpdir(), 'voxleaf-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    await mkdir(join(folder, 'model'));
    for (const path of ['outer.bin', 'model/inner.bin']) await writeFile(join(folder, path), bin);
    const fromDisk = async (uri) => {
      await writeFile(join(folder, 'model/a.gltf'), naming(uri));
      return readMesh(await openInput(join(folder, 'model/a.gltf')));
    };
    expect(cornersOf(await fromDisk('inner.bin'))).toEqual(TRIANGLE);
    for (const uri of [
      'absent.bin',
      '../outer.bin',
      '%2e%2e/outer.bin',
      join(folder, 'outer.bin'),
      `file://${folder}/outer.bin`,
    ]) {
      await expect(fromDisk(uri)).rejects.toThrow('a.gltf: needs the file');
    }
  });
});

const gltf = (parts) => JSON.stringify({ asset: { version: '2.0' }, ...parts });
test.each([
  ['a.obj', 'Dear reader', 'has no vertices'],
  ['a.obj', `${OBJ}f 1 2 4`, 'a face uses vertex 4, but there are 3 vertices'],
  ['a.obj', `${OBJ}f 0 1 2`, 'line 5 names a vertex that does not exist: "f 0 1 2"'],
  ['a.obj', `${OBJ}f${' 1 2 3'.repeat(11_000)}`, 'has a face of more than 32,768 corners'],
  ['a.obj', 'v 1 2', 'line 1 lacks a number'],
  ['a.obj', 'v 1 2 x', 'line 1 has a word where a number belongs'],
  ['a.stl', ASCII_STL.replace('endsolid a', ''), 'is cut short'],
  ['a.stl', ASCII_STL.replace('vertex 0 0 0\n', ''), 'line 6 ends a facet of 2 vertices'],
  ['a.stl', binaryStl('solid', 4e9), 'is cut short'],
  ['a.gltf', '{', 'is damaged'],
  [
    'a.gltf',
    gltf({ meshes: [{ primitives: Array(1000).fill({ attributes: {} }) }], nodes: Array(501).fill({ mesh: 0 }) }),
    'places 501,000 primitives',
  ],
  ['a.gltf', gltf({}), 'has no mesh'],
  ['a.gltf', gltf({ extensionsRequired: ['EXT_unheard_of'] }), 'needs the glTF extension'],
  ['a.gltf', gltf({ nodes: [{ children: [1] }, { children: [0] }] }), 'has nodes that do not form a tree'],
  ['a.gltf', gltf({ accessors: [{ count: 1e9, type: 'VEC3', componentType: 5126 }] }), 'is cut short'],
])('%s is refused by name (%#)', async (name, content, cause) => {
  await expect(read(name, content)).rejects.toThrow(`${name}: ${cause}`);
});

test('arrays are checked', () => {
  expect(() => meshFromArrays(TRIANGLE.flat(), [0, 1, 3])).toThrow('mesh: a face uses vertex 3');
  expect(() => meshFromArrays(TRIANGLE.flat(), [0, 1, 1.5])).toThrow('mesh: 1.5 is not a vertex number');
});

test('damaged files give a sound mesh or a named error', async () => {
  const random = seeded(7);
  const samples = [
    file('a.obj', `${OBJ}v 1 1 1 0 0 1\nf 1/1 2 4 3 -1\\\n 2\n`),
    file('a.stl', ASCII_STL),
    file('b.stl', binaryStl('')),
    file('a.glb', await scene().glb()),
  ];
  for (let round = 0; round < 1200; round++) {
    const { name, bytes } = samples[round % samples.length];
    const damaged = Uint8Array.from(bytes).subarray(0, random() < 0.2 ? random.int(1, bytes.length) : undefined);
    for (let edits = random.int(1, 3); edits > 0; edits--) {
      damaged[random.int(0, damaged.length - 1)] =
        random() < 0.5 ? random.int(0, 255) : '0199-e. \n\\/#'.charCodeAt(random.int(0, 11));
    }
    const result = await read(name, damaged).catch((error) => error);
    if (result instanceof InputError) expect(result.message).toMatch(new RegExp(`^${name}: .+$`));
    else expect(cornersOf(result).every((corner) => corner.length === 3 && corner.every(Number.isFinite))).toBe(true);
  }
});

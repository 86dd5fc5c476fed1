import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readProject, writeProject } from '../../src/engine/file/project-file';
import { CUBE_OBJ, exportedAfresh, plyOf, useEngine } from '../engine/support';
import { collect } from '../nvdb/support';
import { commandLine, left, put, sameBytes, scans, useFolder } from './support';

const engine = useEngine();
const { attempt, voxleaf, gridsOf } = commandLine(engine);
useFolder();

/** As people have saved it, so it never changes. Two points are padded, one's block is erased, and a voxel is added. */
const FORMAT_1_PROJECT = zipSync({
  'project.json': strToU8(`{"format":"voxleaf","version":1,
"sources":[{"kind":"file","id":"a","name":"Street","fileName":"street.xyz","size":13}],
"grids":[{"id":"g","name":"street","visible":true,"inputs":[{"source":"a"}],
"resolution":{"kind":"size","voxelSize":[1,1,1]},"origin":null,"mode":"auto","band":3,"radius":null,
"steps":[{"id":"1","op":"pad","enabled":true,"params":{"min":-1,"max":1}},
{"id":"2","op":"edit","enabled":true,"params":{"edit":{"kind":"erase","shape":"cube","radius":1.5,"path":[[20,0,0]]}}},
{"id":"3","op":"edit","enabled":true,"params":{"edit":{"kind":"add","shape":"cube","radius":0.5,"path":[[5,0,0]],"color":[255,0,0]}}}]}],
"up":null,"export":{"format":"nvdb","type":"index","preset":"none","encoding":"auto","magic":"compatible","checksum":"none","codec":"none","up":"keep","points":"surviving"}}`),
  'sources/0': strToU8('0 0 0\n20 0 0\n'),
});

describe('run', () => {
  const flags = 'a.ply b.ply --voxel-size 0.7 --op least-points:2 --op dual --checksum partial';

  test('gives the bytes of build, and of the page', async () => {
    scans();
    await voxleaf(`build ${flags} -o built.nvdb`);
    await voxleaf(`build ${flags} -o work.voxleaf`);
    put({ 'a.ply': 'no longer needed' });
    await voxleaf('run work.voxleaf -o run.nvdb');
    expect(sameBytes('built.nvdb', 'run.nvdb')).toBe(true);
    const { recipe, files } = await readProject('work.voxleaf');
    expect((await exportedAfresh(engine, recipe, files)).equals(readFileSync('run.nvdb'))).toBe(true);
    await voxleaf('run work.voxleaf --type mask -o mask.nvdb');
    expect(await gridsOf('mask.nvdb')).toMatchObject([{ type: 'Mask', checksum: 'partial' }]);
  });

  test('a project of format 1 still gives its voxels', async () => {
    put({ 'work.voxleaf': FORMAT_1_PROJECT });
    await voxleaf('run work.voxleaf -o run.nvdb');
    expect(await gridsOf('run.nvdb')).toMatchObject([
      { name: 'street', type: 'OnIndex', voxels: 28, indexBounds: { min: [-1, -1, -1], max: [5, 1, 1] } },
    ]);
  });

  test('takes along the materials that lie beside each mesh', async () => {
    for (const [folder, color] of Object.entries({ red: '1 0 0', blue: '0 0 1' })) {
      mkdirSync(folder);
      put({
        [`${folder}/a.obj`]: `mtllib a.mtl\nusemtl m\n${CUBE_OBJ}`,
        [`${folder}/a.mtl`]: `newmtl m\nKd ${color}\n`,
      });
    }
    await voxleaf('build red/a.obj blue/a.obj --batch --voxel-size 4 -o work.voxleaf');
    await voxleaf('run work.voxleaf -o out.ply');
    using cloud = await engine.loadPoints('out.ply');
    using voxels = await engine.voxelize(cloud, { voxelSize: 4 });
    using colored = await engine.addChannels(voxels, cloud, { names: ['color'] });
    // Each voxel has a point from each cube, so it is half red and half blue.
    expect(new Set(await engine.readChannel(colored, 'color'))).toEqual(new Set([0xff800080]));
  });

  test('takes along the buffer of a glTF, and parses no triangles to find such files', async () => {
    put({
      'a.gltf': JSON.stringify({ asset: { version: '2.0' }, buffers: [{ uri: 'a%20b.bin', byteLength: 4 }] }),
      'a b.bin': 'four',
      'b.obj': 'v is not a vertex\nMTLLIB b.mtl\nmtllib ../c.mtl\nmtllib absent.mtl\n',
      'b.mtl': 'newmtl m\n',
    });
    await voxleaf('build a.gltf b.obj -o work.voxleaf');
    const { recipe } = await readProject('work.voxleaf');
    expect(recipe.sources.map(({ fileName }) => fileName)).toEqual(['a.gltf', 'a b.bin', 'b.obj', 'b.mtl']);
  });

  test('finds the sources that a project refers to, and only the right ones', async () => {
    scans();
    await voxleaf(`build ${flags} -o built.nvdb`);
    await voxleaf(`build ${flags} -o work.voxleaf`);
    const { recipe, files } = await readProject('work.voxleaf');
    put({ 'work.voxleaf': await collect((await writeProject(recipe, files, { embedLimit: 0 })).stream) });
    mkdirSync('moved');
    renameSync('b.ply', 'moved/b.ply');
    expect((await attempt('run work.voxleaf -o run.nvdb')).stderr).toContain('work.voxleaf: needs b.ply');
    put({ 'b.ply': plyOf(left) });
    expect((await attempt('run work.voxleaf -o run.nvdb')).stderr).toContain("and the project's b.ply had");
    await voxleaf('run work.voxleaf --source moved/b.ply -o run.nvdb');
    expect(sameBytes('built.nvdb', 'run.nvdb')).toBe(true);
  });
});

import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../src/cli/output';
import { readProject, writeProject } from '../../src/project/file/project-file';
import { collect } from '../nvdb/support';
import { blob, cellsOf, CUBE_OBJ, exportedAfresh, plyOf, useEngine } from '../project/support';
import { dirtyAllocator } from '../support/dirty-allocator';
import { commandLine, put, sameBytes, useFolder } from './support';

let onAllocate;
const engine = useEngine({
  allocator(device) {
    const pool = dirtyAllocator(device);
    return { ...pool, allocate: (size) => (onAllocate?.(), pool.allocate(size)) };
  },
});
const { attempt, voxleaf, gridsOf } = commandLine(engine);
const [left, right] = [blob(), blob(800, [8, 0, 0], 2)];
const scans = () => put({ 'a.ply': plyOf(left), 'b.ply': plyOf(right), 'none.ply': plyOf([]) });
useFolder();

describe('build', () => {
  test('joins files, and a folder gives the same bytes', async () => {
    mkdirSync('in/deeper', { recursive: true });
    put({ 'in/a.ply': plyOf(left), 'in/deeper/b.PLY': plyOf(right), 'in/notes.md': '#', 'in/._a.ply': '?' });
    const flags = '--voxel-size 0.5,1,2 --origin -1,0,0 --type points --encoding id';
    await voxleaf(`build in/a.ply in/deeper/b.PLY ${flags} -o files.nvdb`);
    for (let round = 0; round < 2; round++) {
      const { stderr } = await voxleaf(`build in ${flags} -o in/folder.nvdb`);
      expect(stderr).toBe('voxleaf: in: Left out 1 of 3 files, in other formats.\n');
      expect(sameBytes('files.nvdb', 'in/folder.nvdb')).toBe(true);
    }
    expect(await gridsOf('files.nvdb')).toMatchObject([
      { name: 'grid', points: 2300, voxelSize: [0.5, 1, 2], origin: [-1, 0, 0] },
    ]);
  });

  test('a batch takes steps on some members, and splits into the single builds', async () => {
    scans();
    const flags = '--voxel-size 1 --checksum full';
    await voxleaf(
      `build a.ply none.ply b.ply --batch --op 0-1@dual --op pad:0,1 --op 2@erode:6 ${flags} -o batch.nvdb`,
    );
    await voxleaf('validate batch.nvdb');
    await voxleaf(`build a.ply --name a --op dual --op pad:0,1 ${flags} -o a.nvdb`);
    await voxleaf(`build none.ply --name none --op dual ${flags} -o none.nvdb`);
    await voxleaf(`build b.ply --name b --op pad:0,1 --op erode:6 ${flags} -o b.nvdb`);
    await voxleaf('merge a.nvdb none.nvdb b.nvdb -o merged.nvdb');
    expect(sameBytes('batch.nvdb', 'merged.nvdb')).toBe(true);
    await voxleaf('split batch.nvdb -o parts');
    expect(readdirSync('parts')).toEqual(['0-a.nvdb', '1-none.nvdb', '2-b.nvdb']);
    expect(sameBytes('parts/2-b.nvdb', 'b.nvdb')).toBe(true);
    await voxleaf('build batch.nvdb --grid b --checksum full -o again.nvdb');
    expect(sameBytes('again.nvdb', 'b.nvdb')).toBe(true);
  });

  test('grids that do not line up are refused, or resampled to a size that is asked for', async () => {
    put({ 'a.ply': plyOf([[0, 0, 0]]) });
    await voxleaf('build a.ply --voxel-size 1 -o fine.nvdb');
    await voxleaf('build a.ply --voxel-size 3 -o coarse.nvdb');
    expect((await attempt('build fine.nvdb coarse.nvdb -o out.nvdb')).stderr).toContain('do not line up');
    expect((await voxleaf('build fine.nvdb coarse.nvdb --voxel-size 1 -o out.nvdb')).stderr).toContain('was resampled');
    expect((await gridsOf('out.nvdb'))[0].voxels).toBe(27);
  });

  test('an origin that is given is kept for grids from files, however far they reach', async () => {
    put({ 'near.ply': plyOf([[0, 0, 0]]), 'far.ply': plyOf([[5e6, 0, 0]]) });
    const flags = '--voxel-size 1 --origin=0,0,0';
    for (const name of ['near', 'far']) await voxleaf(`build ${name}.ply ${flags} -o ${name}.nvdb`);
    await voxleaf(`build near.nvdb far.nvdb ${flags} -o joined.nvdb`);
    await voxleaf(`build near.ply far.ply ${flags} -o whole.nvdb`);
    expect(sameBytes('joined.nvdb', 'whole.nvdb')).toBe(true);
  });

  test('a cloud past the memory budget is streamed, to the same bytes', async () => {
    put({ 'a.ply': plyOf(blob(100_000)) });
    await voxleaf('build a.ply --voxel-size 0.25 -o resident.nvdb');
    const { stderr } = await voxleaf('build a.ply --voxel-size 0.25 --memory-budget 4M -o streamed.nvdb');
    expect(stderr).toContain("100,000 points do not fit the GPU's memory");
    expect(sameBytes('resident.nvdb', 'streamed.nvdb')).toBe(true);
  });

  test('a grid of 64 to 66 MiB is padded wherever it comes first, after split and merge too', async () => {
    // Each point has an upper node to itself.
    put({ 'a.ply': plyOf([[0, 0, 0]]), 'b.ply': plyOf(Array.from({ length: 222 }, (_, at) => [4096 * at, 0, 0])) });
    const mebibytes = async (file) => (await gridsOf(file)).map(({ bytes }) => Math.floor(bytes / 2 ** 20));
    await voxleaf('build a.ply b.ply --batch --voxel-size 1 --checksum partial -o batch.nvdb');
    expect(await mebibytes('batch.nvdb')).toEqual([0, 64]);
    await voxleaf('split batch.nvdb -o padded');
    expect(await mebibytes('padded/1-b.nvdb')).toEqual([66]);
    await voxleaf('split batch.nvdb --magic current -o parts');
    expect(await mebibytes('parts/1-b.nvdb')).toEqual([64]);
    await voxleaf('merge parts/1-b.nvdb parts/0-a.nvdb -o merged.nvdb');
    expect(await mebibytes('merged.nvdb')).toEqual([66, 0]);
    await voxleaf('validate merged.nvdb');
  });

  test.each(['', 'n'.repeat(255), 'n'.repeat(256), '点群 ñ'.repeat(60)])('name %# comes back whole', async (name) => {
    put({ 'a.ply': plyOf([[0, 0, 0]]) });
    await voxleaf(['build', 'a.ply', '--voxel-size', '1', '--name', name, '-o', 'out.nvdb']);
    await voxleaf('build out.nvdb --op dual -o again.nvdb');
    await voxleaf('split again.nvdb -o parts');
    const part = `parts/${readdirSync('parts')[0]}`;
    await voxleaf(['validate', part]);
    expect((await gridsOf(part))[0].name).toBe(name);
  });

  test.each(['las', 'ply'])('a .%s holds the points that survive, or one a voxel', async (extension) => {
    scans();
    const kept = left.filter((row) => row[6] === 2);
    const count = async (flags) => {
      await voxleaf(`build a.ply --voxel-size 2 --op keep-classes:2 ${flags} -o out.${extension}`);
      using cloud = await engine.loadPoints(`out.${extension}`);
      return cloud.pointCount;
    };
    expect([await count(''), await count('--points centres')]).toEqual([kept.length, cellsOf(kept, 2).length]);
  });

  test('a class filter says when points have no classes, and when it leaves none', async () => {
    put({ 'a.ply': plyOf(left), 'plain.xyz': '50 0 0\n' });
    const filtered = (inputs) => attempt(`build ${inputs} --voxel-size 1 --op keep-classes:9 -o out.nvdb`);
    expect(await filtered('plain.xyz')).toMatchObject({ status: 1, stderr: expect.stringContaining('no classes') });
    expect((await filtered('a.ply')).stderr).toBe('voxleaf: grid: The steps left no voxels.\n');
    expect(await filtered('a.ply plain.xyz')).toMatchObject({
      stdout: expect.stringContaining('1 voxel '),
      stderr: 'voxleaf: grid: plain.xyz has no classes, so all its points were kept.\n',
    });
  });

  test('says what it made, what it skipped and what an encoding loses', async () => {
    put({
      'a.ply': plyOf([
        [0, 0, 0],
        [0.1, 0, 0],
        [Infinity, 0, 0],
      ]),
    });
    expect(await voxleaf('build a.ply --voxel-size 1 --type points --encoding voxel8 -o out.nvdb')).toEqual({
      status: 0,
      stdout: 'grid: 1 voxel in 1 leaf, voxel size 1\nWrote out.nvdb, 300 KiB\n',
      stderr: expect.stringMatching(
        /^voxleaf: a\.ply: Skipped 1 .*\nvoxleaf: grid: The voxel8 encoding moves a point by up to 0\.00\d+ /,
      ),
    });
  });
});

test('inspect describes points, meshes and .vdb files', async () => {
  const rows = [
    [0, 0, 0.3, 1, 1, 1, 2],
    [4, -1, 0, 1, 1, 1, 6],
    [1, 1, 1, 1, 1, 1, 2],
    [NaN, 0, 0, 1, 1, 1, 9],
  ];
  put({ 'a.ply': plyOf(rows), 'cube.obj': CUBE_OBJ });
  const report = async (file) => JSON.parse((await voxleaf(`inspect ${file} --json`)).stdout);
  expect(await report('a.ply')).toMatchObject({
    points: 3,
    skipped: 1,
    hasColor: true,
    bounds: { min: [0, -1, 0], max: [4, 1, 1] },
  });
  expect(await report('cube.obj')).toMatchObject({ points: 8, triangles: 12, bounds: { max: [9.25, 9.25, 9.25] } });
  await voxleaf('build a.ply --voxel-size 1 --type density -o a.vdb');
  expect(await gridsOf('a.vdb')).toMatchObject([{ class: 'fog', voxels: 3, voxelSize: [1, 1, 1] }]);
  expect((await voxleaf('inspect a.ply a.vdb')).stdout).toMatch(
    /^a.ply: .* classes +2 \(2\), 6 \(1\)\n\na.vdb: 1 grid/s,
  );
});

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

describe('failures are one line, and change no file', () => {
  test.each([
    ['', 2, 'A command is needed'],
    ['biuld', 2, 'Did you mean build?'],
    ['build a.ply', 2, '--output'],
    ['build a.ply --size 1 -o old.nvdb', 2, 'See voxleaf build --help'],
    ['build a.ply --voxel-size 1 1 2 -o old.nvdb', 2, 'with commas and no spaces'],
    ['build a.ply -o out.txt', 2, 'must end in .nvdb, .vdb'],
    ['build a.ply --voxel-size 0 -o old.nvdb', 2, 'voxel size must be one positive number'],
    ['build a.ply --voxel-size -1 -o old.nvdb', 2, 'voxel size must be'],
    ['build a.ply --voxel-size NaN -o old.nvdb', 2, 'voxel size must be'],
    ['build a.ply --voxel-size 0,5 -o old.nvdb', 2, 'voxel size must be'],
    ['build a.ply --voxel-size 1 --points-per-voxel 2 -o old.nvdb', 2, 'cannot be used with'],
    ['build a.ply --op pad:1,2 -o old.nvdb', 2, 'pad: min must be'],
    ['build a.ply --op 1@dual -o old.nvdb', 2, 'there is one grid'],
    ['build a.ply --op union:a.ply -o old.nvdb', 2, 'needs --voxel-size'],
    ['build a.ply --encoding id -o old.nvdb', 2, '--encoding needs --type points'],
    ['build a.ply --codec zip -o out.las', 2, '--codec applies to .nvdb and .vdb'],
    ['build a.ply --type points --op dual -o old.nvdb', 1, 'changes the lattice'],
    ['build a.ply --origin=1e12,0,0 --voxel-size 1 -o old.nvdb', 1, /32|range/],
    ['build missing.ply -o old.nvdb', 1, 'missing.ply: cannot be read: no such file'],
    ['build cut.ply -o old.nvdb', 1, 'cut.ply: '],
    ['build a.ply -o a.ply', 1, 'a.ply: is also an input'],
    ['build a.ply -o nowhere/out.nvdb', 1, 'nowhere/out.nvdb: cannot be written'],
    ['build a.ply --grid density -o old.nvdb', 1, 'No .nvdb or .vdb input has the grid "density"'],
    ['build a.ply --band 2 -o old.nvdb', 2, '--band needs a distance field'],
    ['build a.ply --as nearest --radius 2 -o old.nvdb', 2, '--radius needs --as spheres'],
    ['build a.ply --as solid -o old.nvdb', 1, 'a.ply: has no faces'],
    ['build a.ply --op clip:1,1,1,0,0,0 -o old.nvdb', 1, 'A box cannot run from 1,1,1 to 0,0,0'],
    ['merge old.nvdb -o ./old.nvdb', 1, 'is also an input'],
    ['validate a.ply', 1, 'a.ply: is not a .nvdb file'],
    ['inspect cut.ply', 1, 'cut.ply: '],
    ['validate old.nvdb', 1, 'old.nvdb: '],
    ['split old.nvdb -o parts', 1, 'old.nvdb: '],
    ['run a.ply -o old.nvdb', 1, 'a.ply: is not a Voxleaf project'],
  ])('%s', async (words, status, cause) => {
    put({ 'a.ply': plyOf(left), 'cut.ply': plyOf(left).subarray(0, 900), 'old.nvdb': 'old' });
    const result = await attempt(words);
    expect(result).toEqual({ status, stdout: '', stderr: expect.stringMatching(/^voxleaf: .*\n$/) });
    expect(result.stderr).toMatch(cause);
    expect(readdirSync('.')).toEqual(['a.ply', 'cut.ply', 'old.nvdb']);
    expect(readFileSync('old.nvdb', 'utf8')).toBe('old');
  });

  test('a project or a grid is not taken for points', async () => {
    scans();
    for (const output of ['a.voxleaf', 'a.nvdb']) await voxleaf(`build a.ply --voxel-size 1 -o ${output}`);
    expect((await attempt('build a.voxleaf -o out.nvdb')).stderr).toContain('Export it with "voxleaf run"');
    expect((await attempt('build a.nvdb --as solid -o out.nvdb')).stderr).toContain('the input is already a grid');
  });

  test('a mesh at a size that would need terabytes is refused before any of it is built', async () => {
    put({ 'cube.obj': CUBE_OBJ });
    const { stderr } = await attempt('build cube.obj --voxel-size 1e-5 -o out.nvdb');
    expect(stderr).toMatch(/about 6.6 TiB, and this GPU allows 128 MiB. A voxel size of 0.005 should fit.\n$/);
  });

  test('validate goes on past a bad file', async () => {
    put({ 'a.ply': plyOf(left), 'bad.nvdb': 'bad' });
    await voxleaf('build a.ply --voxel-size 1 -o good.nvdb');
    expect(await attempt('validate bad.nvdb good.nvdb absent.nvdb')).toEqual({
      status: 1,
      stdout: expect.stringMatching(/^good.nvdb, grid 0, "grid"\n {2}ok /),
      stderr: expect.stringMatching(/^voxleaf: bad.nvdb: .*\nvoxleaf: absent.nvdb: .*\n$/),
    });
  });

  test('validate finds one changed bit', async () => {
    scans();
    await voxleaf('build a.ply --voxel-size 1 --checksum full -o out.nvdb');
    const bytes = readFileSync('out.nvdb');
    bytes[bytes.length - 1] ^= 1;
    put({ 'out.nvdb': bytes });
    const { status, stdout, stderr } = await attempt('validate out.nvdb');
    expect([status, stdout, stderr]).toEqual([
      1,
      expect.stringContaining('FAILED checksum'),
      expect.stringMatching(/^.*not valid.*\n$/),
    ]);
  });

  test('a command that is cancelled while it loads, builds or writes frees everything', async () => {
    scans();
    const command = 'build a.ply b.ply --voxel-size 1 --op least-points:2 --op dual --checksum full -o out.nvdb';
    let total = 0;
    onAllocate = () => total++;
    await voxleaf(command);
    put({ 'out.nvdb': 'old' });
    for (const share of [0, 0.03, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 1]) {
      const controller = new AbortController();
      let left = Math.floor(share * (total - 1));
      onAllocate = () => left-- === 0 && controller.abort(new Error('Cancelled.'));
      const { stderr } = await attempt(command, { signal: controller.signal });
      await engine.gpu.idle();
      expect([stderr, engine.memory.liveBytes], `at ${share}`).toEqual(['voxleaf: Cancelled.\n', 0]);
      expect([readdirSync('.').length, readFileSync('out.nvdb', 'utf8')]).toEqual([4, 'old']);
    }
  });

  test.skipIf(!existsSync('/dev/full'))('a full disk is named', async () => {
    scans();
    symlinkSync('/dev/full', 'out.nvdb');
    expect(await attempt('build a.ply --voxel-size 1 -o out.nvdb')).toMatchObject({
      status: 1,
      stderr: 'voxleaf: out.nvdb: cannot be written: no space left on device\n',
    });
  });

  test('when one of several files fails, none is replaced', async () => {
    put({ first: 'old' });
    const failing = () => new ReadableStream({ pull: (controller) => controller.error(new Error('lost')) });
    const files = [
      { path: 'first', stream: () => new Blob(['new']).stream() },
      { path: 'second', stream: failing },
    ];
    await expect(writeFiles(files)).rejects.toThrow('lost');
    expect([readdirSync('.'), readFileSync('first', 'utf8')]).toEqual([['first'], 'old']);
  });
});

test('a replaced file keeps its permissions and the links to it', async () => {
  scans();
  put({ 'real.nvdb': 'old' });
  chmodSync('real.nvdb', 0o600);
  symlinkSync('real.nvdb', 'link.nvdb');
  await voxleaf('build a.ply --voxel-size 1 -o link.nvdb');
  await voxleaf('validate real.nvdb');
  expect([lstatSync('link.nvdb').isSymbolicLink(), statSync('real.nvdb').mode & 0o777]).toEqual([true, 0o600]);
});

test('names stay text in the terminal and in paths', async () => {
  scans();
  const name = '../é\x1b[2J\u009b\u202e\n$(x)';
  const built = await voxleaf(['build', 'a.ply', '--voxel-size', '1', '--name', name, '-o', 'out.nvdb']);
  const others = ['inspect out.nvdb', 'inspect out.nvdb --json', 'validate out.nvdb', 'split out.nvdb -o parts'];
  for (const { stdout } of [built, ...(await Promise.all(others.map(voxleaf)))]) {
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{C}/u);
  }
  expect((await gridsOf('out.nvdb'))[0].name).toBe(name);
  expect(readdirSync('parts')).toEqual(['0-é_2J_x.nvdb']);
});

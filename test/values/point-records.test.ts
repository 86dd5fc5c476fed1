import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openInput } from '../../src/engine/open';
import { exportGrids } from '../../src/engine/export/formats';
import { DEFAULT_EXPORT } from '../../src/engine/export/settings';
import { loadPoints } from '../../src/ops/points/load';
import { commandLine, put, ROOT, useFolder } from '../cli/support';
import { useEngine } from '../engine/support';
import { collect } from '../nvdb/support';
import { hasPeers, peer } from '../support/peers';
import { seeded } from '../support/random';
import { groupsOf, lasWith, plyWith, rowsIn, XYZ } from './point-support';

const engine = useEngine();
const { voxleaf } = commandLine(engine);
useFolder();

const written = (name) => rowsIn(readFileSync(name));
const line = (count, step = 1) => Array.from({ length: count }, (_, at) => ({ x: at * step, y: 0, z: 0 }));
const column = (rows, name) => rows.map((row) => row[name]);
const edit = (value) => ['--op', `edit:${JSON.stringify(value)}`];
const build = (words, ...more) => voxleaf([...`build ${words}`.split(' '), ...more.flat()]);
const frameAt = (size) => ({ voxelSize: [size, size, size], origin: [0, 0, 0] });
const boxOf = (from, to, frame) => [
  { mode: 'add', region: { shape: 'box', min: [from, -9, -9], max: [to, 9, 9] }, frame },
];

describe('own records', () => {
  test('LAS keeps its records, its format and what else it holds, and a withheld point makes no voxel', async () => {
    const source = lasWith([...line(4), { z: 900, withheld: true }], [5, 6, 7]);
    put({ 'a.las': source });
    const { stdout } = await build('a.las --voxel-size 1 -o o.las');
    expect(stdout).toMatch(/4 voxels.*The file has 5 points/s);
    const bytes = readFileSync('o.las');
    expect([bytes.subarray(94, 111), bytes.subarray(131, 179), bytes.subarray(227)]).toEqual([
      source.subarray(94, 111),
      source.subarray(131, 179),
      source.subarray(227),
    ]);
    expect([bytes.readUInt32LE(111), bytes.readUInt32LE(115), bytes.readDoubleLE(211)]).toEqual([3, 2, 900]);

    await build('a.las --voxel-size 1 --op clip:1,-1,-1,2,1,1 -o o.laz');
    expect(await written('o.laz')).toEqual((await rowsIn(source)).slice(1, 3));
  });

  test('PLY keeps its properties, and every field goes through LAS and back', async () => {
    const properties = {
      label: 'int',
      x: 'float',
      y: 'float',
      z: 'float',
      nx: 'float',
      red: 'uchar',
      green: 'uchar',
      blue: 'uchar',
      gps_time: 'double',
    };
    const rows = line(3).map((row, at) => ({
      ...row,
      label: at - 1,
      nx: at / 4,
      red: at,
      green: 9,
      blue: 255,
      gps_time: 3e8 + at / 8,
    }));
    put({ 'a.ply': plyWith(properties, rows) });
    await build('a.ply -o o.ply');
    expect(readFileSync('o.ply', 'latin1').replace(/comment.*\n/, '')).toBe(readFileSync('a.ply', 'latin1'));
    expect((await build('a.ply -o o.las')).stderr).toContain('in the extra bytes "source_classification"');
    await build('o.las -o back.ply');
    expect(await written('back.ply')).toMatchObject(
      rows.map(({ label, ...row }) => ({ ...row, source_classification: label })),
    );
  });

  test('each source keeps its own intensities, and the points of a united file are included', async () => {
    put({ 'a.las': lasWith(line(4)), 'b.csv': 'x,y,z,reflectance\n7,0,0,0.25\n8,0,0,1\n' });
    for (const words of ['a.las b.csv', 'a.las --op union:b.csv']) {
      await build(`${words} --voxel-size 1 -o o.las`);
      const rows = await written('o.las');
      expect(column(rows, 'intensity')).toEqual([100, 101, 102, 103, 16384, 65535]);
      expect(rows.slice(0, 4)).toMatchObject(
        (await written('a.las')).map(({ scan_angle, ...row }) => ({
          ...row,
          scan_angle: expect.closeTo(scan_angle, 2),
        })),
      );
    }
  });

  test('tiles with other offsets join without moving a point', async () => {
    put({ 'a.las': lasWith(line(2, 0.01)), 'b.las': lasWith([{ x: 1000.07 }], [1000, 0, 0]) });
    await build('a.las b.las -o o.las');
    expect(await written('o.las')).toEqual([...(await written('a.las')), ...(await written('b.las'))]);
  });

  test.each([
    '--voxel-size 5 --op resample:7',
    '--voxel-size 1 --as spheres --radius 5',
    '--voxel-size 5 --op resample:7 --op remove-islands:1',
  ])('%s drops no point', async (words) => {
    put({ 'a.las': lasWith(line(40, 4.3)) });
    await build(`a.las ${words} -o o.ply`);
    expect(await written('o.ply')).toHaveLength(40);
  });

  const corpus = join(ROOT, '../shared/corpus');
  test.runIf(hasPeers && existsSync(corpus))(
    'every LAS and LAZ of the corpus comes back as laspy reads it',
    async () => {
      const names = readdirSync(corpus).filter((name) => /\.la[sz]$/.test(name));
      for (const name of names) await build(`${join(corpus, name)} --voxel-size 50 -o ${name}.las`);
      const script = `import laspy
def facts(path):
    las = laspy.read(path)
    h = las.header
    own = lambda records: [(r.user_id, r.record_id) for r in records or [] if r.user_id not in ('copc', 'laszip encoded')]
    return las.points.array.tobytes(), str(h.version), h.point_format.id, list(h.scales), list(h.offsets), own(h.vlrs), own(h.evlrs), list(las.point_format.dimension_names)
print(json.dumps([name for name in sys.argv[2:] if facts(sys.argv[1] + '/' + name) != facts(name + '.las')]))`;
      expect(peer(script, corpus, ...names)).toEqual([]);
    },
  );
});

describe('edits and placement', () => {
  test('the same points survive at every voxel size', async () => {
    const random = seeded(5);
    const rows = Array.from({ length: 2000 }, () => ({ x: random() * 60, y: random() * 60, z: random() * 3 }));
    put({ 'a.ply': plyWith(XYZ, rows) });
    const frame = frameAt(4);
    const viewProjection = [1 / 64, 0, 0, 0, 0, 1 / 64, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    const lasso = {
      shape: 'polygon',
      viewProjection,
      points: [
        [0, 0],
        [0.79, 0],
        [0, 0.79],
      ].map(([u, v]) => [u - 0.01, v - 0.01]),
    };
    const edits = [
      edit({ kind: 'delete', selection: [{ mode: 'add', region: lasso, frame }] }),
      edit({ kind: 'crop', min: [7, 7, -9], max: [45, 53, 9], frame }),
    ];
    const centre = (value) => Math.floor(value / 4 + 0.5) * 4;
    const isKept = ({ x, y }) =>
      centre(x) + centre(y) > 49 && centre(x) >= 7 && centre(x) <= 45 && centre(y) >= 7 && centre(y) <= 53;
    const expected = (await rowsIn(readFileSync('a.ply'))).filter(isKept);
    for (const size of [4, 10, 1.5]) {
      await build(`a.ply --voxel-size ${size} -o o.ply`, ...edits);
      expect(await written('o.ply')).toEqual(expected);
    }
  });

  test('a connected selection takes what was connected when it was made', async () => {
    put({ 'a.las': lasWith([0, 2, 4, 9, 10].map((x) => ({ x }))) });
    const selection = [{ mode: 'add', region: { shape: 'connected', seed: [0, 0, 0] }, frame: frameAt(1) }];
    for (const size of [1, 0.25, 6]) {
      await build(`a.las --voxel-size ${size} --op dilate:6 -o o.las`, edit({ kind: 'delete', selection }));
      expect(column(await written('o.las'), 'x')).toEqual([9, 10]);
    }
  });

  test.each(['las', 'ply'])('paint, moves and placement reach the points of a .%s', async (format) => {
    const rows = line(5, 1.1);
    put({
      'a.las': lasWith(rows),
      'a.ply': plyWith(
        { x: 'float', y: 'float', z: 'float', echo: 'ushort' },
        rows.map((row, echo) => ({ ...row, echo })),
      ),
    });
    const frame = frameAt(1);
    await build(
      `a.${format} --voxel-size 3 -o o.${format}`,
      edit({ kind: 'move', selection: boxOf(0, 1, frame), offset: [20.2, 0, 0] }),
      edit({ kind: 'fill', selection: boxOf(4, 20, frame), color: [200, 100, 50] }),
      ['--op', 'rotate:z,90', '--op', 'translate:100,0,0'],
      edit({ kind: 'erase', shape: 'cube', radius: 0.5, path: [[100, 3, 0]], frame }),
    );
    const scale = format === 'las' ? 257 : 1;
    const point = (echo, y, green) => ({ echo, x: 100, y: expect.closeTo(y, 5), green: green * scale });
    expect(await written(`o.${format}`)).toMatchObject([
      point(0, 20, 100),
      point(1, 21.1, 200),
      point(2, 2.2, 200),
      point(4, 4.4, 100),
    ]);
  });

  test.each(['las', 'ply'])('normals turn with their points in a .%s', async (format) => {
    put({
      'a.ply': plyWith({ ...XYZ, nx: 'float', ny: 'float', nz: 'float' }, [
        { x: 1, nx: 1 },
        { x: 2, nz: 1 },
      ]),
    });
    await build(`a.ply --op rotate:z,90 --op scale:2 -o o.${format}`);
    expect(await written(`o.${format}`)).toMatchObject([
      { x: 0, y: 2, nx: 0, ny: 1, nz: 0 },
      { x: 0, y: 4, nx: 0, ny: 0, nz: 1 },
    ]);
  });

  test('the library applies the edits that it is given, and writes a caller’s attributes', async () => {
    using plain = await engine.loadPoints({ name: 'a.las', bytes: lasWith(line(3)) });
    using cloud = await engine.addAttributes(plain, { score: Float32Array.of(0.5, 1.5, 2.5) });
    using whole = await engine.voxelize(cloud, { voxelSize: 1 });
    const edits = [
      { kind: 'move', selection: boxOf(2, 2), offset: [5, 0, 0] },
      { kind: 'delete', selection: boxOf(0, 0) },
    ];
    using grid = await engine.edit(whole, edits);
    const bytes = await collect(engine.writeLas({ grid, cloud, edits }));
    expect(await rowsIn(bytes)).toMatchObject([
      { x: 1, echo: 1, score: 1.5 },
      { x: 7, echo: 2, score: 2.5 },
    ]);
    expect(bytes.includes('flight 12')).toBe(true);
  });
});

test('thinning keeps the point nearest to each voxel’s mean, or the mean', async () => {
  const random = seeded(9);
  const cents = (most) => random.int(0, most) / 100;
  put({
    'a.las': lasWith(
      Array.from({ length: 900 }, () => ({ x: 5e5 + cents(800), y: cents(500), z: cents(150) })),
      [5e5, 0, 0],
    ),
  });
  const rows = await written('a.las');
  const sizes = [2, 2, 0.5];
  const axes = ['x', 'y', 'z'];
  const groups = [
    ...groupsOf(rows, (row) => axes.map((axis, at) => Math.floor(row[axis] * (1 / sizes[at]) + 0.5)).join()).values(),
  ];
  const meanOf = (group) => axes.map((axis) => group.reduce((sum, row) => sum + row[axis], 0) / group.length);
  const distance = (row, to) => Math.hypot(...axes.map((axis, at) => row[axis] - to[at]));

  await build(`a.las --voxel-size ${sizes} --points nearest -o o.las`);
  const nearest = await written('o.las');
  expect(nearest).toEqual(nearest.map(({ echo }) => rows[echo]));
  const excess = groups.map((group) => {
    const distances = group.map((row) => distance(row, meanOf(group)));
    return distances
      .filter((_, at) => nearest.some(({ echo }) => echo === group[at].echo))
      .map((found) => found - Math.min(...distances));
  });
  expect(excess).toEqual(groups.map(() => [expect.closeTo(0, 6)]));

  await build(`a.las --voxel-size ${sizes} --op dilate:6 --points mean -o o.ply`);
  const means = await written('o.ply');
  expect(means).toHaveLength(groups.length);
  const counts = groups.map((group) => means.find((row) => distance(row, meanOf(group)) < 2e-6)?.count);
  expect(counts).toEqual(groups.map(({ length }) => length));
});

test.each(['surviving', 'nearest'])('%s points are the same bytes from many chunks, and streamed', async (which) => {
  const rows = line(300, 0.07).map((row, at) => ({ ...row, withheld: at % 50 === 7 }));
  const { points: source } = await openInput({ name: 'a.las', bytes: lasWith(rows) });
  using whole = await loadPoints(engine.gpu, source);
  using chunked = await loadPoints(engine.gpu, source, { chunkRecords: 64 });
  using all = await engine.voxelize(whole, { voxelSize: 1 });
  using grid = await engine.clip(all, { min: [6, -1, -1], max: [12, 1, 1] });
  for (const format of ['las', 'ply']) {
    const files = [];
    for (const cloud of [whole, chunked, undefined]) {
      const trails = [{ points: { sources: [source], cloud, sharding: {} }, actions: [{ kind: 'sift', after: grid }] }];
      using file = await exportGrids(engine.gpu, [{ name: 'a', grid, trails }], {
        ...DEFAULT_EXPORT,
        format,
        points: which,
      });
      files.push(await collect(file.stream()), await collect(file.stream()));
    }
    expect(await rowsIn(files[0])).toHaveLength(which === 'nearest' ? 7 : 100);
    expect(files.filter((bytes) => !bytes.equals(files[0]))).toEqual([]);
  }
});

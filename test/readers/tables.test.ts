import { describe, expect, test } from 'vitest';
import { openInput } from '../../src/engine/open';
import { collect, expectRefusal, file, pack, read, widened } from './support';
import { lines, npy } from './write';

const SURVEY = Array.from({ length: 6 }, (_, i) => [500000.125 + 1.5 * i, 4000000.5 + 2.25 * i, 10.25 + i]);
const csv = (row, header = '') => header + lines(SURVEY.map(row), ',');
const open = async (text, options?, name = 'a.csv') => (await openInput(file(name, text), options)).points;

async function column(source, name) {
  const { batches } = await collect(source, { columns: [name] });
  return batches.flatMap(({ columns: [{ values, labels }] }) => [...values].map((value) => labels?.[value] ?? value));
}

test.each([
  ['a letter beside the word', csv((p, i) => [i, ...p], 'N,Easting,Northing,Elevation\n'), /"Northing".*not from "N"/],
  ['a height above ground', csv(([x, y, z]) => [x, y, 1.8, z], 'east,north,height,elevation\n'), /not from "height"/],
  ['numbers with a gap', csv((p, i) => [i + (i > 2), ...p]), /columns 2 to 4/],
  ['a time first', csv((p, i) => [1.7e9 + i / 10, ...p]), /columns 2 to 4/],
  ['a number first, under unknown names', csv((p, i) => [9 - i, ...p], 'Pt No,a,b,c\n'), /columns 2 to 4/],
  ["pandas' column numbers", csv((p) => p, '0,1,2\n'), /columns 1 to 3/],
  ['names that start as comments do', csv((p, i) => [i % 2 ? `P${i}` : `#${i}`, ...p], 'id,x,y,z\n# 1,note\n')],
  ['such names and no header', csv((p, i) => [`#${i}`, ...p]), /columns 2 to 4/],
  ['such names among numbers', csv((p, i) => [i % 2 ? i : `#${i}`, ...p], 'id,x,y,z\n')],
  ['a point that is commented out', csv((p) => [...p, 1], 'x,y,z,w\n#1,2,3,4\n') + '#5,6,7,8\n'],
  ['totals', csv((p, i) => [`p${i}`, ...p], 'name,x,y,z\n') + 'Total,1,2,3\n,,,\n', /"Total,1,2,3" sums up/],
  ['totals in any language', csv((p, i) => [i, ...p], 'n,x,y,z\n') + 'Yhteensä,3000023.25,24000036.75,76.5', /sums up/],
  [
    "COLMAP's text",
    `# 3D point list\n#   POINT3D_ID, X, Y, Z, R, G, B, ERROR, TRACK[] as (IMAGE_ID, POINT2D_IDX)\n${lines(SURVEY.map((p, i) => [i, ...p, 1, 2, 3, 0.5, ...Array(4 + 2 * i).fill(7)]))}`,
  ],
])('a table with %s', async (_, text, notice) => {
  const cloud = await read(file('a.csv', text));
  expect(cloud.points).toEqual(SURVEY);
  if (notice) expect(cloud.info.notices).toContainEqual(expect.stringMatching(notice));
  else expect(cloud.info.notices).toEqual([]);
});

test('point numbers before whole heights', async () => {
  const rows = SURVEY.map(([x, y], i) => [x, y, 10 + i]);
  expect(
    (
      await read(
        file(
          'a.csv',
          csv((_, i) => [i + 1, ...rows[i]]),
        ),
      )
    ).points,
  ).toEqual(rows);
});

test.each([
  ['voxels with a value', [0, 1, 2, 3].map((i) => [i, 0, 0, 0.5 + i])],
  ['a diagonal', [0, 1, 2, 3].map((i) => [i, 2 * i, 3 * i, 7])],
  ['a raster', Array.from({ length: 40 }, (_, i) => [i >> 4, 0.5 + (i & 15), 0.25 + i, i / 7])],
])('whole numbers first are x in %s', async (_, rows) => {
  expect((await read(file('a.txt', lines(rows)))).points).toEqual(rows.map((row) => row.slice(0, 3)));
});

test.each([
  ['color,x,y,z\n', (p, i) => [`#c864${30 + i}`, ...p]],
  ['', (p, i) => [...p, `c864${30 + i}ff`]],
  ['# Goxel\n# X Y Z RRGGBB\n', (p, i) => [...p, `c864${30 + i}`]],
])('colours as RRGGBB under %j', async (header, row) => {
  const source = await open(csv(row, header));
  const colors = widened(SURVEY.map((_, i) => [200, 100, 48 + i]));
  expect(await collect(source)).toMatchObject({ points: SURVEY, colors });
  expect(await column(source, 'blue')).toEqual([48, 49, 50, 51, 52, 53]);
});

test("a table's own columns and labels are attributes", async () => {
  const kinds = ['tree', '7', 'ground', 'tree', 'low wall', 'ground'];
  const source = await open(csv((p, i) => [...p, kinds[i], i - 1, i ? i / 8 : ''], 'x,y,z,class,instance,Temp (C)\n'));
  expect(source.info.attributes).toMatchObject([
    { name: 'class', type: 'text', role: 'classification' },
    { name: 'instance', semantic: 'label' },
    { name: 'Temp (C)', reduction: 'mean' },
  ]);
  expect(await column(source, 'class')).toEqual(kinds);
  expect(await column(source, 'instance')).toEqual([-1, 0, 1, 2, 3, 4]);
  expect(await column(source, 'Temp (C)')).toEqual([NaN, 0.125, 0.25, 0.375, 0.5, 0.625]);
  expect((await collect(source)).batches[0].hasWideClasses).toBe(true);
});

test.each(['a.npy', 'a.txt'])('%s with colour and then a label', async (name) => {
  const rows = SURVEY.map((p, i) => [...p, 200 + i, 4, 8, 2 * i]);
  const content = name === 'a.txt' ? lines(rows) : npy("'<f8'", '(6, 7)', pack('f64 '.repeat(7).trim(), rows));
  expect(await read(file(name, content))).toMatchObject({
    colors: rows.map((row) => row.slice(3, 6)),
    classes: [0, 2, 4, 6, 8, 10],
    info: {
      hasIntensity: false,
      notices: [expect.stringMatching(/colour from columns 4 to 6; the class from column 7/)],
    },
  });
});

describe('columns that the user names', () => {
  const LABELLED = csv(([x, y, z], i) => [i % 2, x, y, z]);

  test.each([
    [/column 1 could be x.*--columns/, LABELLED],
    [/column 1 could be x/, lines([1, 2, 3].map((i) => [i, 500000125 - i * i, 4000000500 + i, 10250]))],
    [/as a raster has/, lines(Array(3).fill(Array(80).fill(1.5)))],
    [/has no z among/, csv((p) => p, 'x,y,depth\n')],
  ])('are needed where %s', (cause, text) => expectRefusal(file('a.csv', text), cause));

  test('can be asked for', async () => {
    const askColumns = (name, { rows, columns }) => {
      expect([name, rows[1][0], columns]).toEqual(['a.csv', '1', ['x', 'y', 'z', 'intensity']]);
      return ['label', 'x', 'y', 'z'];
    };
    expect(await collect(await open(LABELLED, { askColumns }))).toMatchObject({
      points: SURVEY,
      classes: [0, 1, 0, 1, 0, 1],
      info: { notices: [] },
    });
  });

  test('overrule a header, and name, keep or leave out the others', async () => {
    const text = csv(([x, y, z], i) => [y, x, z, i, 2 * i, 3 * i], 'x,y,z,intensity,b,c\n');
    const source = await open(text, { columns: ['y', 'x', 'z', '', '_', 'heat'] });
    expect(await collect(source)).toMatchObject({ points: SURVEY, info: { hasIntensity: false } });
    expect(source.info.attributes.map(({ name }) => name)).toEqual(['intensity', 'heat']);
    expect(await column(source, 'heat')).toEqual([0, 3, 6, 9, 12, 15]);
  });

  test('apply to NumPy tables', async () => {
    const bytes = npy("'<f8'", '(6, 3)', pack('f64 f64 f64', SURVEY));
    const { points } = await collect(await open(bytes, { columns: ['z', 'y', 'x'] }, 'a.npy'));
    expect(points).toEqual(SURVEY.map((point) => point.toReversed()));
  });

  test.each([
    ['4 columns, and 3 are named', 'x,y,z', 'id,x,y,z\n'],
    ['4 columns, and 5 are named', 'x,y,z,a,b', ''],
    ['none of its columns is named z', 'x,y,w', ''],
    ['two of its columns are named "x"', 'x,x,y,z', ''],
  ])('are refused: %s', async (cause, list, header) => {
    await expect(open(header + LABELLED, { columns: list.split(',') })).rejects.toThrow(cause);
  });
});

describe('an Esri raster', () => {
  const HEADER = 'ncols 2\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 2\nNODATA_value -1\n';
  const CELLS = [[101, 203, 1.5], [103, 203, 2], null, [103, 201, 4]];

  test.each([
    `${HEADER}1.5 2\n-1 4\n`,
    `${HEADER.toUpperCase()} 1,5 2 -1\r\n4`,
    'NCOLS 2\nNROWS 2\nXLLCENTER 101\nYLLCENTER 201\nCELLSIZE 2\n1.5 2 -9999 4\n',
  ])('gives the centres of its cells (%#)', async (text) => {
    expect((await read(file('a.asc', text))).points).toEqual(CELLS);
  });

  test.each([
    ['cut short', `${HEADER}1.500 2 3\n`],
    ['goes on at line 8', `${HEADER}1 2 3 4\n5\n`],
    ['lacks its size', `${HEADER.replace('cellsize', 'other')}1 2 3 4\n`],
    ['Surfer or GRASS', 'DSAA\n3 3\n0 1\n0 1\n0 9\n1 2 3\n4 5 6\n7 8 9\n'],
  ])('is refused: %s', (cause, text) => expectRefusal(file('a.asc', text), cause));
});

test.each(['a.laz', 'a.csv', 'a.bin', 'a.obj'])('a Git LFS pointer called %s is named as one', (name) =>
  expectRefusal(file(name, 'version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n'), 'Git LFS'),
);

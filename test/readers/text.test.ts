import { describe, expect, test } from 'vitest';
import { scanNumber } from '../../src/formats/text/number';
import { seeded } from '../support/random';
import { COLORS, expectRefusal, file, POINTS, read, widened } from './support';
import { lines, ptx } from './write';

const CSV = lines(POINTS, ',');
const SPACED = lines(POINTS);
const EUROPEAN = lines(POINTS, ';').replaceAll('.', ',');
const each = (row, separator = ',') => lines(POINTS.map(row), separator);
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const readText = (content, name = 'a.txt') => read(file(name, content));

test.each(
  Object.entries({
    spaces: SPACED,
    'aligned columns': each((point) => point.map((value) => `${value}`.padStart(12)), ''),
    tabs: lines(POINTS, '\t'),
    'tabs and spaces': lines(POINTS, ' \t'),
    commas: CSV,
    'commas and spaces': lines(POINTS, ', '),
    semicolons: lines(POINTS, ';'),
    bars: lines(POINTS, '|'),
    'trailing separators': `x,y,z,\n${CSV.replaceAll('\n', ',\n')}`,
    'decimal commas with semicolons': `X;Y;Z\n${EUROPEAN}`,
    'decimal commas with tabs': EUROPEAN.replaceAll(';', '\t'),
    'decimal commas with spaces': EUROPEAN.replaceAll(';', ' '),
    'decimal commas in quotes': each((point) => point.map((value) => `"${value}"`.replace('.', ','))),
    'a byte-order mark': `\ufeffz,y,x\n${each((point) => point.toReversed())}`,
    'UTF-16': utf16(`Höhe\tY\tX\r\n${each((point) => point.toReversed(), '\t').replaceAll('-', '−')}`),
    'big-endian UTF-16': utf16(CSV).swap16(),
    'Windows-1252': Buffer.from(`Höhe;Hochwert;Rechtswert\n${each((point) => point.toReversed(), ';')}`, 'latin1'),
    "Excel's sep=": `sep=;\r\nx;y;z\r\n${EUROPEAN}`,
    "Excel's sep= without a header": `\ufeff"sep=,"\n${CSV}`,
    CRLF: CSV.replaceAll('\n', '\r\n'),
    CR: CSV.replaceAll('\n', '\r'),
    'no last line break': CSV.trim(),
    'the end-of-file mark of DOS': `${CSV}\x1a`,
    'blank and empty rows': `\n\n${CSV.replaceAll('\n', '\n \n,,\n')}`,
    comments: `# one\n// two\n% 1 2 3\n${SPACED.replace('\n', '\n# 4 5 6\n')}#TODO!\n`,
    titles: `Survey of 12 May 2021\nSite 4, block 7, level 2\n\n"X","Y","Z"\nm,m,m\n${CSV}`,
    'a count first': `3\n${SPACED}`,
    'a header again, where files were joined': `x,y,z\n${CSV.replace('\n', '\nx,y,z\n')}`,
    'text among the columns': `Name,Z,Note,X,Y\n${each(([x, y, z]) => ['p 1', z, '"a, ""b"""', x, y])}`,
    "CloudCompare's header": `//Z Y X\n${each((point) => point.toReversed(), ' ')}`,
    "NumPy's header": `# z,y,x\n${each((point) => point.toReversed().map((value) => value.toExponential(18)))}`,
    "pandas' index": `,x,y,z\n${each((point, i) => [i, ...point])}`,
    "R's row names": `"x" "y" "z"\n${each((point, i) => [`"${i}"`, ...point], ' ')}`,
    "ROS's names": `%time,field.position.z,field.position.y,field.position.x\n${each((point) => [1e18, ...point.toReversed()])}`,
    "ParaView's names": `"id","Points:0","Points:1","Points:2"\n${each((point) => [9, ...point])}`,
    'units in brackets': `Northing (m) Easting (m) Elevation [m]\n${each(([x, y, z]) => [y, x, z], ' ')}`,
    'units as suffixes': `z_m,y_m,x_m\n${each((point) => point.toReversed())}`,
    'normals first': `nx,ny,nz,POINT_X,POINT_Y,POINT_Z\n${each((point) => [0, 0, 1, ...point])}`,
    "Fortran's exponents": each((point) => point.map((value) => `${value > 0 ? '+' : ''}${value * 100}D-02`), ' '),
  }),
)('text with %s gives the clean points', async (_, content) => {
  expect(await readText(content)).toMatchObject({ points: POINTS, info: { notices: [] } });
});

test.each([
  ['x;y;z\n1.234.567,5;2.000;3\n'],
  ['x,y,z\n"1,234,567.5","2,000",3\n'],
  ["1'234'567.5;2'000;3\n"],
  ['1\u00a0234\u00a0567,5;2\u00a0000;3\n'],
])('thousands marks in %j', async (text) => expect((await readText(text)).points).toEqual([[1234567.5, 2000, 3]]));

test('decimal commas that first appear after many whole numbers', async () => {
  expect((await readText('1;2;3\n'.repeat(500) + EUROPEAN)).points.slice(500)).toEqual(POINTS);
});

test.each(['nan', 'NaN', '-inf', '1e999', '1.#QNAN', '-nan(ind)', 'NA', 'null', '', '#N/A', '#VALUE!', '#DIV/0!'])(
  'a coordinate of %j is skipped and counted',
  async (value) => {
    const cloud = await readText(`x,y,z\n${value},1,2\n${CSV}1,2,${value}\n`);
    expect(cloud).toMatchObject({ points: [null, ...POINTS, null], skipped: 2 });
  },
);

test.each([
  ['', (i) => [i - 1], { intensities: [-1, 0, 1], info: { hasColor: false } }],
  ['', (i) => COLORS[i], { colors: COLORS, eightBit: true, info: { hasIntensity: false } }],
  ['', (i) => [-900 + i, ...COLORS[i]], { colors: COLORS, intensities: [-900, -899, -898] }],
  ['', (i) => [...COLORS[i], 255], { colors: COLORS, info: { hasIntensity: false } }],
  ['', (i) => [0, -0.6, 0.8, ...COLORS[i]], { colors: COLORS }],
  ['', (i) => COLORS[i].map((value) => value / 255), { colors: widened(COLORS) }],
  ['', () => [0, 0.6, 0.8], { info: { hasColor: false, hasIntensity: false } }],
  ['x y z Classification B G R\n', (i) => [i, ...COLORS[i].toReversed()], { colors: COLORS, classes: [0, 1, 2] }],
])('further columns (%#)', async (header, extra, expected) => {
  const cloud = await readText(header + each((point, i) => [...point, ...extra(i)], ' '));
  expect(cloud).toMatchObject({ points: POINTS, ...expected });
});

test.each([
  [/columns 2 to 4/, each((point, i) => [101 + i, ...point]), POINTS],
  [/columns 2 to 4/, each((point) => ['peg', ...point]), POINTS],
  [/columns 1 to 3/, `a,b,c\n${CSV}`, POINTS],
  [/degrees/, 'lat,lon,alt\n47.5,8.5,400\n', [[8.5, 47.5, 400]]],
  [
    /degrees/,
    '8.5 47.5 400\n8.501 47.501 420\n',
    [
      [8.5, 47.5, 400],
      [8.501, 47.501, 420],
    ],
  ],
  [/read as decimal commas/, '1,500 2,250 3,125\n', [[1.5, 2.25, 3.125]]],
])('a guess is pointed out: %s (%#)', async (notice, text, points) => {
  expect(await readText(text)).toMatchObject({ points, info: { notices: [expect.stringMatching(notice)] } });
});

test.each(['x,y,z\n', '0\n'])('%j holds no points', async (text) => expect((await readText(text)).points).toEqual([]));

test.each([
  ['line 4: "abc" is not a number', `${CSV}1,abc,3\n`],
  ['line 1: "about 1" is not a number', `about 1,2,3\n${CSV}`],
  ['line 4 has 2 of the 3 values', `${CSV}1,2`],
  ['line 4 has more than the 3 values', `${CSV}1,5,2,5,3\n`],
  ['line 2 has 6 values under 3 column names', 'x,y,z\n1,5,2,5,3,5\n'],
  ['line 5: "Total" is not a number', `${SPACED}\r\nTotal 3 points\n`],
  ['has no z among its fields', 'x,y\n1,2\n'],
  ['does not begin with rows of at least three numbers', 'Dear reader,\n'],
  ['UTF-16 without a byte-order mark', Buffer.from(CSV, 'utf16le')],
  ['line 1 is longer than 2 MiB', '1 '.repeat(2 ** 20 + 9)],
])('refused: %s', (cause, text) => expectRefusal(file('a.csv', text), cause));

test('numbers are rounded exactly as Number rounds them', () => {
  const random = seeded(3);
  const out = new Float64Array(1);
  const wrong = [];
  let scanned = 0;
  for (let round = 0; round < 30_000; round++) {
    const value = (random() + random() / 2 ** 32 - 0.5) * 10 ** random.int(-6, 9);
    const text = [`${value}`, value.toFixed(random.int(0, 12)), value.toExponential(random.int(0, 20))][round % 3];
    if (scanNumber(Buffer.from(`${text}\n`), 0, 46, out, 0) < 0) continue;
    scanned++;
    if (!Object.is(out[0], Number(text))) wrong.push(text);
  }
  expect(wrong).toEqual([]);
  expect(scanned).toBeGreaterThan(27_000);
});

describe('PTS', () => {
  const SCAN = `3\n${each((point, i) => [...point, -2047 + i, ...COLORS[i]], ' ')}`;

  test('several scans, with intensity and colour', async () => {
    expect(await readText(SCAN + SCAN, 'a.pts')).toMatchObject({
      points: [...POINTS, ...POINTS],
      colors: [...COLORS, ...COLORS],
      intensities: [-2047, -2046, -2045, -2047, -2046, -2045],
      info: { format: 'PTS', up: 'z' },
    });
  });

  test('an empty scan first', async () => expect((await readText(`0\n${SCAN}`, 'a.pts')).points).toEqual(POINTS));
  test('more points than it counts', async () =>
    expect((await readText(SCAN.replace('3', '1'), 'a.pts')).points).toEqual(POINTS));
  test.each([SCAN.replace('3', '4'), SCAN + SCAN.replace('3', '4'), `${SCAN}4\n`, '4\n', '4\nx y z\n'])(
    'fewer points than it counts (%#)',
    (text) => expectRefusal(file('a.pts', text), /cut short|does not begin/),
  );
});

describe('PTX', () => {
  const ROWS = POINTS.map((point, i) => [...point, i / 4, ...COLORS[i]]);
  const MISSING = [0, 0, 0, 0.5];
  const QUARTER_TURN = [
    [0, 1, 0, 0],
    [-1, 0, 0, 0],
    [0, 0, 1, 0],
    [500_000, 20, 30, 1],
  ];

  test('each scan is placed by its matrix, and missing returns are skipped', async () => {
    const cloud = await readText(ptx(ROWS) + ptx([MISSING, [1, 2, 3, 1, 9, 9, 9]], QUARTER_TURN), 'a.ptx');
    expect(cloud).toMatchObject({
      points: [...POINTS, null, [499_998, 21, 33]],
      skipped: 1,
      intensities: [0, 0.25, 0.5, 0.5, 1],
    });
    expect(cloud.colors.slice(0, 3)).toEqual(widened(COLORS));
  });

  test('has colour if its first return has', async () => {
    const hasColor = async (rows) => (await readText(ptx(rows), 'a.ptx')).info.hasColor;
    expect(await hasColor([...Array(2500).fill(MISSING), ...ROWS])).toBe(true);
    expect(await hasColor(ROWS.map((row) => row.slice(0, 4)))).toBe(false);
  });

  test.each([
    ['cut short', ptx(ROWS).replace('1\n3', '4000000000\n4000000000')],
    ['cut short in the header of the scan at line 14', `${ptx(ROWS)}1\n1\n`],
    ['line 13 does not fit the header', ptx(ROWS).replace('1\n3', '1\n2')],
    ['line 1 does not fit the header', SPACED],
  ])('refused: %s', (cause, text) => expectRefusal(file('a.ptx', text), cause));
});

import { test } from '@playwright/test';
import { decodeGrid } from '../src/formats/nvdb/decode';
import { openBytes, worldVoxelsOf } from '../test/nvdb/support';
import { offsetsIn } from '../test/support/reference';
import {
  choose,
  chooseExport,
  download,
  expect,
  exportChosen,
  openEditor,
  openFiles,
  pixelsOf,
  plyOf,
  press,
  setField,
  settled,
  shortcut,
  watch,
} from './support';

// A street of unit voxels, centred on the origin, with a car over it.
export const STREET = offsetsIn([-20, -15, 0], [20, 15, 0]);
export const CAR = offsetsIn([-10, -8, 2], [-3, -4, 4]);
export const SCENE = [...STREET, ...CAR];

export const keysOf = (voxels) => voxels.map((voxel) => voxel.join()).sort();
export const between = (value, min, max) => value >= min && value <= max;

export let page, at;
let faults, original;

export const voxelsIn = async (bytes) =>
  Object.keys(worldVoxelsOf(await decodeGrid((await openBytes(bytes)).grids[0]))).sort();
export const exported = async () => voxelsIn(await download(page));

export async function exportedAs(target, choices = {}) {
  await chooseExport(page, target);
  for (const [name, value] of Object.entries(choices)) await choose(page, name, value);
  return exportChosen(page);
}

function recordsOf(bytes, start, size, coordinate) {
  const length = (bytes.length - start) / size;
  return Array.from({ length }, (_, record) =>
    [0, 1, 2].map((axis) => coordinate(start + record * size + axis * 4, axis)),
  );
}

export const plyPoints = (ply) => recordsOf(ply, ply.indexOf('end_header\n') + 11, 12, (at) => ply.readFloatLE(at));
export const lasPoints = (las) =>
  recordsOf(las, las.readUInt32LE(96), las.readUInt16LE(105), (at, axis) =>
    Math.round(las.readInt32LE(at) * las.readDoubleLE(131 + axis * 8) + las.readDoubleLE(155 + axis * 8)),
  );

/** Gives the exported voxels that have a colour. */
export async function exportedColors() {
  const grid = await decodeGrid((await openBytes(await exportedAs('Plain grid', { Type: 'color' }))).grids[0]);
  const colors = worldVoxelsOf(grid);
  const has = (color) => (key) => color.every((value, channel) => Math.abs(value - colors[key][channel]) < 0.01);
  return (color) => Object.keys(colors).filter(has(color)).sort();
}

export const key = (...names) => shortcut(page, ...names);
export const undo = (entries) => key(...Array(entries).fill('Control+z'));

export async function expectUndoToRestore(entries) {
  await undo(entries);
  expect((await download(page)).equals(original)).toBe(true);
}

/** Gives `at` the place on the screen of a world position, in an orthographic view. */
export async function aimFromAbove() {
  await key('Digit7', 'f', '-');
  const canvas = await page.locator('canvas').boundingBox();
  const bar = page.locator('.scale-bar');
  const pixels = (await bar.boundingBox()).width / Number(await bar.innerText());
  at = ([x, y]) => [canvas.x + canvas.width / 2 + x * pixels, canvas.y + canvas.height / 2 - y * pixels];
}

export async function openMap(points) {
  await openFiles(page, { name: 'map.ply', buffer: plyOf(points) });
  await setField(page, 'Voxel size', '1');
  await aimFromAbove();
}

export async function drag(...points) {
  await page.mouse.move(...at(points[0]));
  await page.mouse.down();
  for (const point of points.slice(1)) await page.mouse.move(...at(point));
  await page.mouse.up();
  await settled(page);
}

export const click = drag;

export async function brush(tool, shape, size) {
  await press(page, tool);
  await press(page, shape);
  await setField(page, 'Brush size', `${size}`);
}

/** The strongest of red, green and blue in the picture at a place. */
export async function tintAt(point) {
  const [x, y] = at(point);
  const png = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  const [rgb] = await pixelsOf(page, png);
  return ['red', 'green', 'blue'][rgb.indexOf(Math.max(...rgb))];
}

/** One page for all, since a load compiles every shader again. A test undoes its work, or the next opens a file. */
export function useStreet() {
  test.describe.configure({ mode: 'serial' });

  test.beforeAll(async ({ browser }) => {
    page = await browser.newPage();
    faults = watch(page);
    await openEditor(page, { name: 'street.ply', buffer: plyOf(SCENE) });
    await setField(page, 'Voxel size', '1');
    original = await download(page);
  });

  test.afterEach(() => expect(faults).toEqual([]));
  test.afterAll(() => page.close());
}

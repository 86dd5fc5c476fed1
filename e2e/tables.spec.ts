import { las } from '../test/readers/write';
import { pack } from '../test/readers/support';
import {
  activeVoxels,
  button,
  chooseExport,
  expect,
  exportChosen,
  fact,
  menu,
  openFiles,
  press,
  setField,
  sharedTest as test,
  textFile,
} from './support';

const column = (page, number) => page.getByRole('combobox', { name: `Column ${number}`, exact: true });

test('a table with two readings is asked about, and its columns can be changed later', async ({ page }) => {
  const rows = [0, 1, 2, 3].map((i) => [i % 2, 10.25 + i * i, 20.25 + i, 30.25 - i]);
  await openFiles(page, textFile('pegs.csv', rows));
  const dialog = page.getByRole('dialog', { name: 'Columns' });
  await expect(dialog).toContainText('column 1 could be x');
  await expect(dialog.getByRole('row')).toHaveCount(5);
  await column(page, 2).selectOption('x');
  await column(page, 1).selectOption('class');
  await press(page, 'Use these columns');
  await setField(page, 'Voxel size', '1');

  await menu(page, 'More for pegs.csv', 'Columns…');
  await column(page, 3).selectOption('z');
  await expect(button(page, 'Use these columns')).toBeDisabled();
  await column(page, 4).selectOption('y');
  await press(page, 'Use these columns');

  await chooseExport(page, 'CSV');
  const [header, first] = (await exportChosen(page)).toString().split('\n');
  expect(header).toMatch(/^x,y,z,i,j,k,.*class/);
  expect(first).toMatch(/^10,30,20,/);
});

function survey(name, epsg, unit) {
  const keys = pack('u16 u16 u16 u16', [
    [1, 1, 0, 2],
    [3072, 0, 1, epsg],
    [3076, 0, 1, unit],
  ]);
  const points = [0, 8].map((x) => ({ xyz: [x + (unit - 9001) * 16, 0, 0] }));
  return { name, buffer: las(points, { records: [['LASF_Projection', 34735, keys]] }) };
}

test('files in different systems are joined only on request, and apart each shows its own unit', async ({ page }) => {
  await openFiles(page, survey('metres.las', 32610, 9001), survey('feet.las', 2992, 9002));
  await expect(page.getByRole('alert')).toContainText(
    /metres\.las \(EPSG:32610, metre\) and feet\.las \(EPSG:2992, foot\)/,
  );
  await press(page, 'Join as they are');
  await setField(page, 'Voxel size', '1');
  expect(await activeVoxels(page)).toBe(4);

  await press(page, 'Undo');
  await press(page, 'Undo');
  await press(page, 'Keep apart');
  const size = page.getByRole('spinbutton', { name: 'Voxel size', exact: true }).locator('..');
  await expect(size).toHaveText('m');
  await page.getByRole('list', { name: 'Grids' }).getByTitle('feet.las', { exact: true }).click();
  await expect(size).toHaveText('ft');
  await expect(fact(page, 'Units')).toHaveText('foot');
});

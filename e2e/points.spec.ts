import {
  choose,
  chooseExport,
  expect,
  exportChosen,
  fact,
  menu,
  openFiles,
  press,
  setField,
  settled,
  sharedTest as test,
  textFile,
} from './support';

const TABLE = textFile('trees.csv', [
  'x,y,z,kind,girth',
  ...Array.from({ length: 40 }, (_, at) => [at >> 2, (at % 4) / 10, 0, at < 32 ? 'oak' : 'pine', at]),
]);

test('an attribute becomes a channel, filters the points and goes into the file', async ({ page }) => {
  await openFiles(page, TABLE);
  await setField(page, 'Voxel size', '1');
  await press(page, 'Channels from attributes');
  await choose(page, 'New channel', 'girth');
  await choose(page, 'Reduction of girth', 'max');
  await menu(page, 'Add step', /^Keep points/);
  const condition = page.getByRole('combobox', { name: 'Keep points step condition' });
  await condition.fill('kind=pine');
  await condition.press('Enter');
  await settled(page);

  await chooseExport(page, 'PLY');
  await expect(fact(page, 'Points').last()).toHaveText('8');
  await choose(page, 'Points', 'mean');
  await expect(fact(page, 'Points').last()).toHaveText('2');
  const bytes = await exportChosen(page);
  expect(bytes.toString('latin1')).toContain('property uint count\nproperty double girth_max\nend_header');
  expect([bytes.readUInt32LE(bytes.length - 12), bytes.readDoubleLE(bytes.length - 8)]).toEqual([4, 39]);
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { readVdb } from '../src/formats/vdb/read';
import { sourceOf } from '../test/nvdb/support';
import { activeVoxels, chooseExport, expect, exportChosen, plyOf, press, setField, settled, test } from './support';

test('voxleaf open shows its file, which can be fitted to a number of voxels and stood upright', async ({ page }) => {
  const path = test.info().outputPath('two points.ply');
  await writeFile(
    path,
    plyOf([
      [1, 1, 1],
      [1, 9, 2],
    ]),
  );
  const program = process.env.VOXLEAF_CLI ?? 'dist/node/cli.js';
  const server = spawn(process.execPath, [program, 'open', path, '--port', '0', '--no-browser']);
  try {
    const [address] = /http\S+/.exec(String(await once(server.stdout, 'data')))!;
    await page.goto(address);
    await settled(page);
    await expect(page.getByText('two points.ply').first()).toBeVisible();
    expect([page.url(), await activeVoxels(page)]).toEqual([address.split('#')[0], 2]);

    await press(page, 'Axes, origin and density');
    await page.getByRole('checkbox', { name: 'Fit a number of voxels' }).check();
    await setField(page, 'Voxels across', '16');
    await chooseExport(page, 'Blender');
    await expect(page.getByText('so Z is assumed')).toBeVisible();
    await page.getByRole('group', { name: 'Up in the source' }).getByRole('button', { name: 'Y' }).click();
    await settled(page);
    const [grid] = await readVdb(sourceOf(await exportChosen(page)), 'out.vdb');
    expect(grid.metadata).toMatchObject({ source_up_axis: 'y', up_axis: 'z' });
    expect(grid.voxelSize[0]).toBeCloseTo(8 / 16, 2);
  } finally {
    server.kill();
  }
});

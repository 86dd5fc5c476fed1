import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { median } from '../measure';
import { Editor } from './editor';
import { startProfile } from './profile';
import { SCENES } from './scenes';
import { reportScriptSize } from './script-size';
import { openSession } from './session';

const { values: flags } = parseArgs({
  options: {
    app: { type: 'string', default: 'dist/app' },
    scenes: { type: 'string', default: '' },
    seed: { type: 'string', default: '1' },
    dabs: { type: 'string', default: '1000' },
    screenshots: { type: 'string' },
    profile: { type: 'boolean' },
  },
});

const folder = join(tmpdir(), 'voxleaf-bench');
mkdirSync(folder, { recursive: true });

async function report({ page }: Editor, name: string, act: () => Promise<number | number[]>): Promise<void> {
  const stopProfile = flags.profile && (await startProfile(page));
  await page.evaluate(() => user.look());
  const times = [await act()].flat();
  const { frames, longestTaskMs } = await page.evaluate(() => user.look());
  const slowest = times.length > 1 ? ` (median of ${times.length}, slowest ${Math.max(...times).toFixed(0)})` : '';
  const size = (side: 'width' | 'height') => median(frames.map((frame) => frame[side]));
  const drawing =
    frames.length > 0
      ? `, ${frames.length} pictures of ${median(frames.map(({ ms }) => ms)).toFixed(1)} ms at ${size('width')} x ${size('height')}`
      : '';
  // Browsers report only tasks of over 50 ms.
  const task = longestTaskMs > 0 ? `a task of ${longestTaskMs} ms` : 'no task over 50 ms';
  console.log(`${name.padEnd(26)}${median(times).toFixed(1).padStart(8)} ms${slowest}${drawing}, ${task}`);
  if (stopProfile) for (const line of await stopProfile()) console.log(`    ${line}`);
  if (flags.screenshots) await page.screenshot({ path: join(flags.screenshots, `${name}.png`) });
}

for (const [name, scene] of Object.entries(SCENES)) {
  if (!new RegExp(flags.scenes).test(name)) continue;
  await using session = await openSession(flags.app, flags.profile);
  const editor = new Editor(session.page);
  await report(editor, 'cold page to first picture', () => editor.page.evaluate(() => user.ready()));
  await reportScriptSize(editor.page);
  for await (const [action, act] of scene({ editor, folder, seed: Number(flags.seed), dabs: Number(flags.dabs) }))
    await report(editor, action, act);
}

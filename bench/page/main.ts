import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { median } from '../measure';
import { Editor } from './editor';
import { startProfile } from './profile';
import { SCENES } from './scenes';
import { openSession } from './session';

const { values: flags } = parseArgs({
  options: {
    app: { type: 'string', default: 'dist/app' },
    scenes: { type: 'string', default: '' },
    actions: { type: 'string', default: '' },
    mesh: { type: 'string' },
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
  const { frames, longestTaskMs, compiled } = await page.evaluate(() => user.look());
  const slowest = times.length > 1 ? ` (median of ${times.length}, slowest ${Math.max(...times).toFixed(0)})` : '';
  const size = (side: 'width' | 'height') => median(frames.map((frame) => frame[side]));
  const drawing =
    frames.length > 0
      ? `, ${frames.length} pictures of ${median(frames.map(({ ms }) => ms)).toFixed(1)} ms at ${size('width')} x ${size('height')}`
      : '';
  // Browsers report only tasks of over 50 ms.
  const task = longestTaskMs > 0 ? `a task of ${longestTaskMs} ms` : 'no task over 50 ms';
  console.log(`${name.padEnd(26)}${median(times).toFixed(1).padStart(8)} ms${slowest}${drawing}, ${task}`);
  if (compiled.length > 0) console.log(`    waited for ${compiled.length} pipelines: ${compiled.join(' ')}`);
  if (stopProfile) for (const line of await stopProfile()) console.log(`    ${line}`);
  if (flags.screenshots) await page.screenshot({ path: join(flags.screenshots, `${name}.png`) });
}

for (const [name, { file, start, actions }] of Object.entries(SCENES)) {
  const chosen = Object.entries(actions).filter(([action]) => new RegExp(flags.actions).test(action));
  if (!new RegExp(flags.scenes).test(name) || (flags.actions && chosen.length === 0)) continue;
  // Before the page opens, which would otherwise sit idle and compile meanwhile.
  const path = await file({ folder, seed: Number(flags.seed), mesh: flags.mesh });
  await using session = await openSession(flags.app, flags.profile);
  const editor = new Editor(session.page);
  await report(editor, 'cold page to first picture', () => editor.page.evaluate(() => user.ready()));
  const kilobytes = (await session.scriptBytes()) / 1000;
  console.log(`${'script so far'.padEnd(26)}${kilobytes.toFixed(1).padStart(8)} KB gzipped`);
  const setting = { editor, path, seed: Number(flags.seed), dabs: Number(flags.dabs) };
  await start(setting, (action, act) => report(editor, action, act));
  for (const [action, run] of chosen) await run(setting, (act) => report(editor, action, act));
}

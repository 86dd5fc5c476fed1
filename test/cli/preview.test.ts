import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';

test('`npm run preview` serves the built page', async () => {
  // In a group of its own, so that the server ends with npm.
  const npm = spawn('npm', ['run', 'preview', '--', '--host', '127.0.0.1', '--port', '0'], { detached: true });
  onTestFinished(() => process.kill(-npm.pid));
  let printed = '';
  npm.stdout.on('data', (text) => (printed += text));
  const address = await vi.waitUntil(() => /http:\S+\/\s/.exec(stripVTControlCharacters(printed))?.[0], 60_000);
  expect(await (await fetch(address)).text()).toBe(readFileSync('dist/app/index.html', 'utf8'));
});

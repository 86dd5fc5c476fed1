import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

function subfolders(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map((entry) => join(folder, entry.name));
}

/** The Chromium that `VOXLEAF_CHROMIUM` names, or else one on PATH. */
export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.VOXLEAF_CHROMIUM || onPath.find((path) => existsSync(path));
}

/** The manifest of SwiftShader, the software Vulkan driver that comes with Chromium. */
export function findSoftwareDriver(): string | undefined {
  const chromium = findChromium();
  const playwright = process.env.PLAYWRIGHT_BROWSERS_PATH ?? join(homedir(), '.cache/ms-playwright');
  const folders = [
    ...(chromium && existsSync(chromium) ? [dirname(realpathSync(chromium))] : []),
    // Distributions put a launcher script on PATH and the browser here.
    ...['/usr/lib', '/usr/lib64'].flatMap((lib) => NAMES.map((name) => join(lib, name))),
    ...subfolders(playwright).flatMap(subfolders),
  ];
  return folders.map((folder) => join(folder, 'vk_swiftshader_icd.json')).find((path) => existsSync(path));
}

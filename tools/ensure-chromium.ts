import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findChromium } from '../src/gpu/chromium.node.ts';

/** The tests need Chromium twice over: as the browser, and for its software GPU under Node. */
export default function ensureChromium(): void {
  if (findChromium() || existsSync(chromium.executablePath())) return;
  const canUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version');
  const command = canUseApt
    ? 'apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium'
    : 'npx playwright install --with-deps chromium';
  console.log(`No Chromium is on PATH or in VOXLEAF_CHROMIUM. Running: ${command}`);
  execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findChromium, findSoftwareDriver } from '../../src/gpu/chromium.node';

const FIREFOX_PREFERENCES = {
  'dom.webgpu.enabled': true,
  'gfx.webgpu.ignore-blocklist': true,
  // No name resolves, so the browser reaches nothing but the test's own address.
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'browser.region.update.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'extensions.update.enabled': false,
  'termsofuse.bypassNotification': true,
};

const COMMANDS = {
  firefox(profile) {
    const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
    writeFileSync(join(profile, 'user.js'), lines.join(''));
    return [process.env.VOXLEAF_FIREFOX ?? 'firefox', '--headless', '--no-remote', '--profile', profile];
  },
  chromium: (profile) => [
    findChromium() ?? 'chromium',
    '--headless',
    '--no-sandbox',
    '--no-first-run',
    '--no-proxy-server',
    '--disable-background-networking',
    '--disable-component-update',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--enable-unsafe-webgpu',
    '--use-webgpu-adapter=swiftshader',
    `--user-data-dir=${profile}`,
  ],
};

/** Opens a page in a headless browser with a new profile, on SwiftShader. `ended` fails if the browser stops. */
export function launch(browser, url) {
  const profile = mkdtempSync(join(tmpdir(), `voxleaf-${browser}-`));
  const [command, ...options] = COMMANDS[browser](profile);
  const env = { ...process.env, HOME: profile, VK_ICD_FILENAMES: findSoftwareDriver() };
  const child = spawn(command, [...options, url], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const ended = once(child, 'exit').then(() => Promise.reject(new Error(`${browser} stopped:\n${log.slice(-2000)}`)));
  return {
    ended,
    async [Symbol.asyncDispose]() {
      child.kill();
      await Promise.allSettled([ended]);
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

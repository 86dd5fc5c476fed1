import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import openBrowser from 'open';
import sirv from 'sirv';
import { InputError } from '../base/errors';
import { failure, statIfAny } from './output';
import type { Terminal } from './terminal';

const LOOPBACK = '127.0.0.1';

export async function serve(terminal: Terminal, { port, browser }: { port: number; browser: boolean }): Promise<void> {
  const app = join(dirname(createRequire(import.meta.url).resolve('voxleaf/package.json')), 'dist/app');
  if (!(await statIfAny(join(app, 'index.html'))))
    throw new InputError('The editor is not built. Run "npm run build" first.');
  const server = createServer(sirv(app, { etag: true, maxAge: 0 }));
  server.listen({ host: LOOPBACK, port, signal: terminal.host.signal });
  await once(server, 'listening').catch(failure(`Port ${port}`, 'used'));
  const address = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  terminal.print(`Voxleaf is at ${address}`, 'Press Ctrl+C to stop.');
  // The address above is enough where there is no browser to start.
  if (browser)
    await openBrowser(address).then(
      (child) => child.on('error', () => undefined),
      () => undefined,
    );
  await once(server, 'close');
}

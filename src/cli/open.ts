import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream';
import openBrowser from 'open';
import sirv from 'sirv';
import { InputError } from '../base/errors';
import { SERVED_FILES } from '../engine/served-files';
import { bytesOfNamed } from '../engine/import';
import { inputFiles } from './input-files';
import { failure, statIfAny } from './output';
import type { Terminal } from './terminal';

const LOOPBACK = '127.0.0.1';

/**
 * Serves the list of the files' names, and each file by its number, so that no request names a path. The key keeps them
 * from the machine's other users, and from pages of other sites.
 */
export function withFiles(app: RequestListener, key: string, paths: readonly string[]): RequestListener {
  const list = `/${SERVED_FILES}/${key}/`;
  const byAddress = new Map(paths.map((path, index) => [`${list}${index}`, path]));
  const headers = { 'Cache-Control': 'no-store', 'Content-Type': 'application/octet-stream' };
  return (request, response) => {
    const path = byAddress.get(request.url ?? '');
    if (request.url === list) response.writeHead(200, headers).end(JSON.stringify(paths.map((file) => basename(file))));
    // A failure ends the response early, which the page reports.
    else if (path !== undefined) pipeline(createReadStream(path), response.writeHead(200, headers), () => undefined);
    else app(request, response);
  };
}

export async function serve(
  terminal: Terminal,
  given: readonly string[],
  { port, browser }: { port: number; browser: boolean },
): Promise<void> {
  const { files, notices } = await inputFiles(given);
  const paths = files.map(({ path }) => path);
  for (const path of paths) await bytesOfNamed(path);
  const app = join(dirname(createRequire(import.meta.url).resolve('voxleaf/package.json')), 'dist/app');
  if (!(await statIfAny(join(app, 'index.html'))))
    throw new InputError('The editor is not built. Run "npm run build" first.');
  const key = randomUUID();
  const server = createServer(withFiles(sirv(app, { etag: true, maxAge: 0 }), key, paths));
  server.listen({ host: LOOPBACK, port, signal: terminal.host.signal });
  await once(server, 'listening').catch(failure(`Port ${port}`, 'used'));
  const fragment = paths.length > 0 ? `#${SERVED_FILES}=${key}` : '';
  const address = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${fragment}`;
  for (const notice of notices) terminal.warn(notice);
  terminal.print(`Voxleaf is at ${address}`, 'Press Ctrl+C to stop.');
  // The address above is enough where there is no browser to start.
  if (browser)
    await openBrowser(address).then(
      (child) => child.on('error', () => undefined),
      () => undefined,
    );
  await once(server, 'close');
}

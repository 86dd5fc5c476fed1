import { once } from 'node:events';
import { createServer } from 'node:http';
import type { FullConfig } from '@playwright/test';
import sirv from 'sirv';

/** A plain static host, with the built page under the base address's path and nothing beside it. */
export default async function serve({ projects }: FullConfig) {
  const { hostname, port, pathname } = new URL(projects[0].use.baseURL!);
  const files = sirv(process.env.VOXLEAF_APP ?? 'dist/app', { dev: true });
  const server = createServer((request, response) => {
    if (!request.url!.startsWith(pathname)) return response.writeHead(404).end();
    request.url = request.url!.slice(pathname.length - 1);
    files(request, response);
  });
  await once(server.listen(Number(port), hostname), 'listening');
  return () => void server.close();
}

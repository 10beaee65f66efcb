import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { onTestFinished } from 'vitest';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** A plain web host of these files, until the test ends. With `fallback`, it answers unknown paths with that page. */
export async function staticHost(files: Record<string, string | Uint8Array>, fallback?: string) {
  const requests: { path: string; found: boolean; headers: object }[] = [];
  const server = createServer(({ url, headers }, response) => {
    const path = decodeURIComponent(url.split('?')[0]).slice(1).replace(/\/$/, '/index.html');
    const found = Object.hasOwn(files, path);
    requests.push({ path, found, headers });
    if (found)
      response.writeHead(200, { 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(files[path]);
    else response.writeHead(fallback ? 200 : 404, { 'Content-Type': 'text/html' }).end(fallback);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}

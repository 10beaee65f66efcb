// The viewer's server: the page, and the files of one folder, to this machine alone.

import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { decodeUriPath } from '../../core/files/paths.js';
import type { Listing } from '../../run/listing.js';
import { builtFile } from '../built-files.js';
import { reasonOf, toSourcePath } from '../disk.js';
import { filesBelow, type SharedFiles } from './shared-files.js';

export const LOOPBACK = '127.0.0.1';

// Another site can point its own name at this machine, but cannot make the browser send one of these.
// Any port will do, since a tunnel may change it.
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const PAGE_FOLDER = fileURLToPath(builtFile('viewer'));
const PLAIN_BYTES = 'application/octet-stream';

const PAGE_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
  '.txt': 'text/plain; charset=utf-8',
};

const HEADERS = {
  'Cache-Control': 'no-cache',
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

function refuse(response: ServerResponse, status: number, reason: string, headers = {}): void {
  response.writeHead(status, { ...HEADERS, ...headers, 'Content-Type': PAGE_TYPES['.txt'] }).end(`${reason}\n`);
}

const refuseUnknown = (response: ServerResponse): void => refuse(response, 404, 'There is no such file.');

function send(response: ServerResponse, body: string | Uint8Array, type: string): void {
  response.writeHead(200, { ...HEADERS, 'Content-Type': type }).end(body);
}

function sendJson(response: ServerResponse, value: object | undefined): void {
  if (value) send(response, JSON.stringify(value), PAGE_TYPES['.json']);
  else refuseUnknown(response);
}

/** The first and last byte that a Range header asks for. Any form but "bytes=1-2" or "bytes=1-" gets the whole file. */
function rangeOf({ req }: ServerResponse, size: number): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(req.headers.range ?? '') ?? [];
  if (first === undefined || (last !== '' && Number(last) < Number(first))) return undefined;
  return { start: Number(first), end: Math.min(size - 1, last === '' ? Infinity : Number(last)) };
}

/** `content` is a path on the disk, or the bytes themselves. */
async function sendFile(
  response: ServerResponse,
  content: string | Uint8Array | undefined,
  type: string,
): Promise<void> {
  if (content === undefined) return refuseUnknown(response);
  if (typeof content !== 'string') return send(response, content, type);
  const file = await open(content);
  try {
    const { size } = await file.stat();
    const range = rangeOf(response, size);
    if (range && range.start >= size)
      return refuse(response, 416, 'The file ends before that range.', { 'Content-Range': `bytes */${size}` });
    response.writeHead(range ? 206 : 200, {
      ...HEADERS,
      'Content-Type': type,
      'Content-Length': range ? range.end + 1 - range.start : size,
      'Accept-Ranges': 'bytes',
      ...(range && { 'Content-Range': `bytes ${range.start}-${range.end}/${size}` }),
    });
    await pipeline(file.createReadStream({ autoClose: false, ...range }), response);
  } finally {
    await file.close();
  }
}

/** The page's own files, by the paths of their URLs. */
async function listPage(): Promise<Map<string, string>> {
  const paths = await filesBelow(toSourcePath(PAGE_FOLDER));
  return new Map(paths.map((path) => [path === 'index.html' ? '/' : `/${path}`, join(PAGE_FOLDER, path)]));
}

async function answer(
  { headers, method, url = '' }: IncomingMessage,
  response: ServerResponse,
  page: Map<string, string>,
  shared?: SharedFiles,
): Promise<void> {
  if (!OWN_HOST.test(headers.host ?? '')) return refuse(response, 403, `Open this page as ${LOOPBACK} or localhost.`);
  if (method !== 'GET' && method !== 'HEAD') return refuse(response, 405, 'It is read-only.', { Allow: 'GET, HEAD' });
  const [route, search] = url.split(/\?(.*)/);
  const query = new URLSearchParams(search);
  const path = query.get('path') ?? '';
  if (shared && route === '/listing.json') {
    return sendJson(response, {
      ...(await shared.list()),
      urlPrefix: 'file?path=',
      needsUrl: 'needs',
    } satisfies Listing);
  }
  if (route === '/needs')
    return sendJson(
      response,
      await shared?.needsOf({ path, select: query.get('select') ?? undefined }, query.has('afresh')),
    );
  // As plain bytes, a page or a script among the user's files cannot run.
  if (route === '/file') return sendFile(response, shared?.contentOf(path), PLAIN_BYTES);
  const file = page.get(decodeUriPath(route));
  return sendFile(response, file, PAGE_TYPES[extname(file ?? '')] ?? PLAIN_BYTES);
}

/** Port 0 means any free one. Without `shared`, the page shows its examples. */
export async function serveViewer(port: number, shared?: SharedFiles): Promise<Server> {
  const page = await listPage();
  // A page that was open before this server started does not ask for the list again.
  await shared?.list();
  const server = createServer((request, response) => {
    answer(request, response, page, shared).catch((error) => {
      if (response.headersSent) response.destroy();
      else refuse(response, 500, reasonOf(error));
    });
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return server;
}

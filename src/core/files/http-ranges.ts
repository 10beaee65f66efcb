import { CORE } from '../codes.js';
import { quote, RelicmeshError } from '../diagnostics.js';
import { checkSize, type Limits } from '../limits.js';
import { type RangedFile, rangesOfBytes } from './ranges.js';

/** Fetches one file with these further headers. Undefined if there is no such file. */
export type Requester = (headers: Record<string, string>) => Promise<Response | undefined>;

const PARTIAL_CONTENT = 206;

const rangeHeader = (offset: number, length: number): Record<string, string> => ({
  Range: `bytes=${offset}-${offset + length - 1}`,
});

/** A file on a server, read with Range requests. From a server that takes none, it is downloaded once, whole. */
export async function openOverHttp(request: Requester, name: string, limits: Limits): Promise<RangedFile | undefined> {
  const download = async (response: Response | undefined): Promise<Uint8Array> => {
    const unsent = (): RelicmeshError =>
      new RelicmeshError(CORE.FILE_UNREADABLE, `${quote(name)} cannot be read: the server did not send it.`);
    if (!response?.ok) throw unsent();
    checkSize(Number(response.headers.get('content-length')), quote(name), limits);
    const buffer = await response.arrayBuffer().catch(() => undefined);
    if (!buffer) throw unsent();
    return new Uint8Array(buffer);
  };
  const first = await request(rangeHeader(0, 1));
  if (!first) return undefined;
  if (first.ok && first.status !== PARTIAL_CONTENT) return rangesOfBytes(await download(first));
  await first.body?.cancel();
  // An empty file has no first byte, and another origin may hide this header.
  const size = Number(/\/(\d+)$/.exec(first.headers.get('content-range') ?? '')?.[1]);
  if (!first.ok || !size) return rangesOfBytes(await download(await request({})));
  return {
    size,
    async read(offset, length): Promise<Uint8Array> {
      const response = await request(rangeHeader(offset, length));
      const bytes = await download(response);
      return response?.status === PARTIAL_CONTENT ? bytes : bytes.subarray(offset, offset + length);
    },
  };
}

// A Library as a FileSource.

import type { FileSource, Limits, RangedFile } from 'relicmesh';
import { memoryFiles, RelicmeshError } from 'relicmesh';
import {
  CORE,
  checkSize,
  concatBytes,
  createContext,
  fileNameOf,
  joinPath,
  openOverHttp,
  quote,
} from 'relicmesh/toolkit';
import { rangesOfBlob } from '../blob.js';
import { type Library, shownPath } from '../library/library.js';
import type { OnProgress } from './progress.js';

const BYTES_PER_REPORT = 2 ** 20;

interface Content {
  size: number;
  stream: ReadableStream<Uint8Array>;
}

async function openContent(source: string | File): Promise<Content | undefined> {
  if (source instanceof File) return { size: source.size, stream: source.stream() };
  const { ok, status, headers, body } = await fetch(source);
  if (status === 404) return undefined;
  if (!ok || !body) throw new Error(`status ${status}`);
  return { size: Number(headers.get('content-length')), stream: body };
}

async function openSource(source: string | File, name: string, limits: Limits): Promise<RangedFile | undefined> {
  if (source instanceof File) return rangesOfBlob(source);
  const request = async (headers: Record<string, string>): Promise<Response | undefined> => {
    const response = await fetch(source, { headers });
    return response.status === 404 ? undefined : response;
  };
  return openOverHttp(request, name, limits);
}

async function readContent({ size, stream }: Content, text: string, onProgress: OnProgress): Promise<Uint8Array> {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let done = 0;
  let reported = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    chunks.push(chunk.value);
    done += chunk.value.length;
    if (done - reported < BYTES_PER_REPORT) continue;
    reported = done;
    onProgress({ text, fraction: done < size ? done / size : undefined });
  }
  return concatBytes(chunks);
}

/** `onRead` is told each listed file that is asked for, and whether it was still there. */
export function libraryFiles(
  library: Library,
  onProgress: OnProgress,
  onRead: (path: string, isFound: boolean) => void,
): FileSource {
  const { limits } = createContext(library.options);
  const describe = (path: string): string => shownPath(library, path);

  async function unlessUnreadable<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof RelicmeshError) throw error;
      const isPicked = library.files.get(path) instanceof File;
      const reason = isPicked ? 'it has changed or moved since it was picked' : 'the server did not send it';
      throw new RelicmeshError(CORE.FILE_UNREADABLE, `${quote(describe(path))} cannot be read: ${reason}.`);
    }
  }

  async function open(path: string): Promise<RangedFile | undefined> {
    const source = library.files.get(path);
    if (!source) return undefined;
    const file = await unlessUnreadable(path, () => openSource(source, describe(path), limits));
    onRead(path, file !== undefined);
    if (!file) return undefined;
    const readPart = async (offset: number, length: number): Promise<Uint8Array> => {
      checkSize(length, `A part of ${quote(describe(path))}`, limits);
      return unlessUnreadable(path, () => file.read(offset, length));
    };
    return { size: file.size, read: readPart };
  }

  async function read(path: string): Promise<Uint8Array | undefined> {
    const source = library.files.get(path);
    if (!source) return undefined;
    const text = `Reading ${fileNameOf(path)}`;
    onProgress({ text });
    return unlessUnreadable(path, async () => {
      const content = await openContent(source);
      onRead(path, content !== undefined);
      if (content) checkSize(content.size, quote(describe(path)), limits);
      return content && (await readContent(content, text, onProgress));
    });
  }

  const { list } = memoryFiles([...library.files.keys()].map((path) => [path, new Uint8Array()]));
  // Without this, a walk would read each file to tell it from a folder.
  const entries: FileSource['entries'] = async (folder) =>
    ((await list?.(folder)) ?? []).map((name) => ({
      name,
      kind: library.files.has(joinPath(folder, name)) ? 'file' : 'folder',
    }));
  return { read: (path) => read(joinPath(path)), open: (path) => open(joinPath(path)), list, entries, describe };
}

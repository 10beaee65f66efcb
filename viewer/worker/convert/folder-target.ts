// A folder that the user has picked, as the place of a run's outputs.

import type { OutputFile, OutputTarget } from 'relicmesh';
import { RelicmeshError } from 'relicmesh';
import { fileNameOf, folderOf, OUTPUT, pathSegments, quote, relativePath } from 'relicmesh/toolkit';

/** TypeScript has this method only in a library of its own. */
type Folder = FileSystemDirectoryHandle & { keys(): AsyncIterable<string> };

/** A name that the browser does not allow gives a TypeError. */
const ABSENCES = ['NotFoundError', 'TypeMismatchError', 'TypeError'];

/** The run knows the folder `top` by the path `place`. Nothing outside it is there. */
export function folderTarget(top: FileSystemDirectoryHandle, place: string): OutputTarget {
  const describe = (path: string): string => relativePath(place, path) || top.name;

  async function folderAt(path: string, create = false): Promise<Folder> {
    const segments = pathSegments(relativePath(place, path) ?? '..');
    if (segments.includes('..')) throw new DOMException('It lies outside the folder that was chosen.', 'NotFoundError');
    let folder = top;
    for (const name of segments) folder = await folder.getDirectoryHandle(name, { create });
    return folder as Folder;
  }

  const fileAt = async (path: string, create = false): Promise<FileSystemFileHandle> =>
    (await folderAt(folderOf(path), create)).getFileHandle(fileNameOf(path), { create });

  function failure(path: string, verb: string, error: unknown): RelicmeshError {
    return new RelicmeshError(OUTPUT.FAILED, `${quote(describe(path))} cannot be ${verb}. ${(error as Error).message}`);
  }

  /** A file that is there and cannot be read must not pass for a free name. */
  function unlessAbsent<Value>(path: string, work: Promise<Value>): Promise<Value | undefined> {
    return work.catch((error) => {
      if (!ABSENCES.includes(error.name)) throw failure(path, 'read', error);
      return undefined;
    });
  }

  async function bytesAt(path: string): Promise<Uint8Array> {
    return new Uint8Array(await (await (await fileAt(path)).getFile()).arrayBuffer());
  }

  async function namesIn(path: string): Promise<string[]> {
    const names: string[] = [];
    for await (const name of (await folderAt(path)).keys()) names.push(name);
    return names;
  }

  const removeFile = async (path: string): Promise<void> =>
    (await folderAt(folderOf(path))).removeEntry(fileNameOf(path));

  /** A browser writes to a spare file, which takes the real one's place when its stream is closed. */
  async function write(files: OutputFile[]): Promise<void> {
    const streams = new Map<string, FileSystemWritableFileStream>();
    const created: string[] = [];
    const forFile = (path: string, work: Promise<void>): Promise<void> =>
      work.catch(async (error) => {
        await Promise.allSettled([...streams.values()].map((stream) => stream.abort()));
        await Promise.allSettled(created.map(removeFile));
        throw failure(path, 'written', error);
      });
    const start = async ({ path, bytes }: OutputFile): Promise<void> => {
      if (!(await unlessAbsent(path, fileAt(path)))) created.push(path);
      const stream = await (await fileAt(path, true)).createWritable();
      streams.set(path, stream);
      await stream.write(bytes as Uint8Array<ArrayBuffer>);
    };
    for (const file of files) await forFile(file.path, start(file));
    for (const [path, stream] of streams) await forFile(path, stream.close());
  }

  return {
    read: (path) => unlessAbsent(path, bytesAt(path)),
    list: async (path) => (await unlessAbsent(path, namesIn(path))) ?? [],
    describe,
    write,
    remove: (path) => removeFile(path).catch((error) => Promise.reject(failure(path, 'removed', error))),
  };
}

import { CORE } from '../codes.js';
import { quote, RelicmeshError } from '../diagnostics.js';
import { checkDepth, DEFAULT_LIMITS, type Limits } from '../limits.js';
import { attempt } from '../recover.js';
import { describePath, type FileSource, type FolderEntry, listFolder } from './file-source.js';
import { isLitter, joinPath } from './paths.js';

export interface WalkOptions {
  limits?: Limits;
  /** Whether to pass over an entry, with all that is in it. Litter always is. */
  skips?(entry: FolderEntry, path: string): boolean;
  /** Is told of what cannot be read, and the walk goes on. Without it, that is raised. */
  onFault?(path: string, error: RelicmeshError): void;
}

/** Of a source that only lists: what lists nothing and reads as nothing is an empty folder. */
async function entriesOf(files: FileSource, folder: string): Promise<FolderEntry[]> {
  if (files.entries) return files.entries(folder);
  const entries: FolderEntry[] = [];
  for (const name of await listFolder(files, folder)) {
    const path = joinPath(folder, name);
    const isFile = (await listFolder(files, path)).length === 0 && (await files.read(path));
    entries.push({ name, kind: isFile ? 'file' : 'folder' });
  }
  return entries;
}

/** The files below a folder, as paths from there, in an order that does not depend on the file system. */
export async function walkFolder(files: FileSource, root: string, options: WalkOptions = {}): Promise<string[]> {
  const { limits = DEFAULT_LIMITS, skips, onFault } = options;
  const paths: string[] = [];
  const fail = (path: string, error: RelicmeshError): FolderEntry[] => {
    if (!onFault) throw error;
    onFault(joinPath(root, path), error);
    return [];
  };
  const list = async (below: string, depth: number): Promise<FolderEntry[]> => {
    checkDepth(depth, limits);
    return entriesOf(files, joinPath(root, below));
  };
  const visit = async (below: string, depth: number): Promise<void> => {
    const entries = await attempt(
      () => list(below, depth),
      (error) => fail(below, error),
    );
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = below === '' ? entry.name : `${below}/${entry.name}`;
      if (isLitter(entry.name) || skips?.(entry, path) || entry.link === 'loop') continue;
      if (entry.kind === 'file') paths.push(path);
      else if (entry.kind === 'folder') await visit(path, depth + 1);
      else {
        const message = `${quote(describePath(files, joinPath(root, path)))} is no file, or is a link that leads nowhere.`;
        fail(path, new RelicmeshError(CORE.FILE_UNREADABLE, message));
      }
    }
  };
  await visit('', 0);
  return paths;
}

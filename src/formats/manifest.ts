import * as v from 'valibot';
import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import type { OutputFile } from '../core/files/file-source.js';
import { isContainedPath } from '../core/files/paths.js';
import { checkJson, parseJsonFile } from '../core/json.js';
import { encodeText } from '../core/text/text.js';
import type { ExtractedFolder } from './format.js';

export const MANIFEST_NAME = 'relicmesh.json';
const MANIFEST_VERSION = 1;

/** The file in an extracted folder that holds what `pack` needs beyond the files themselves. */
export function manifestFile(format: string, content: object): OutputFile {
  const manifest = { format, version: MANIFEST_VERSION, ...content };
  return { path: MANIFEST_NAME, bytes: encodeText(`${JSON.stringify(manifest, null, 2)}\n`) };
}

const HEAD = v.looseObject({
  format: v.pipe(v.string(), v.toLowerCase()),
  version: v.pipe(
    v.number(),
    v.maxValue(MANIFEST_VERSION, `${MANIFEST_VERSION}; a higher one is from a later relicmesh`),
  ),
  /** For each file that could not be extracted under its entry's name, that name. */
  renamed: v.optional(v.record(v.string(), v.pipe(v.string(), v.check(isContainedPath, 'a path within the archive')))),
  /** Files that are packed though they are named like backups or the files of version control. */
  keep: v.optional(v.array(v.string())),
});

export function parseManifest(
  bytes: Uint8Array,
): Record<string, unknown> & { format: string; renamed?: Record<string, string>; keep?: string[] } {
  return checkJson(HEAD, parseJsonFile(bytes, MANIFEST_NAME), MANIFEST_NAME);
}

/** The files of an extracted folder as `pack` takes them. */
export async function toExtractedFolder(
  given: Iterable<[string, () => Promise<Uint8Array>]>,
): Promise<ExtractedFolder> {
  const files = new Map(given);
  const manifestPath = [...files.keys()].find((path) => path.toLowerCase() === MANIFEST_NAME) ?? '';
  const bytes = await files.get(manifestPath)?.();
  files.delete(manifestPath);
  if (!bytes) return { files };
  const { renamed = {}, ...manifest } = parseManifest(bytes);
  const entryNames = new Map(Object.entries(renamed));
  const restored: ExtractedFolder['files'] = new Map();
  for (const [path, read] of files) {
    const name = entryNames.get(path) ?? path;
    if (restored.has(name)) throw new RelicmeshError(CORE.UNSAFE_PATH, `Two files would be packed as ${quote(name)}.`);
    restored.set(name, read);
  }
  return { files: restored, manifest, renamedTo: new Map([...entryNames].map(([path, name]) => [name, path])) };
}

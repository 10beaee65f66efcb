import { CORE } from '../../../core/codes.js';
import { sumOf } from '../../../core/collections.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import type { OutputFile } from '../../../core/file-source.js';
import { folderOf, joinPath } from '../../../core/paths.js';
import type { Codec, ExtractedFolder, Job } from '../../format.js';
import { MANIFEST_NAME, manifestFile } from '../../manifest.js';
import { settleGame, variantAt } from '../lz/codec.js';
import { readArc } from './read.js';
import { ARC_HEADER, type ArcDocument, type ArcEntry } from './types.js';
import { writeArc } from './write.js';

function filesOf({ entries }: ArcDocument): OutputFile[] {
  return entries.flatMap(({ path, data }) => (data ? [{ path: joinPath(path), bytes: data }] : []));
}

/** Games open entries by their numbers too, so the manifest keeps their order. A folder ends in "/". */
async function extract(document: ArcDocument, job: Job): Promise<OutputFile[]> {
  const entries = document.entries.map(({ path, data }) => (data ? path : `${path}/`));
  const unknown10 = document.unknown10?.some(Boolean) ? document.unknown10 : undefined;
  return [...filesOf(document), manifestFile('arc', { lz: await variantAt(job), unknown10, entries })];
}

async function pack({ files, manifest = {} }: ExtractedFolder, job: Job): Promise<OutputFile[]> {
  const { entries: listed = [], unknown10, lz } = manifest;
  if (!Array.isArray(listed) || !listed.every((path) => typeof path === 'string')) {
    throw new RelicmeshError(CORE.BAD_JSON, `The "entries" of ${MANIFEST_NAME} must be a list of paths.`);
  }
  if (unknown10 !== undefined && !ARC_HEADER.fields.unknown10.accepts(unknown10)) {
    throw new RelicmeshError(CORE.BAD_JSON, `The "unknown10" of ${MANIFEST_NAME} must be a list of 16 bytes.`);
  }
  const left = new Map(files);
  const entries: ArcEntry[] = [];
  for (const path of [...listed, ...files.keys()]) {
    const read = left.get(joinPath(path));
    if (read) entries.push({ path, data: await read() });
    else if (path.endsWith('/')) entries.push({ path: path.slice(0, -1), data: null });
    left.delete(joinPath(path));
  }
  await settleGame(job, lz);
  return [{ path: job.path, bytes: writeArc({ entries, unknown10 }, job) }];
}

export const arcCodec: Codec<ArcDocument> = {
  read: readArc,
  rewrite: async (document, job) => [{ path: job.path, bytes: writeArc(document, job) }],
  describe: async (document) => ({
    files: filesOf(document).length,
    bytes: sumOf(filesOf(document), ({ bytes }) => bytes.length),
  }),
  mount: (document, job) => ({
    folder: folderOf(job.path),
    entries: new Map(filesOf(document).map(({ path, bytes }) => [path, bytes])),
  }),
  extract,
  pack,
};

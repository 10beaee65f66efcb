import * as v from 'valibot';
import { sumOf } from '../../../core/collections.js';
import type { OutputFile } from '../../../core/files/file-source.js';
import { folderOf, joinPath } from '../../../core/files/paths.js';
import { checkJson, storedAs } from '../../../core/json.js';
import type { ArchiveCodec, ExtractedFolder, Job, WrittenFiles } from '../../format.js';
import { MANIFEST_NAME, manifestFile } from '../../manifest.js';
import { ARC_HEADER, type ArcDocument, type ArcEntry, readArc, writeArc } from '../document/arc.js';
import { fileForGame, LZ_VARIANTS, variantAt, withGame } from '../rules/lz.js';

function filesOf({ entries }: ArcDocument): OutputFile[] {
  return entries.flatMap(({ path, data }) => (data ? [{ path: joinPath(path), bytes: data }] : []));
}

const MANIFEST = v.object({
  lz: v.optional(v.picklist(LZ_VARIANTS)),
  unknown10: v.optional(storedAs(ARC_HEADER.fields.unknown10, 'a list of 16 bytes')),
  entries: v.optional(v.array(v.string()), []),
});

/** Games open entries by their numbers too, so the manifest keeps their order. A folder ends in "/". */
async function manifestOf(document: ArcDocument, _paths: string[], job: Job): Promise<OutputFile> {
  const entries = document.entries.map(({ path, data }) => (data ? path : `${path}/`));
  const unknown10 = document.unknown10?.some(Boolean) ? document.unknown10 : undefined;
  return manifestFile('arc', { lz: await variantAt(job), unknown10, entries });
}

async function pack({ files, manifest = {} }: ExtractedFolder, job: Job): Promise<WrittenFiles> {
  const { entries: listed = [], unknown10, lz } = checkJson(MANIFEST, manifest, MANIFEST_NAME);
  const left = new Map(files);
  const entries: ArcEntry[] = [];
  for (const path of [...listed, ...files.keys()]) {
    const read = left.get(joinPath(path));
    if (read) entries.push({ path, data: await read() });
    else if (path.endsWith('/')) entries.push({ path: path.slice(0, -1), data: null });
    left.delete(joinPath(path));
  }
  return [fileForGame(await withGame(job, lz), writeArc({ entries, unknown10 }, job))];
}

export const arcCodec: ArchiveCodec<ArcDocument> = {
  read: readArc,
  rewrite: async (document, job) => [{ path: job.path, bytes: writeArc(document, job) }],
  describe: async (document) => ({
    files: filesOf(document).length,
    bytes: sumOf(filesOf(document), ({ bytes }) => bytes.length),
  }),
  mount: async (document, job) => ({
    folder: folderOf(job.path),
    entries: new Map(filesOf(document).map(({ path, bytes }) => [path, bytes])),
  }),
  manifest: manifestOf,
  pack,
};

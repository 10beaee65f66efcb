import { CORE } from '../../../core/codes.js';
import { aboutFile, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { extensionOf, foldPath } from '../../../core/files/paths.js';
import { checkJson } from '../../../core/json.js';
import type { ExtractedFolder, Job, WrittenFiles } from '../../format.js';
import { MANIFEST_NAME } from '../../manifest.js';
import { TOTEM } from '../codes.js';
import { idOfName, Names } from '../document/names.js';
import { readNgc, writeNgc } from '../document/ngc.js';
import { parseRecord } from '../document/read.js';
import type { Chunk, DgcDocument, Resource } from '../document/types.js';
import { ARCHIVE_HOLDS } from '../options.js';
import { archiveFiles, createLibrary, ofType } from '../rules/library.js';
import { addSharedArchives } from '../rules/shared-archives.js';
import { withBounds } from '../write-back/bounds.js';
import { ArchiveChanges } from '../write-back/changes.js';
import { replaceModel } from '../write-back/replace.js';
import { applyEdit, sceneOf } from './edits.js';
import {
  fingerprintOf,
  type ListedFile,
  MANIFEST,
  type Manifest,
  type ManifestRecord,
  NAME_TABLE_FILE,
  PADDING_FILE,
} from './manifest.js';

/** The files of the folder in any letter case, and which of them nothing has asked for. */
class FolderFiles {
  readonly #paths: Map<string, string>;
  readonly unread: Set<string>;

  constructor(private readonly files: ExtractedFolder['files']) {
    this.unread = new Set(files.keys());
    this.#paths = new Map([...files.keys()].map((path) => [foldPath(path), path]));
  }

  async read(wanted: string): Promise<Uint8Array | undefined> {
    const path = this.files.has(wanted) ? wanted : (this.#paths.get(foldPath(wanted)) ?? '');
    this.unread.delete(path);
    return this.files.get(path)?.();
  }
}

/** The bounds of each LOD follow its changed static meshes. */
function followMeshes(changes: ArchiveChanges): void {
  const { library } = changes;
  const isChanged = (id: number): boolean => library.find(id)?.type === 'MESH' && changes.find(id) !== library.find(id);
  for (const lod of ofType(library.own, 'LOD'))
    if (changes.current(lod).data.parts.some(isChanged))
      changes.replace(lod, { ...lod, data: withBounds(lod, changes.current(lod).data, changes) });
}

class Packer {
  /** The changed editable file of each resource that has one. */
  readonly #edits = new Map<Resource, { path: string; bytes: Uint8Array }>();

  constructor(
    private readonly manifest: Manifest,
    private readonly files: FolderFiles,
    private readonly names: Names,
    private readonly job: Job,
  ) {}

  #isChanged({ file, fingerprint }: ListedFile, bytes: Uint8Array): Promise<boolean> {
    return aboutFile(file, async () => (await fingerprintOf(file, bytes, this.job.limits)) !== fingerprint);
  }

  async #readRecord(record: ManifestRecord): Promise<Resource> {
    const { file, editable } = record;
    const payload = await this.files.read(file);
    if (!payload)
      throw new RelicmeshError(CORE.FILE_NOT_FOUND, `${MANIFEST_NAME} lists ${quote(file)}, which is not there.`);
    const spelt = [record.type, record.name, record.shortName];
    if (record.fingerprint === undefined) for (const name of spelt) this.names.enter(name);
    const [typeId, id, shortId] = spelt.map(idOfName);
    const resource = parseRecord(
      { type: 'opaque', typeId, id, shortId, payload },
      this.manifest.byteOrder,
      this.job.limits,
    );
    const bytes = editable && (await this.files.read(editable.file));
    if (!editable || !bytes || !(await this.#isChanged(editable, bytes))) return resource;
    if (record.fingerprint !== undefined && (await this.#isChanged(record, payload))) {
      const message = `Both ${quote(file)} and ${quote(editable.file)} have changed, and they are one record.`;
      throw new RelicmeshError(TOTEM.EDIT_REFUSED, message);
    }
    this.#edits.set(resource, { path: editable.file, bytes });
    return resource;
  }

  /** The archive as its raw records have it. Without the padding file, the padding is zeros. */
  async readDocument(): Promise<DgcDocument> {
    const { headerPadding, chunks: listed, ...header } = this.manifest;
    const padding = (await this.files.read(PADDING_FILE)) ?? new Uint8Array();
    const chunks: Chunk[] = [];
    let offset = headerPadding;
    for (const { records, padding: size } of listed) {
      const resources: Resource[] = [];
      for (const record of records) resources.push(await this.#readRecord(record));
      chunks.push({ resources, junk: padding.subarray(offset, offset + size) });
      offset += size;
    }
    return { ...header, junk: padding.subarray(0, headerPadding), chunks };
  }

  /** The archive with the changes of the editable files. SKINs go last, since each changes several records. */
  async applyEdits(document: DgcDocument): Promise<DgcDocument> {
    const { job, names } = this;
    const library = await createLibrary(document, names, job);
    await addSharedArchives(library, [...this.#edits.keys()], job);
    const changes = new ArchiveChanges(library, job);
    const isSkin = (resource: Resource): boolean => resource.type === 'SKIN';
    for (const [resource, file] of [...this.#edits].sort(([a], [b]) => Number(isSkin(a)) - Number(isSkin(b)))) {
      const edit = { ...file, library, made: changes.made, job };
      await aboutFile(file.path, async () => {
        if (resource.type === 'SKIN' && extensionOf(file.path) === '.glb')
          await replaceModel(resource, await sceneOf(edit, 'A TotemTech SKIN', ARCHIVE_HOLDS), changes, true);
        else changes.replace(resource, await applyEdit(resource, edit));
      });
    }
    followMeshes(changes);
    return changes.document();
  }
}

export async function packDgc(folder: ExtractedFolder, job: Job): Promise<WrittenFiles> {
  if (!folder.manifest) {
    throw new RelicmeshError(
      CORE.FILE_NOT_FOUND,
      `The folder has no ${MANIFEST_NAME}; make it with relicmesh extract.`,
    );
  }
  const files = new FolderFiles(folder.files);
  const tableFile = await files.read(NAME_TABLE_FILE);
  const table = tableFile && readNgc(tableFile, { limits: job.limits, report: job.report.forFile(NAME_TABLE_FILE) });
  const names = new Names(table?.entries);
  const packer = new Packer(checkJson(MANIFEST, folder.manifest, MANIFEST_NAME), files, names, job);
  const document = await packer.readDocument();
  const edited = await packer.applyEdits(document);
  for (const path of files.unread) job.report.add(TOTEM.FILE_IGNORED, `${quote(path)} is not in ${MANIFEST_NAME}.`);
  return archiveFiles(edited, table && writeNgc({ ...table, entries: [...table.entries, ...names.entered] }, job), job);
}

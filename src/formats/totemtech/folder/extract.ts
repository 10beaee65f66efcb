import { concatBytes } from '../../../core/binary/bytes.js';
import { quote, Reporter } from '../../../core/diagnostics.js';
import type { OutputFile } from '../../../core/files/file-source.js';
import { safeFileName } from '../../../core/files/paths.js';
import { UniqueNames } from '../../../core/text/names.js';
import { encodeText } from '../../../core/text/text.js';
import { toWebImage } from '../../../scene/materials/images.js';
import { manifestFile } from '../../manifest.js';
import { TOTEM } from '../codes.js';
import { hexOf, idOfName } from '../document/names.js';
import { typeNameOf } from '../document/records/index.js';
import type { DgcDocument, Resource } from '../document/types.js';
import { toRecord } from '../document/write.js';
import type { DgcJob } from '../options.js';
import { findNameTable, type Library, ofType, openLibrary } from '../rules/library.js';
import { lodToJson } from '../rules/lod-json.js';
import { soundToWav } from '../rules/media.js';
import { skinnedMeshIds } from '../rules/models.js';
import { addSharedArchives } from '../rules/shared-archives.js';
import { modelToScene } from '../to-scene/index.js';
import { SharedParts } from '../to-scene/models.js';
import {
  fingerprintOf,
  type ListedFile,
  type Manifest,
  type ManifestRecord,
  NAME_TABLE_FILE,
  PADDING_FILE,
} from './manifest.js';

const MOST_FOLDERS = 8;

/** "LEVEL/ARM.TLOD" for "DB:>LEVEL>ARM.TLOD". Folders have no dots, so that none has the name of a file. */
function pathOf(resource: Resource, { names }: Library): string {
  if (!names.has(resource.id)) return `${typeNameOf(resource)}/${hexOf(resource.id)}`;
  const segments = names.nameOf(resource.id).replace(/^DB:>/i, '').split('>');
  const folders = segments.slice(-1 - MOST_FOLDERS, -1).map((folder) => folder.replaceAll('.', '_'));
  return [...folders, segments[segments.length - 1]].map(safeFileName).join('/');
}

/** With each list of numbers on one line. */
function prettyJson(json: object): Uint8Array {
  const text = JSON.stringify(json, null, 2).replace(/\[\n[-+\d.e,\s]+\]/g, (list) =>
    list.replace(/\s+/g, '').replaceAll(',', ', '),
  );
  return encodeText(`${text}\n`);
}

class Extraction {
  readonly files: OutputFile[] = [];
  readonly #paths = new UniqueNames();
  readonly #shared: SharedParts;
  readonly #skinnedMeshes: Set<number>;

  constructor(
    private readonly library: Library,
    private readonly job: DgcJob,
  ) {
    this.#shared = new SharedParts(library, job.options.surfaceSteps);
    this.#skinnedMeshes = skinnedMeshIds(library);
    this.#paths.take('padding');
    this.#paths.take('relicmesh');
  }

  /** Many models share a texture, so each is encoded beforehand, once. */
  async encodeImages(): Promise<void> {
    for (const { id } of ofType(this.library.own, 'BITMAP')) {
      const image = this.#shared.materials.image(id, id);
      image.bytes = (await toWebImage(image, this.job))?.bytes;
    }
  }

  async #addFile(path: string, bytes: Uint8Array): Promise<ListedFile> {
    this.job.budget.spend(bytes.length, quote(path));
    this.files.push({ path, bytes });
    return { file: path, fingerprint: await fingerprintOf(path, bytes, this.job.limits) };
  }

  async #editableForm(resource: Resource): Promise<[extension: string, bytes: Uint8Array | undefined] | undefined> {
    const { library } = this;
    const { type, id } = resource;
    if (library.find(id) !== resource) return undefined;
    if (resource.type === 'LOD') return ['.json', prettyJson(lodToJson(resource.data, library.names))];
    if (resource.type === 'SOUND') return ['.wav', soundToWav(resource, library)];
    if (type === 'BITMAP') return ['.png', this.#shared.materials.image(id, id).bytes];
    // A skinned mesh is in the GLB of its SKIN.
    const hasModel = type === 'SKIN' || type === 'SURFACE' || (type === 'MESH' && !this.#skinnedMeshes.has(id));
    return hasModel ? ['.glb', await this.job.glb.toGlb(modelToScene(resource, this.#shared), this.job)] : undefined;
  }

  async add(resource: Resource): Promise<ManifestRecord> {
    const { names, archives } = this.library;
    // The manifest must give the same id whatever happens to the name table.
    const spell = (id: number): string => (idOfName(names.nameOf(id)) === id ? names.nameOf(id) : hexOf(id));
    const path = this.#paths.take(pathOf(resource, this.library));
    const raw = await this.#addFile(`${path}.bin`, toRecord(resource, archives[0].byteOrder).payload);
    const [extension, bytes] = (await this.#editableForm(resource)) ?? [];
    const editable = bytes && (await this.#addFile(path + extension, bytes));
    return {
      type: typeNameOf(resource),
      name: spell(resource.id),
      shortName: spell(resource.shortId),
      ...raw,
      editable,
    };
  }
}

export async function extractDgc(document: DgcDocument, job: DgcJob): Promise<OutputFile[]> {
  const inner = { ...job, report: new Reporter() };
  const library = await openLibrary(document, inner);
  await addSharedArchives(library, library.own, inner);
  const extraction = new Extraction(library, inner);
  await extraction.encodeImages();
  const { byteOrder, banner, chunkSize, junk, missingPadding } = document;
  const manifest: Manifest = { byteOrder, banner, chunkSize, headerPadding: junk.length, missingPadding, chunks: [] };
  for (const chunk of document.chunks) {
    const records: ManifestRecord[] = [];
    for (const resource of chunk.resources) records.push(await extraction.add(resource));
    manifest.chunks.push({ padding: chunk.junk.length, records });
  }
  // What a GLB cannot show is in the raw records, so nothing is lost.
  job.report.addAll(inner.report.diagnostics.filter(({ code }) => code !== TOTEM.NOT_CONVERTED.code));
  const nameTable = await findNameTable(document, job);
  return [
    manifestFile('dgc', manifest),
    { path: PADDING_FILE, bytes: concatBytes([junk, ...document.chunks.map((chunk) => chunk.junk)]) },
    ...(nameTable ? [{ path: NAME_TABLE_FILE, bytes: nameTable.bytes }] : []),
    ...extraction.files,
  ];
}

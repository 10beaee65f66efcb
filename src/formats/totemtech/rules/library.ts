// An archive with all that its references can reach: its names, and further archives.

import { CORE } from '../../../core/codes.js';
import type { Context } from '../../../core/context.js';
import { aboutFile, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { failedDownloadOf } from '../../../core/files/failed-downloads.js';
import { describePath, type FoundFile, findFile } from '../../../core/files/file-source.js';
import { fileNameOf, folderOf, joinPath } from '../../../core/files/paths.js';
import type { Job, WrittenFiles } from '../../format.js';
import { TOTEM } from '../codes.js';
import { byteOrderOfPath, nameTablePath, resourcesOf } from '../document/container.js';
import type { NameEntry } from '../document/names.js';
import { Names } from '../document/names.js';
import { readNgc } from '../document/ngc.js';
import { readArchive, reportOpaque } from '../document/read.js';
import { typeNameOf } from '../document/records/index.js';
import type { DgcDocument, Resource, ResourceType, TypedResource } from '../document/types.js';
import { writeDgc } from '../document/write.js';
import type { DgcJob } from '../options.js';

export class Library {
  readonly #byId = new Map<number, { resource: Resource; archive: DgcDocument }>();
  readonly #missing = new Set<number>();
  /** The first is the one being worked on. */
  readonly archives: DgcDocument[] = [];

  constructor(
    document: DgcDocument,
    readonly names: Names,
    readonly context: Context,
  ) {
    this.add(document);
  }

  /** As in the game, the first record of a name wins. */
  add(archive: DgcDocument): void {
    this.archives.push(archive);
    for (const resource of resourcesOf(archive)) {
      if (resource.id !== 0 && !this.#byId.has(resource.id)) this.#byId.set(resource.id, { resource, archive });
    }
  }

  /** The resources of every archive. */
  get all(): Resource[] {
    return [...this.#byId.values()].map(({ resource }) => resource);
  }

  /** The resources of the first archive. */
  get own(): Resource[] {
    return resourcesOf(this.archives[0]).filter((resource) => this.find(resource.id) === resource);
  }

  find(id: number): Resource | undefined {
    return this.#byId.get(id)?.resource;
  }

  archiveOf(id: number): DgcDocument {
    return this.#byId.get(id)?.archive ?? this.archives[0];
  }

  /** The name of a resource or a bone, quoted for a message. */
  label(id: number): string {
    return quote(this.names.nameOf(id));
  }

  /** The resource, opaque or not, that `referrer` names. One that is missing, or not of these types, is reported once. */
  follow(id: number, referrer: number, ...types: string[]): Resource | undefined {
    const resource = this.find(id);
    if (resource && (types.length === 0 || types.includes(typeNameOf(resource)))) return resource;
    if (id === 0 || this.#missing.has(id)) return undefined;
    this.#missing.add(id);
    const fault = resource ? `is a ${typeNameOf(resource)} and no ${types.join(' or ')}` : 'is not there';
    this.context.report.add(
      TOTEM.REFERENCE_MISSING,
      `${this.label(referrer)} needs ${this.label(id)}, which ${fault}.`,
    );
    return undefined;
  }

  /** As `follow`, but undefined for an opaque resource, which has had its warning. */
  get<Type extends ResourceType>(id: number, referrer: number, type: Type): TypedResource<Type> | undefined {
    const resource = this.follow(id, referrer, type);
    return resource?.type === type ? (resource as TypedResource<Type>) : undefined;
  }
}

export function ofType<Type extends ResourceType>(resources: Resource[], type: Type): TypedResource<Type>[] {
  return resources.filter((resource) => resource.type === type) as TypedResource<Type>[];
}

export function findNameTable({ byteOrder }: DgcDocument, { files, path }: DgcJob): Promise<FoundFile | undefined> {
  return findFile(files, folderOf(path), fileNameOf(nameTablePath(path, byteOrder)));
}

async function loadNames(document: DgcDocument, job: DgcJob): Promise<NameEntry[]> {
  const { files, limits, report, path } = job;
  const table = await findNameTable(document, job);
  const standIn = table && failedDownloadOf(table.bytes);
  if (table && !standIn)
    return readNgc(table.bytes, { limits, report: report.forFile(describePath(files, table.path)) }).entries;
  const name = quote(fileNameOf(nameTablePath(path, document.byteOrder)));
  if (standIn) report.add({ ...TOTEM.NAME_UNREADABLE, advice: standIn.kind.advice }, `${name}: ${standIn.message}`);
  else report.add(TOTEM.NAME_TABLE_MISSING, `There is no ${name}.`);
  return [];
}

export async function addArchiveAt(path: string, library: Library, outer: DgcJob): Promise<void> {
  const name = describePath(outer.files, path);
  const job = { ...outer, path: joinPath(path), report: outer.report.forFile(name) };
  const bytes = await job.files.read(job.path);
  if (!bytes) throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There is no file ${quote(name)}.`);
  const document = aboutFile(name, () => readArchive(bytes, byteOrderOfPath(path), job));
  library.names.add(await loadNames(document, job));
  library.add(document);
  reportOpaque(resourcesOf(document), document.byteOrder, library.names, job);
}

/** The archive at the job's path and those of `with`. It warns of their opaque records. */
export async function createLibrary(document: DgcDocument, names: Names, job: DgcJob): Promise<Library> {
  const library = new Library(document, names, job);
  reportOpaque(resourcesOf(document), document.byteOrder, names, job);
  for (const path of job.options.with ?? []) if (joinPath(path) !== job.path) await addArchiveAt(path, library, job);
  return library;
}

/** One command asks the codec for several things. The neighbouring files are read, and reported on, once. */
const librariesByJob = new WeakMap<DgcJob, { document: DgcDocument; library: Promise<Library> }>();

export function openLibrary(document: DgcDocument, job: DgcJob): Promise<Library> {
  const known = librariesByJob.get(job);
  if (known?.document === document) return known.library;
  const library = loadNames(document, job).then((entries) => createLibrary(document, new Names(entries), job));
  librariesByJob.set(job, { document, library });
  return library;
}

/** The archive at the job's path, and its name table beside it. */
export function archiveFiles(document: DgcDocument, nameTable: Uint8Array | undefined, job: Job): WrittenFiles {
  const { byteOrder } = document;
  if ((byteOrderOfPath(job.path) ?? byteOrder) !== byteOrder) {
    job.report.add(TOTEM.BYTE_ORDER_KEPT, `${quote(fileNameOf(job.path))} is written ${byteOrder}-endian.`);
  }
  const archive = { path: job.path, bytes: writeDgc(document, job) };
  return nameTable
    ? [archive, { path: nameTablePath(job.path, byteOrder), bytes: nameTable, attached: true }]
    : [archive];
}

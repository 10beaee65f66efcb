// The records that putting models back changes. One that another model shares, or another archive holds, is copied.

import { areEqual, getOrCreate } from '../../../core/collections.js';
import { listSome, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { fileNameOf, stemOf } from '../../../core/files/paths.js';
import { TOTEM } from '../codes.js';
import { resourcesOf } from '../document/container.js';
import { hashName } from '../document/names.js';
import type { DgcDocument, Resource, TypedResource } from '../document/types.js';
import { toRecord } from '../document/write.js';
import { folderNamed, NewResources } from '../from-scene/new-resources.js';
import type { DgcJob } from '../options.js';
import type { Library } from '../rules/library.js';
import { findMentions, type Mention, mentionsNearby } from './mentions.js';
import type { StoredModel } from './model.js';

const MOST_NAMED = 8;
/** These show models, and hold their skeletons. */
export const SHOWS_MODELS = ['NODE', 'GAMEOBJ'].map(hashName);
/** These list records, and draw nothing with them. */
const LISTS = ['WORLD', 'MATERIALOBJ'].map(hashName);

export function refuseEdit(reason: string, advice = TOTEM.EDIT_REFUSED.advice): never {
  throw new RelicmeshError({ ...TOTEM.EDIT_REFUSED, advice }, reason);
}

/** The changes to the first archive of a library, which itself stays as it was. */
export class ArchiveChanges {
  readonly #changed = new Map<Resource, Resource>();
  readonly made: NewResources;

  constructor(
    readonly library: Library,
    readonly job: DgcJob,
  ) {
    const taken = library.all.map(({ id }) => id);
    this.made = new NewResources(library.names, folderNamed(stemOf(job.path)), job.report, taken);
  }

  holds(id: number): boolean {
    return this.library.archiveOf(id) === this.library.archives[0];
  }

  /** The record with the changes so far. */
  current<Kind extends Resource>(resource: Kind): Kind {
    return (this.#changed.get(resource) ?? resource) as Kind;
  }

  /** The same for a record that may be new. */
  find(id: number): Resource | undefined {
    const resource = this.library.find(id);
    return resource ? this.current(resource) : this.made.resources.find((each) => each.id === id);
  }

  areSame(a: Resource, b: Resource): boolean {
    const { byteOrder } = this.library.archives[0];
    const payloadOf = (resource: Resource): Uint8Array =>
      toRecord(resource, byteOrder, this.library.label(resource.id)).payload;
    return a === b || areEqual(payloadOf(a), payloadOf(b));
  }

  /** Whether that was a change. */
  replace(resource: Resource, changed: Resource): boolean {
    if (this.areSame(this.current(resource), changed)) return false;
    this.#changed.set(resource, changed);
    return true;
  }

  /** Every record stays in its place, and new ones follow the last. */
  document(): DgcDocument {
    const [archive] = this.library.archives;
    const chunks = archive.chunks.map((chunk, index) => {
      const added = index === archive.chunks.length - 1 ? this.made.resources : [];
      return { ...chunk, resources: [...chunk.resources.map((resource) => this.current(resource)), ...added] };
    });
    return { ...archive, chunks };
  }
}

/** The changes to one model. */
export class ModelChanges {
  readonly library: Library;
  readonly #tops: Set<number>;
  readonly #shared = new Map<number, boolean>();
  #mentions?: Promise<Mention[]>;
  #isChanged = false;
  #isSkeletonChanged = false;

  constructor(
    readonly model: StoredModel,
    readonly archive: ArchiveChanges,
  ) {
    this.library = archive.library;
    this.#tops = new Set([model.top, ...model.lods].map(({ id }) => id));
  }

  /** The other archives are read only once something has changed. */
  #findMentions(): Promise<Mention[]> {
    const { job } = this.archive;
    const { ids } = this.model;
    const [document] = this.library.archives;
    const { byteOrder } = document;
    this.#mentions ??= mentionsNearby(ids, byteOrder, job).then((nearby) => {
      const records = resourcesOf(document).map((resource) => toRecord(resource, byteOrder));
      return [...findMentions(records, ids, byteOrder, job.path), ...nearby];
    });
    return this.#mentions;
  }

  /** Whether a record that names `id` does so for this model alone. */
  #isOwnUse({ typeId, id: user, names }: Mention, id: number, mentions: Mention[]): boolean {
    if (LISTS.includes(typeId)) return true;
    if (this.model.ids.has(user)) return !this.#isShared(user, mentions);
    // The skeleton in a node that shows the model has copies of its materials.
    const isLook = ['MATERIAL', 'BITMAP'].includes(this.library.find(id)?.type ?? '');
    return isLook && SHOWS_MODELS.includes(typeId) && [...this.#tops].some((top) => names.has(top));
  }

  #isShared(id: number, mentions: Mention[]): boolean {
    if (this.#tops.has(id)) return false;
    return getOrCreate(this.#shared, id, () => {
      // Records that name each other count as shared.
      this.#shared.set(id, true);
      return (
        !this.archive.holds(id) || mentions.some((each) => each.names.has(id) && !this.#isOwnUse(each, id, mentions))
      );
    });
  }

  /**
   * Gives a record of the model new data, and returns the id by which the model must name it from then on.
   * `mustCopy` says that the model still needs the record as it is, too.
   */
  async store<Kind extends TypedResource>(resource: Kind, data: Kind['data'], mustCopy = false): Promise<number> {
    const { archive, library } = this;
    const changed = { ...resource, data } as Kind;
    if (archive.areSame(resource, changed)) return resource.id;
    this.#checkTop();
    this.#isChanged = true;
    if (!mustCopy && !this.#isShared(resource.id, await this.#findMentions())) {
      if (!archive.areSame(resource, archive.current(resource)))
        refuseEdit(`${library.label(resource.id)} is changed in two files.`, 'Undo one of the changes.');
      archive.replace(resource, changed);
      return resource.id;
    }
    const id = archive.made.nameCopy(resource.id, this.model.top.id);
    archive.made.resources.push({ ...changed, id });
    const message = `${library.label(resource.id)} is shared, so the change is in a copy: ${library.label(id)}.`;
    archive.job.report.add(TOTEM.RECORD_COPIED, message);
    return id;
  }

  /** For a record that is never copied: a LOD, or a node that shows the model. */
  update<Kind extends TypedResource>(resource: Kind, change: (data: Kind['data']) => Kind['data']): void {
    const current = this.archive.current(resource);
    const changed = { ...current, data: change(current.data) } as Kind;
    if (this.archive.areSame(current, changed)) return;
    this.#checkTop();
    this.#isSkeletonChanged ||= resource.type !== 'LOD';
    if (this.archive.holds(resource.id)) this.#isChanged = this.archive.replace(resource, changed);
  }

  #checkTop(): void {
    const { id } = this.model.top;
    if (this.archive.holds(id)) return;
    const output = quote(fileNameOf(this.archive.job.path));
    refuseEdit(
      `${this.library.label(id)} is in a shared archive, and not in ${output}.`,
      'To change it in every level, give that archive as the output.',
    );
  }

  /** Names the other archives that hold or show the model, if it has changed. */
  async reportOthers(): Promise<void> {
    if (!this.#isChanged) return;
    const { path, report } = this.archive.job;
    const { id } = this.model.top;
    const elsewhere = (await this.#findMentions()).filter(({ archive }) => archive !== path);
    const listOf = (mentions: Mention[]): string[] => [...new Set(mentions.map(({ archive }) => fileNameOf(archive)))];
    const holders = listOf(elsewhere.filter((mention) => mention.id === id));
    const showing = elsewhere.filter(({ typeId, names }) => SHOWS_MODELS.includes(typeId) && names.has(id));
    const stale = this.#isSkeletonChanged ? listOf(showing).filter((name) => !holders.includes(name)) : [];
    if (stale.length > 0)
      report.add(
        TOTEM.SKELETON_ELSEWHERE,
        `${this.library.label(id)} is shown in ${listSome(stale.map(quote), MOST_NAMED)}.`,
        { subjects: stale },
      );
    if (holders.length === 0) return;
    const message = `${this.library.label(id)} is also in ${listSome(holders.map(quote), MOST_NAMED)}.`;
    report.add(TOTEM.MODEL_ELSEWHERE, message, { subjects: holders });
  }
}

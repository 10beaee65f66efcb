import { quote, type Reporter } from '../../../core/diagnostics.js';
import { asciiName } from '../../../core/text/ascii.js';
import { UniqueNames } from '../../../core/text/names.js';
import { TOTEM } from '../codes.js';
import { leafOfName, type Names, stemOfName } from '../document/names.js';
import type { Embedded } from '../document/records/node.js';
import type { Payloads, ResourceType, TypedResource } from '../document/types.js';

/** Those of NODE, LOD, MESH and BITMAP are the games'; the others follow their pattern. */
const SUFFIXES: Partial<Record<ResourceType, string>> = {
  ANIMATION: '.TANIM',
  BITMAP: '.TGA',
  NODE: '.T3DNODE',
  USERDEFINE: '.T3DNODE_UDEF',
};

export interface Ids {
  id: number;
  shortId: number;
}

// A name table has one byte for each character, and one line for each name.
const ILLEGAL_CHARACTERS = /[^ -~\xa0-\xff]|"/gu;

/** For a new name. One that is not ASCII would make libchum refuse the whole archive. */
function legalName(name: string): string {
  return asciiName(name).replace(/[">]/g, '_');
}

/** "DB:>LEVEL>" for "level". */
export function folderNamed(name: string): string {
  return `DB:>${legalName(name.toUpperCase())}>`;
}

/** Names and collects the resources that are made for an archive. */
export class NewResources {
  readonly resources: TypedResource[] = [];
  readonly #unique = new UniqueNames();
  readonly #taken: Set<number>;
  readonly #bones = new Set([0]);

  /** `folder` starts each name, as in "DB:>LEVEL>". `taken` are the ids that the archive has already. */
  constructor(
    readonly names: Names,
    private readonly folder: string,
    readonly report: Reporter,
    taken: number[] = [],
  ) {
    this.#taken = new Set([0, ...taken]);
  }

  /** Different names may have one hash, so it is the ids that are kept apart. */
  #take(wanted: string, folder: string, suffix: string, taken: Set<number>): string {
    const stem = legalName(wanted);
    let name: string;
    do name = this.#unique.take(folder + stem, suffix);
    while (taken.has(this.names.idOf(name)));
    if (name !== folder + wanted + suffix)
      this.report.add(TOTEM.NAMES_CHANGED, `${quote(wanted)} became ${quote(name)}.`);
    return name;
  }

  /** Animations find bones by name, in whatever skeleton plays them; so no two in the archive share one. */
  nameBone(wanted: string): number {
    const id = this.names.enter(this.#take(wanted || 'bone', '', '', this.#bones));
    this.#bones.add(id);
    return id;
  }

  /** `former` is the whole name that it had in an archive. It is used if it still fits `wanted`, and is free. */
  name(type: ResourceType, wanted: string, former = ''): Ids {
    const { names } = this;
    const isUsable = wanted !== '' && stemOfName(former) === wanted && former.search(ILLEGAL_CHARACTERS) < 0;
    const name =
      isUsable && !this.#taken.has(names.idOf(former))
        ? former
        : this.#take(wanted || type, this.folder, SUFFIXES[type] ?? `.T${type}`, this.#taken);
    names.enter(type);
    const id = names.enter(name);
    this.#taken.add(id);
    return { id, shortId: names.enter(stemOfName(name)) };
  }

  /** The id for `owner`'s own copy of a record. Its name ends as the original's does, so a scene calls both alike. */
  nameCopy(original: number, owner: number): number {
    const { names } = this;
    const folder = this.folder + legalName(names.stemOf(owner));
    const leaf = legalName(leafOfName(names.nameOf(original)));
    let name = `${folder}>${leaf}`;
    for (let number = 2; this.#taken.has(names.idOf(name)); number++) name = `${folder}_${number}>${leaf}`;
    const id = names.enter(name);
    this.#taken.add(id);
    return id;
  }

  add<Type extends ResourceType>(type: Type, ids: Ids, data: Payloads[Type]): TypedResource<Type> {
    const resource = { type, ...ids, data } as TypedResource<Type>;
    this.resources.push(resource as TypedResource);
    return resource;
  }

  /** What a node embeds for its use of `source`. */
  embed<Type extends Embedded['type']>(
    type: Type,
    source: Ids,
    data: Extract<Embedded, { type: Type }>['data'],
  ): Embedded {
    this.names.enter(type);
    const id = this.names.enter(`${this.names.nameOf(source.id)}_DATA`);
    return { type, id, shortId: source.shortId, data } as Embedded;
  }
}

// An archive holds no names, only their hashes.
import { crc32 } from '../../../core/binary/bytes.js';
import { encodeLatin1 } from '../../../core/text/text.js';

const HEX_ID = /^0x[0-9a-f]{8}$/i;

/** The id of a name, such as "DB:>LEVELS>MAP.TWORLD". The case of the letters A to Z does not count. */
export function hashName(name: string): number {
  return crc32(encodeLatin1(name.replace(/[a-z]+/g, (letters) => letters.toUpperCase())));
}

export function hexOf(id: number): string {
  return `0x${id.toString(16).toUpperCase().padStart(8, '0')}`;
}

/** The hash of a name, or the id that a hexadecimal number spells. */
export function idOfName(name: string): number {
  return HEX_ID.test(name) ? Number(name) : hashName(name);
}

export function typesById<Type extends string>(types: Type[]): ReadonlyMap<number, Type> {
  return new Map(types.map((type) => [hashName(type), type]));
}

/** "ARM.TLOD" for "DB:>LEVEL>ARM.TLOD". */
export function leafOfName(name: string): string {
  return name.slice(name.lastIndexOf('>') + 1);
}

/** "ARM" for "DB:>LEVEL>ARM.TLOD". */
export function stemOfName(name: string): string {
  return leafOfName(name).replace(/(?<=.)\.[^.]*$/, '');
}

/** Names and ids both ways. An id with no name goes by its hexadecimal number, as in "0x80917BF5". */
export class Names {
  readonly #names = new Map<number, string>();
  readonly #ids = new Map<string, number>();
  /** The names that `enter` met for the first time. */
  readonly entered: NameEntry[] = [];

  constructor(entries: readonly NameEntry[] = []) {
    this.add(entries);
  }

  /** Of two names for one id, the first counts. */
  add(entries: readonly NameEntry[]): void {
    for (const { id, name } of entries) {
      if (!this.#names.has(id)) this.#names.set(id, name);
      if (!this.#ids.has(name)) this.#ids.set(name, id);
    }
  }

  has(id: number): boolean {
    return this.#names.has(id);
  }

  nameOf(id: number): string {
    return this.#names.get(id) ?? hexOf(id);
  }

  stemOf(id: number): string {
    return stemOfName(this.nameOf(id));
  }

  idOf(name: string): number {
    return this.#ids.get(name) ?? idOfName(name);
  }

  /** As `idOf`, for a name that a name table should list from now on. */
  enter(name: string): number {
    const entry = { id: this.idOf(name), name };
    if (!this.has(entry.id) && !HEX_ID.test(name) && entry.id !== 0 && !/[\0\r\n]/.test(name)) {
      this.add([entry]);
      this.entered.push(entry);
    }
    return entry.id;
  }
}

export interface NameEntry {
  /** Unsigned, as in an archive; the file has it signed. */
  id: number;
  name: string;
  /** The text of a line that is not written the usual way. It is used for as long as it has this id and name. */
  spelling?: string;
}

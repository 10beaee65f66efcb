// The fields of records. One function loads `n\obj` for some kind of record, and another, far away, animates `n\obj`
// for the same kind. So each handle that is put in a field is noted with the record's kind and the Case around it.

import { getOrCreate } from '../../../core/collections.js';
import type { Memory } from './memory.js';
import type { Outline, Routine } from './outline.js';
import type { Scalar } from './syntax.js';
import {
  type BlitzRecord,
  choiceOf,
  guess,
  type Handle,
  isA,
  isHandle,
  isScalar,
  optionsOf,
  settled,
  type Value,
} from './values.js';

/** The known values of a record's kind fields. */
type Kind = Map<string, Scalar>;

interface Note {
  handle: Handle;
  kind: Kind;
  /** The strings and the names of constants in the Cases around the assignment. */
  labels: string[];
  isFromConstructor: boolean;
}

const MOST_NOTES = 2000;
const LONGEST_KEY = 300;
/** A field with more models than this was filled by a Select on something unknown, and the notes tell more. */
const MOST_MODELS = 2;

const subjectOf = (handle: Handle): string => (handle.is === 'entity' ? handle.mesh.path : handle.key);

export class Records {
  readonly #memory: Memory;
  readonly #outline: Outline;
  readonly #spend: (steps: number) => void;
  /** By "type\field", and then by all that a note says. */
  readonly #notes = new Map<string, Map<string, Note>>();
  /** The notes of the records that are being made, whose kind may be set after their model. */
  readonly #pending = new WeakMap<BlitzRecord, Map<string, string[]>>();
  readonly #kindFields = new Map<string, string[]>();

  constructor(memory: Memory, outline: Outline, spend: (steps: number) => void) {
    this.#memory = memory;
    this.#outline = outline;
    this.#spend = spend;
    for (const [type, field] of [...outline.kindFields].map((key) => key.split('\\')))
      getOrCreate(this.#kindFields, type, () => []).push(field);
  }

  create(type: string, isMade: boolean): BlitzRecord {
    return { is: 'record', key: `record ${type}`, type, isMade, fields: this.#memory.table() };
  }

  kindOf({ type, fields }: BlitzRecord): Kind {
    const kind: Kind = new Map();
    for (const field of this.#kindFields.get(type) ?? []) {
      const value = settled(fields.slots.get(field)?.value);
      if (isScalar(value)) kind.set(field, value);
    }
    return kind;
  }

  /** The `field` of an array includes the index, as in "objects[2]". */
  read(record: BlitzRecord, field: string, labels: string[]): Value {
    const own = this.#memory.read(this.#memory.slotIn(record.fields, field));
    const key = `${record.type}\\${field}`;
    if (isScalar(own)) return this.#outline.kindFields.has(key) ? own : guess(own);
    const isVague =
      isA(own, 'choice') && optionsOf(own).filter(({ value }) => isA(value, 'entity')).length > MOST_MODELS;
    if (isVague) return this.#recall(key, record, labels);
    const isUnknown = isA(own, 'slot') || (isA(own, 'record') && !own.isMade);
    return isUnknown ? (this.#recall(key, record, labels) ?? own) : guess(own);
  }

  write(
    record: BlitzRecord,
    field: string,
    value: Value,
    { labels, routine }: { labels: string[]; routine: Routine },
  ): void {
    this.#memory.write(this.#memory.slotIn(record.fields, field), value);
    const key = `${record.type}\\${field}`;
    if (isScalar(value) && this.#outline.kindFields.has(key)) this.#noteAgain(record);
    if (typeof value !== 'object') return;
    for (const { value: handle } of optionsOf(value)) {
      if (!isHandle(handle) || (handle.is === 'record' && !handle.isMade)) continue;
      if (handle.is === 'entity' && record.key.length < LONGEST_KEY) record.key += ` ${handle.mesh.path}`;
      this.#note(record, key, {
        handle,
        kind: this.kindOf(record),
        labels,
        isFromConstructor: routine.makes.has(record.type),
      });
    }
  }

  #note(record: BlitzRecord, key: string, note: Note): void {
    const notes = getOrCreate(this.#notes, key, () => new Map());
    const text = [note.handle.key, ...note.kind, '', ...note.labels].join('\n');
    if (notes.size < MOST_NOTES) notes.set(text, note);
    const pending = this.#pending.get(record) ?? new Map<string, string[]>();
    this.#pending.set(record, pending);
    if (record.isMade) getOrCreate(pending, key, () => []).push(text);
  }

  #noteAgain(record: BlitzRecord): void {
    const pending = this.#pending.get(record) ?? [];
    this.#pending.delete(record);
    for (const [key, texts] of pending) {
      this.#spend(texts.length);
      for (const text of texts) {
        const note = this.#notes.get(key)?.get(text);
        this.#notes.get(key)?.delete(text);
        if (note) this.#note(record, key, { ...note, kind: new Map([...this.kindOf(record), ...note.kind]) });
      }
    }
  }

  /** The notes of the same kind; else of the same Case; else all that could apply, if they agree. */
  #recall(key: string, record: BlitzRecord, labels: string[]): Value {
    const notes = this.#notes.get(key);
    if (!notes) return undefined;
    this.#spend(notes.size >> 3);
    const kind = [...this.kindOf(record)];
    const possible = [...notes.values()].filter((note) =>
      kind.every(([field, value]) => (note.kind.get(field) ?? value) === value),
    );
    let found = possible.filter((note) => kind.some(([field]) => note.kind.has(field)));
    if (found.length === 0) found = possible.filter((note) => note.labels.some((label) => labels.includes(label)));
    if (found.length === 0) {
      if (possible.some(({ handle }) => subjectOf(handle) !== subjectOf(possible[0].handle))) return undefined;
      // A kind has what a constructor gives to every record. A search by name, as in a cache, finds only that name.
      const isSearch = kind.some(([, value]) => typeof value === 'string');
      found = possible.filter(({ isFromConstructor }) => kind.length === 0 || (isFromConstructor && !isSearch));
    }
    return choiceOf(found.map(({ handle }) => ({ value: handle, when: [] })));
  }
}

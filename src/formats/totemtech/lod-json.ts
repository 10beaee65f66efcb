// A LOD as JSON that people can edit: names for ids and symbols, and no junk.
import { CORE } from '../../core/codes.js';
import { isRecord } from '../../core/collections.js';
import { shortestFloat32 } from '../../core/decimal.js';
import { quote, RelicmeshError } from '../../core/diagnostics.js';
import type { Json } from '../../scene/types.js';
import type { Names } from './names.js';
import { type Lod, type LodSlots, SLOT_NAMES, SLOT_SHAPES, type TableEntry } from './records/lod.js';
import { symbolFromJson, symbolToJson } from './symbols.js';

const HIDDEN_FIELDS = ['junk', 'presenceByte'];
/** The numbers that JSON cannot spell are strings. */
const ODD_NUMBERS = ['NaN', 'Infinity', '-Infinity', '-0'];

const shownFields = (value: object): [string, unknown][] =>
  Object.entries(value).filter(([key, field]) => field !== undefined && !HIDDEN_FIELDS.includes(key));

/** For numbers, and lists and objects of them. */
export function numbersToJson(value: unknown): Json {
  if (Array.isArray(value)) return value.map(numbersToJson);
  if (isRecord(value)) return Object.fromEntries(shownFields(value).map(([key, field]) => [key, numbersToJson(field)]));
  if (Object.is(value, -0)) return '-0';
  const number = Number(value);
  if (!Number.isFinite(number)) return String(number);
  return Number.isInteger(number) ? number : shortestFloat32(number);
}

export function lodToJson(lod: Lod, names: Names): Record<string, Json | undefined> {
  const { sphere, box, subtype } = lod.header;
  return {
    subtype,
    flags: lod.flags,
    bounds: numbersToJson({ sphere, box }),
    slots: numbersToJson(lod.slots),
    unknown18: numbersToJson(lod.unknown18),
    parts: lod.parts.map((id) => names.nameOf(id)),
    animations: lod.animations?.map(({ symbol, id }) => ({ symbol: symbolToJson(symbol), name: names.nameOf(id) })),
    sounds: lod.sounds.map(({ symbol, id }) => ({ symbol, name: names.nameOf(id) })),
  };
}

function refuse(field: string, wanted: string): never {
  throw new RelicmeshError(CORE.BAD_JSON, `${field} must be ${wanted}.`, { field });
}

function objectAt(json: unknown, keys: readonly string[], field: string): Record<string, unknown> {
  if (!isRecord(json)) refuse(field, 'an object');
  const stray = Object.keys(json).find((key) => !keys.includes(key));
  return stray === undefined ? json : refuse(field, `without ${quote(stray)}; its keys are ${keys.join(', ')}`);
}

/** Reads JSON of the same shape as `model`, which also gives the hidden fields. */
export function numbersFromJson<Value>(json: unknown, model: Value, field: string): Value {
  if (Array.isArray(model)) {
    if (!Array.isArray(json) || json.length !== model.length) refuse(field, `a list of ${model.length} numbers`);
    return model.map((item, index) => numbersFromJson(json[index], item, `${field}[${index}]`)) as Value;
  }
  if (isRecord(model)) {
    const keys = shownFields(model).map(([key]) => key);
    const given = objectAt(json, keys, field);
    const fields = keys.map((key) => [key, numbersFromJson(given[key], model[key], `${field}.${key}`)]);
    return { ...model, ...Object.fromEntries(fields) };
  }
  const isNumber = typeof json === 'number' || (typeof json === 'string' && ODD_NUMBERS.includes(json));
  return isNumber ? (Number(json) as Value) : refuse(field, 'a number');
}

export function slotsFromJson(json: unknown, original: LodSlots = {}): LodSlots {
  const given = objectAt(json, SLOT_NAMES, 'slots');
  const slotNamed = (name: keyof LodSlots): unknown =>
    numbersFromJson(given[name], original[name] ?? SLOT_SHAPES[name].blank(), `slots.${name}`);
  const isSet = (name: keyof LodSlots): boolean => given[name] !== undefined && given[name] !== null;
  const slots: LodSlots = Object.fromEntries(
    SLOT_NAMES.map((name) => [name, isSet(name) ? slotNamed(name) : undefined]),
  );
  const index = slots.sphere15?.index ?? 0;
  return index === (index | 0) ? slots : refuse('slots.sphere15.index', 'a whole number of 32 bits, with a sign');
}

function shortFromJson(json: unknown, field: string): number {
  return typeof json === 'number' && json === (json & 0xffff) ? json : refuse(field, 'a whole number from 0 to 65535');
}

function listFromJson<Item>(json: unknown, field: string, read: (item: unknown, field: string) => Item): Item[] {
  return Array.isArray(json) ? json.map((item, index) => read(item, `${field}[${index}]`)) : refuse(field, 'a list');
}

/** `original` gives the junk. Names that are new are entered in `names`. */
export function lodFromJson(json: unknown, original: Lod, names: Names): Lod {
  const given = objectAt(json, Object.keys(lodToJson(original, names)), 'The LOD');
  const readId = (name: unknown, field: string): number =>
    typeof name === 'string' ? names.enter(name) : refuse(field, 'a name');
  const readEntry = (item: unknown, field: string): TableEntry => {
    const { symbol, name } = objectAt(item, ['symbol', 'name'], field);
    return {
      symbol: symbolFromJson(symbol) ?? refuse(`${field}.symbol`, 'a whole number, or a name such as "Walk"'),
      id: readId(name, `${field}.name`),
    };
  };
  const { sphere, box, kind } = original.header;
  const subtype = shortFromJson(given.subtype, 'subtype');
  return {
    header: { ...numbersFromJson(given.bounds, { sphere, box }, 'bounds'), kind, subtype },
    slots: slotsFromJson(given.slots, original.slots),
    unknown18: numbersFromJson(given.unknown18, original.unknown18, 'unknown18'),
    flags: shortFromJson(given.flags, 'flags'),
    parts: listFromJson(given.parts, 'parts', readId),
    animations: given.animations === undefined ? undefined : listFromJson(given.animations, 'animations', readEntry),
    sounds: listFromJson(given.sounds, 'sounds', readEntry),
  };
}

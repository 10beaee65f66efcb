// A LOD as JSON that people can edit: names for ids and symbols, and no junk.

import * as v from 'valibot';
import { i32 } from '../../../core/binary/layout-values.js';
import { isRecord } from '../../../core/collections.js';
import { checkJson, storedAs, wholeNumber } from '../../../core/json.js';
import { shortestFloat32 } from '../../../core/text/decimal.js';
import type { Json } from '../../../scene/types.js';
import type { Names } from '../document/names.js';
import { type Lod, type LodSlots, SLOT_NAMES, SLOT_SHAPES, type TableEntry } from '../document/records/lod.js';
import { symbolFromJson, symbolToJson } from '../document/symbols.js';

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

const NUMBER = v.pipe(
  v.custom<number | string>((json) => typeof json === 'number' || ODD_NUMBERS.includes(json as string), 'a number'),
  v.transform(Number),
);

export const SYMBOL = v.pipe(
  v.unknown(),
  v.transform(symbolFromJson),
  v.number('a whole number, or a name such as "Walk"'),
);

/** JSON of the same shape as `model`, which also gives the hidden fields. */
export function numbersLike<Value>(model: Value): v.GenericSchema<unknown, Value> {
  let schema: v.GenericSchema = NUMBER;
  if (Array.isArray(model)) schema = v.strictTuple(model.map(numbersLike), `a list of ${model.length} numbers`);
  else if (isRecord(model)) {
    const entries = shownFields(model).map(([key, field]) => [
      key,
      key === 'index' ? storedAs(i32, 'a whole number of 32 bits, with a sign') : numbersLike(field),
    ]);
    schema = v.pipe(
      v.strictObject(Object.fromEntries(entries)),
      v.transform((given) => ({ ...model, ...given })),
    );
  }
  return schema as v.GenericSchema<unknown, Value>;
}

/** `original` gives the junk. */
export function slotsSchema(original: LodSlots = {}): v.GenericSchema<unknown, LodSlots> {
  const entries = SLOT_NAMES.map((name) => [name, v.nullish(numbersLike(original[name] ?? SLOT_SHAPES[name].blank()))]);
  return v.pipe(
    v.strictObject(Object.fromEntries(entries)),
    v.transform((given) => Object.fromEntries(SLOT_NAMES.map((name) => [name, given[name] ?? undefined]))),
  );
}

/** Reads the file at `path`. `original` gives the junk. Names that are new are entered in `names`. */
export function lodFromJson(json: unknown, original: Lod, names: Names, path = 'the LOD'): Lod {
  const name = v.pipe(
    v.string('a name'),
    v.transform((text) => names.enter(text)),
  );
  const table = v.array(
    v.pipe(
      v.strictObject({ symbol: SYMBOL, name }),
      v.transform(({ symbol, name: id }): TableEntry => ({ symbol, id })),
    ),
  );
  const { sphere, box, kind } = original.header;
  const schema = v.strictObject({
    subtype: wholeNumber(0, 0xffff),
    flags: wholeNumber(0, 0xffff),
    bounds: numbersLike({ sphere, box }),
    slots: slotsSchema(original.slots),
    unknown18: numbersLike(original.unknown18),
    parts: v.array(name),
    animations: v.optional(table),
    sounds: table,
  });
  const { bounds, subtype, animations, ...lod } = checkJson(schema, json, path);
  return { header: { ...bounds, kind, subtype }, animations, ...lod };
}

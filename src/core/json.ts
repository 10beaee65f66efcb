// JSON that users edit, checked by Valibot schemas. A schema's message says what the value must be.
import * as v from 'valibot';
import { accepts, type Layout } from './binary/layout.js';
import { describeField } from './binary/records.js';
import { CORE } from './codes.js';
import { isRecord } from './collections.js';
import { type DiagnosticKind, quote, RelicmeshError, type Reporter } from './diagnostics.js';
import { decodeTextFile } from './text/text.js';

const WANTED_BY_TYPE: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
};

type Issue = v.BaseIssue<unknown>;

function wantedBy({ type, expected, input }: Issue): string {
  if (!type.endsWith('object'))
    return WANTED_BY_TYPE[type] ?? `one of ${expected?.replace(/[()]/g, '').replaceAll(' |', ',')}`;
  return expected === 'never' ? 'left out, as there is no such key' : input === undefined ? 'given' : 'an object';
}

const fieldOf = ({ path }: Issue): string => describeField(path?.map(({ key }) => key as string | number) ?? []);

export function wholeNumber(low = 0, high = 0xffffffff): v.GenericSchema<number> {
  const fits = (value: unknown): boolean =>
    Number.isInteger(value) && (value as number) >= low && (value as number) <= high;
  return v.custom(fits, `a whole number from ${low} to ${high}`);
}

/** A value that a field of a record can hold. */
export function storedAs<Value>(layout: Layout<Value>, wanted = 'a value that fits its field'): v.GenericSchema<Value> {
  return v.custom((value) => accepts(layout, value), wanted);
}

export function parseJsonFile(file: Uint8Array, what: string): unknown {
  try {
    return JSON.parse(decodeTextFile(file));
  } catch (error) {
    throw new RelicmeshError(CORE.BAD_JSON, `${what} is not valid JSON: ${(error as Error).message}.`);
  }
}

/** The strict policy, for manifests: the first wrong value is an error with its place in the file `what`. */
export function checkJson<Value>(schema: v.GenericSchema<unknown, Value>, json: unknown, what: string): Value {
  const { output, issues } = v.safeParse(schema, json, { abortEarly: true, message: wantedBy });
  if (!issues) return output;
  const field = fieldOf(issues[0]);
  const subject = field ? `In ${what}, ${field}` : what;
  throw new RelicmeshError(CORE.BAD_JSON, `${subject} must be ${issues[0].message}.`, field ? { field } : undefined);
}

/** Reads one family's part of the extras of a scene, a node or a material. */
export type ExtrasReader<Value> = (
  owner: { name: string; extras?: Record<string, unknown> } | undefined,
  report?: Reporter,
) => Value;

/**
 * The lenient policy, for extras: a wrong value gets a warning, and its key takes the default.
 * Every key of `entries` must be optional.
 */
export function extrasReader<Entries extends v.ObjectEntries>(
  family: string,
  entries: Entries,
  ignored: DiagnosticKind = CORE.EXTRAS_IGNORED,
): ExtrasReader<v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  const schema = v.object(entries);
  return (owner, report) => {
    const warn = (field: string, wanted: string): void =>
      report?.add(ignored, `The "${field}" of ${quote(owner?.name ?? '')} cannot be used: it must be ${wanted}.`);
    const given = owner?.extras?.[family] ?? {};
    if (!isRecord(given)) warn(family, 'an object');
    const json = isRecord(given) ? structuredClone(given) : {};
    for (;;) {
      const { output, issues } = v.safeParse(schema, json, { message: wantedBy });
      if (!issues) return output;
      // Where a key is needed and absent, the one around it goes.
      const culprits = issues.map(({ path = [] }) =>
        path.findLast(({ type, value }) => type === 'object' && value !== undefined),
      );
      for (const [at, culprit] of culprits.entries()) {
        if (!culprit) throw new TypeError(`The extras of ${family} have a key that is not optional.`);
        warn(fieldOf(issues[at]), issues[at].message);
        delete (culprit.input as Record<string, unknown>)[culprit.key as string];
      }
    }
  };
}

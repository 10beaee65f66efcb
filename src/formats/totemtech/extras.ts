// Reading back what a conversion to glTF put in the extras. It is text that users edit, so all of it is checked.
import { isRecord } from '../../core/collections.js';
import { quote, RelicmeshError, type Reporter } from '../../core/diagnostics.js';
import type { Extras } from '../../scene/types.js';
import { TOTEM } from './codes.js';

/** The fields of one object. One that is absent, or has to be reported as wrong, is undefined. */
export class ExtraFields {
  readonly #fields: Record<string, unknown>;

  constructor(
    json: unknown,
    private readonly owner: string,
    private readonly report: Reporter,
  ) {
    this.#fields = isRecord(json) ? json : {};
  }

  static of({ name, extras }: { name: string; extras?: Extras }, report: Reporter): ExtraFields {
    return new ExtraFields(extras?.totemtech, name, report);
  }

  /** `parse` refuses a value by giving undefined or by raising a RelicmeshError. */
  read<Value>(key: string, parse: (json: unknown) => Value | undefined): Value | undefined {
    const json = this.#fields[key];
    if (json === undefined) return undefined;
    let reason = '';
    try {
      const value = parse(json);
      if (value !== undefined) return value;
    } catch (error) {
      if (!(error instanceof RelicmeshError)) throw error;
      reason = ` ${error.message}`;
    }
    this.report.add(TOTEM.EXTRAS_IGNORED, `The "${key}" of ${quote(this.owner)} cannot be used.${reason}`);
    return undefined;
  }

  text(key: string): string | undefined {
    return this.read(key, (json) => (typeof json === 'string' ? json : undefined));
  }

  number(key: string): number | undefined {
    return this.read(key, (json) => (typeof json === 'number' ? json : undefined));
  }

  integer(key: string, low = 0, high = 0xffffffff): number | undefined {
    return this.read(key, (json) =>
      typeof json === 'number' && Number.isInteger(json) && json >= low && json <= high ? json : undefined,
    );
  }

  list(key: string): unknown[] {
    return this.read(key, (json) => (Array.isArray(json) ? json : undefined)) ?? [];
  }

  objects(key: string): ExtraFields[] {
    return this.list(key).map((json) => new ExtraFields(json, this.owner, this.report));
  }

  /** The objects of a list, by the text that each has under `nameKey`. */
  objectsBy(key: string, nameKey: string): Map<string | undefined, ExtraFields> {
    return new Map(this.objects(key).map((fields) => [fields.text(nameKey) ?? '', fields]));
  }
}

// The `key = value` lines of .fpe and .fps files.

export interface Field {
  value: string;
  line: number;
}

/** By key, in lower case. The last of a key wins. */
export type Fields = Map<string, Field>;

export function parseFields(text: string): Fields {
  const fields: Fields = new Map();
  for (const [i, line] of text.split(/\r\n?|\n/).entries()) {
    const at = line.indexOf('=');
    const key = line.slice(0, Math.max(at, 0)).trim().toLowerCase();
    const [value] = line.slice(at + 1).split(';', 1);
    if (/^\w+$/.test(key)) fields.set(key, { value: value.trim(), line: i + 1 });
  }
  return fields;
}

export const textOf = (fields: Fields, key: string): string => fields.get(key)?.value ?? '';

/** As the engine reads it: 0 where the value does not start with a number. */
export function numberOf(fields: Fields, key: string): number {
  const number = Number.parseFloat(textOf(fields, key));
  return Number.isFinite(number) ? number : 0;
}

/** The numbers that follow `prefix` in keys, in ascending order: 0 and 2 for "anim0" and "anim2". */
export function numbersAfter(fields: Fields, prefix: string): number[] {
  const endings = [...fields.keys()].flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  return endings.flatMap((ending) => (/^(0|[1-9]\d{0,8})$/.test(ending) ? Number(ending) : [])).sort((a, b) => a - b);
}

// An option is declared once. Its type, its check, its flag, its help and its control in the viewer follow from that.

/** The values that an option takes. */
export interface OptionType<Value> {
  /** What a value must be, for messages. */
  wanted: string;
  /** The same for a flag, where its text looks unlike the value. */
  wantedAsText?: string;
  accepts(value: unknown): value is Value;
  /** The value, or one item of a list, that a flag's text means. A switch takes no text. */
  parse?(text: string): unknown;
  /** The value once its flag has been given with `item`, for a flag that may be repeated. */
  collect?(earlier: Value | undefined, item: unknown): Value;
  choices?: readonly (string | number)[];
  /** The same values in JSON Schema, for editors of recipes. */
  schema?: object;
  /** The value with each path in it changed. */
  mapPaths?(value: Value, change: (path: string) => string): Value;
}

export type Direction = 'load' | 'save';

export interface OptionSpec<Value = unknown> {
  type: OptionType<Value>;
  on: Direction | 'both';
  help: string;
  /** What the help calls the flag's value. */
  argument?: string;
  /** The flag without its dashes, where it is not the option's name in kebab case. False if it has no flag. */
  flag?: string | false;
  /** The value that is the same as leaving the option out. A switch that is usually on gets a `--no-` flag. */
  usual?: Value;
  /** Only a Scene can do what it asks, so a file that keeps its format is rebuilt and not copied. */
  needsScene?: boolean;
  /** The file that it names may be updated, and is an input only where it is read. */
  mayBeWritten?: boolean;
  /** A switch that the viewer turns on, unless a recipe says otherwise. */
  inViewer?: boolean;
  /** Another option, without which it means nothing. */
  needs?: string;
  /** The command that takes it, beside those that read or write models. */
  alsoIn?: 'extract' | 'pack' | readonly ['extract', 'pack'];
}

export type OptionSpecs = Readonly<Record<string, OptionSpec>>;

/** The options object for these declarations, in these directions. */
export type OptionValues<Specs, On extends Direction = Direction> = {
  -readonly [Name in keyof Specs as Specs[Name] extends { on: On | 'both' } ? Name : never]?: Specs[Name] extends {
    type: OptionType<infer Value>;
  }
    ? Value
    : never;
};

export const toNumber = (text: string): number => (text.trim() === '' ? Number.NaN : Number(text));

export const toggle: OptionType<boolean> = {
  wanted: 'true or false',
  accepts: (value) => typeof value === 'boolean',
  schema: { type: 'boolean' },
};

export const anyText: OptionType<string> = {
  wanted: 'a string',
  accepts: (value) => typeof value === 'string',
  parse: (text) => text,
  schema: { type: 'string' },
};

export const filePath: OptionType<string> = { ...anyText, wanted: 'a path', mapPaths: (path, change) => change(path) };

export function oneOf<const Choice extends string | number>(choices: readonly Choice[]): OptionType<Choice> {
  return {
    wanted: `one of ${choices.join(', ')}`,
    accepts: (value): value is Choice => choices.includes(value as Choice),
    parse: (text) => (typeof choices[0] === 'number' ? toNumber(text) : text.toLowerCase()),
    choices,
    schema: { enum: choices },
  };
}

export function numberIn(low: number, high: number, wanted: string): OptionType<number> {
  return {
    wanted,
    accepts: (value): value is number => typeof value === 'number' && value >= low && value <= high,
    parse: toNumber,
    schema: { type: 'number', minimum: low, maximum: high },
  };
}

export function integerIn(low: number, high = Number.MAX_SAFE_INTEGER): OptionType<number> {
  const type = numberIn(
    low,
    high,
    `a whole number from ${low} ${high < Number.MAX_SAFE_INTEGER ? `to ${high}` : 'up'}`,
  );
  return {
    ...type,
    accepts: (value): value is number => Number.isInteger(value) && type.accepts(value),
    schema: { ...type.schema, type: 'integer' },
  };
}

/** Its flag is given once for each item. */
export function listOf<Item>({ wanted, accepts, parse, mapPaths, schema = {} }: OptionType<Item>): OptionType<Item[]> {
  return {
    wanted: `a list, each item ${wanted}`,
    accepts: (value) => Array.isArray(value) && value.every(accepts),
    parse,
    collect: (earlier = [], item) => [...earlier, item as Item],
    schema: { type: 'array', items: schema },
    mapPaths: mapPaths && ((items, change) => items.map((item) => mapPaths(item, change))),
  };
}

/** As `listOf`, but one item may stand alone. */
export function oneOrMore<Item>(type: OptionType<Item>): OptionType<Item | Item[]> {
  const list = listOf(type);
  return {
    wanted: `${type.wanted}, or a list of them`,
    accepts: (value) => type.accepts(value) || list.accepts(value),
    parse: type.parse,
    collect: (earlier, item) => (earlier === undefined ? item : [earlier, item].flat()) as Item | Item[],
    schema: { anyOf: [type.schema ?? {}, list.schema] },
  };
}

export function appliesTo({ on }: OptionSpec, direction: Direction): boolean {
  return on === direction || on === 'both';
}

/** Whether a value asks for anything: it is not absent, empty, off, or the usual one. */
export function isInForce({ usual = false }: OptionSpec, value: unknown): boolean {
  return value !== undefined && value !== null && value !== usual && !(Array.isArray(value) && value.length === 0);
}

/** Such as "--texture-path" or "--no-helpers". An option that has no flag goes by its name. */
export function flagOf(name: string, { flag, usual }: OptionSpec): string {
  if (flag === false) return name;
  return `--${usual === true ? 'no-' : ''}${flag ?? name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

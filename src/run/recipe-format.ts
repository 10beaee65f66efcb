// A recipe as a file: its check and its JSON Schema, both from the declared options.

import * as v from 'valibot';
import { isRecord } from '../core/collections.js';
import { safeFileName } from '../core/files/paths.js';
import { checkJson } from '../core/json.js';
import { anyText, flagOf, type OptionType, oneOrMore, toggle } from '../core/options.js';
import { declaredOptions } from '../pipeline/options.js';
import type { Options } from '../pipeline/table.js';

type GivenOptions = Omit<Options, 'limits' | 'signal' | 'to'>;

export type RuleOptions = { [Name in keyof GivenOptions]?: GivenOptions[Name] | null };

/** Options for the models that `match`. A null takes back what an earlier rule gave. */
export type RecipeRule = RuleOptions & {
  /** Paths or globs from the recipe's folder, in any letter case. */
  match: string | string[];
  /** The rule is only for the entries of the archive at this path; or with false, for files that are in none. */
  archive?: string | false;
  /** False keeps the rule from the model's looks and further variants. */
  variants?: boolean;
  /** The rule makes a further variant of the model, whose file has this name without an extension. */
  as?: string;
  skip?: boolean;
  comment?: string;
};

export const GLOB_SIGN = /[*?[{]/;

/** The `match` for one path. As it stands, "duck[1].x" would match "duck1.x" too. */
export const literalPattern = (path: string): string => path.replace(new RegExp(GLOB_SIGN, 'g'), '[$&]');

/** The same for equal options, in whatever order their keys are. */
export const keyOfOptions = (options: object): string =>
  JSON.stringify(options, (_, value) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );

const VERSION = 1;
const LONGEST_PATTERN = 1000;

const PATTERN: OptionType<string> = {
  ...anyText,
  wanted: 'a path or a glob',
  accepts: (value): value is string => anyText.accepts(value) && value !== '' && value.length <= LONGEST_PATTERN,
};

const FILE_NAME: OptionType<string> = {
  ...anyText,
  wanted: 'a name for a file, with no folder',
  accepts: (value): value is string => anyText.accepts(value) && safeFileName(value) === value,
};

const ARCHIVE: OptionType<string | false> = {
  wanted: 'the path of an archive, or false',
  accepts: (value): value is string | false => value === false || PATTERN.accepts(value),
  schema: { anyOf: [{ type: 'string' }, { const: false }] },
};

const RULE_KEYS: Record<string, { type: OptionType<unknown>; help: string }> = {
  match: { type: oneOrMore(PATTERN), help: "the models that the rule is for: paths or globs from the recipe's folder" },
  archive: { type: ARCHIVE, help: 'only for the entries of this archive; false: only for files that are in none' },
  variants: { type: toggle, help: "false: not for the model's looks and further variants" },
  as: { type: FILE_NAME, help: "make a further variant with this name; {name} is the model's" },
  skip: { type: toggle, help: 'leave the model out' },
  comment: { type: anyText, help: 'a note for people' },
};

/** In a value that is a table, such as dozens of clips, the error's place is the wrong entry. */
function valueOfType({ accepts, wanted }: OptionType<unknown>): v.GenericSchema {
  return v.lazy((value): v.GenericSchema => {
    const entries = isRecord(value) && accepts({}) ? Object.entries(value) : [];
    const [wrong] = entries.find(([key, item]) => !accepts({ [key]: item })) ?? [];
    return wrong ? v.object({ [wrong]: v.never(wanted) }) : v.custom(accepts, wanted);
  });
}

/** The rules of a parsed recipe. The first wrong key or value is an error with its place in the file `what`. */
export function checkRecipe(json: unknown, what: string): RecipeRule[] {
  const rule = v.strictObject({
    ...Object.fromEntries([...declaredOptions()].map(([name, { type }]) => [name, v.nullish(valueOfType(type))])),
    ...Object.fromEntries(Object.entries(RULE_KEYS).map(([name, { type }]) => [name, v.optional(valueOfType(type))])),
    match: valueOfType(RULE_KEYS.match.type),
  });
  const recipe = v.strictObject({
    version: v.literal(VERSION, `the number ${VERSION}, the only version that this release reads`),
    $schema: v.optional(v.string()),
    comment: v.optional(v.string()),
    rules: v.array(rule),
  });
  const whole = v.pipe(v.custom<v.InferInput<typeof recipe>>(isRecord, 'an object with "version" and "rules"'), recipe);
  return checkJson(whole, json, what).rules as RecipeRule[];
}

/** The text of a recipe's file, one rule to a line. The rules are checked. */
export function recipeJson(rules: RecipeRule[]): string {
  const lines = rules.map(({ match, ...rest }) => `\n    ${JSON.stringify({ match, ...rest })}`);
  const text = `{\n  "version": ${VERSION},\n  "rules": [${lines.join(',')}\n  ]\n}\n`;
  checkRecipe(JSON.parse(text), 'the recipe');
  return text;
}

export function recipeSchema(): object {
  const own = Object.entries(RULE_KEYS).map(([name, { type, help }]) => [name, { description: help, ...type.schema }]);
  const options = [...declaredOptions()].map(([name, option]) => [
    name,
    {
      description: `${option.usual === true ? 'false: ' : ''}${option.help}${option.flag === false ? '' : ` (${flagOf(name, option)})`}`,
      anyOf: [option.type.schema ?? {}, { type: 'null' }],
    },
  ]);
  const properties = Object.fromEntries([...own, ...options]);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A relicmesh recipe',
    // Visual Studio Code reads these two.
    allowComments: true,
    allowTrailingCommas: true,
    type: 'object',
    required: ['version', 'rules'],
    additionalProperties: false,
    properties: {
      $schema: { type: 'string' },
      version: { const: VERSION },
      comment: { type: 'string' },
      rules: { type: 'array', items: { type: 'object', required: ['match'], additionalProperties: false, properties } },
    },
  };
}

// All that the page does to the models, as one recipe. Models are read through it, so the command can do the same.

import type { LoadOptions, Recipe, RecipeRule } from 'relicmesh';
import type { ModelRef } from 'relicmesh/toolkit';
import {
  choiceOf,
  FORMATS,
  joinPath,
  lookOf,
  mapOptionPaths,
  pathsInOptions,
  relativePath,
  safeFileName,
  switchOf,
} from 'relicmesh/toolkit';
import type { Library } from './library.js';

/** A null takes back what an earlier rule gave. */
export type Changes = Omit<RecipeRule, 'match'>;

const EVERY_MODEL = '**';

/** A rule for the formats whose rows have this option. */
function ruleForTakers(name: keyof Changes, value: unknown): RecipeRule[] {
  const extensions = FORMATS.filter(({ options }) => options?.[name]).flatMap((format) => format.extensions);
  return extensions.length > 0 ? [{ match: extensions.map((end) => `**/*${end}`), [name]: value }] : [];
}

const keyOf = ({ path, select }: ModelRef): string => JSON.stringify([path, select]);

export class RecipeDraft {
  /** The toolbar's reading, for every model that has the choice. Undefined leaves it to the rules. */
  reading?: LoadOptions['blitz3d'] | null;
  readonly #edits = new Map<string, { target: ModelRef; changes: Changes }>();
  /** The files that the user added and a model has used. */
  readonly #used = new Set<string>();

  constructor(public library: Library) {
    this.reading = library.options.blitz3d;
  }

  /** Where the recipe's paths start, and so where it is to be kept. */
  get folder(): string {
    return this.library.recipe?.folder ?? this.library.root;
  }

  get changedModels(): number {
    return this.#edits.size;
  }

  /** The page's defaults, the recipe that it was opened with, the command's flags, and then the user's changes. */
  get recipe(): Recipe {
    const { recipe, options, only } = this.library;
    const given = recipe?.rules ?? [];
    const { limits: _limits, blitz3d: _blitz3d, select, ...flags } = options;
    const defaults: RecipeRule[] = [
      ...(only ? [] : [{ match: EVERY_MODEL, root: this.#fromFolder(this.library.root) }]),
      ...(this.#hasPropsToShow() ? ruleForTakers('props' as keyof Changes, true) : []),
    ];
    const isSettled = (rule: RecipeRule): boolean =>
      given.some((other) => JSON.stringify(other) === JSON.stringify(rule));
    const common = { ...flags, ...(only && select !== undefined && { select }) };
    const rules = [
      ...defaults.filter((rule) => !isSettled(rule)),
      ...given,
      ...(Object.keys(common).length > 0 ? [this.#rule(EVERY_MODEL, common)] : []),
      ...(this.reading === undefined ? [] : ruleForTakers('blitz3d', this.reading)),
      ...[...this.#edits.values()].map(({ target: { path, select: name }, changes }) => {
        const variant =
          name === undefined
            ? {}
            : {
                as: lookOf(name) ?? (switchOf(name) ? `{name}_${switchOf(name)}` : safeFileName(name)),
                ...choiceOf(name),
              };
        return this.#rule(this.#fromFolder(path), { ...variant, ...changes });
      }),
    ];
    return { folder: this.folder, rules };
  }

  /** The files that the command would not find on the disk, by their paths from the recipe's folder. */
  get attachments(): Map<string, File> {
    const named = [...this.#edits.values()].flatMap(({ changes }) => pathsInOptions(changes));
    const paths = [...this.library.added].filter((path) => this.#used.has(path) || named.includes(path));
    return new Map(paths.map((path) => [this.#fromFolder(path), this.library.files.get(path) as File]));
  }

  hasChanges(target: ModelRef): boolean {
    return this.#edits.has(keyOf(target));
  }

  change(target: ModelRef, changes: Changes): void {
    this.#edits.set(keyOf(target), { target, changes: { ...this.#edits.get(keyOf(target))?.changes, ...changes } });
  }

  reset(target: ModelRef): void {
    this.#edits.delete(keyOf(target));
  }

  noteUse(pathsRead: Set<string>): void {
    for (const path of this.library.added) if (pathsRead.has(path)) this.#used.add(path);
  }

  /** A rule that matched nothing would be a warning in the command. */
  #hasPropsToShow(): boolean {
    const extensions = FORMATS.filter(({ options }) => options?.props).flatMap((format) => format.extensions);
    return [...this.library.files.keys()].some((path) => extensions.some((end) => path.toLowerCase().endsWith(end)));
  }

  #fromFolder(path: string): string {
    return (relativePath(this.folder, joinPath(path)) ?? path) || '.';
  }

  #rule(match: string, changes: Changes): RecipeRule {
    return { match, ...mapOptionPaths(changes, (path) => this.#fromFolder(path)) };
  }
}

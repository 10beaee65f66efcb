// All that follows from the options which the rows declare.

import { CORE } from '../core/codes.js';
import { getOrCreate, isRecord } from '../core/collections.js';
import type { Diagnostic } from '../core/diagnostics.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { joinPath } from '../core/files/paths.js';
import { appliesTo, type Direction, flagOf, isInForce, type OptionSpec, type OptionSpecs } from '../core/options.js';
import type { Format, Job } from '../formats/format.js';
import { COMMON_OPTIONS } from '../formats/options.js';
import { PIPELINE } from './codes.js';
import { FORMATS, GAMES } from './table.js';

/** Settings of a call, which no row declares. */
const CALL_SETTINGS = ['limits', 'signal', 'report', 'trace', 'to', 'force'];

export interface DeclaredOption extends OptionSpec {
  name: string;
  /** The ids of the formats that take it; none for an option of every format. */
  formats: string[];
}

let allDeclared: ReadonlyMap<string, DeclaredOption> | undefined;

export function declaredOptions(): ReadonlyMap<string, DeclaredOption> {
  allDeclared ??= collectOptions();
  return allDeclared;
}

function collectOptions(): Map<string, DeclaredOption> {
  const declared = new Map<string, DeclaredOption>();
  for (const { id, options = {} } of [{ id: undefined, options: COMMON_OPTIONS as OptionSpecs }, ...FORMATS]) {
    for (const [name, spec] of Object.entries(options)) {
      const option = getOrCreate(declared, name, () => ({ ...spec, name, formats: [] }));
      if (id) option.formats.push(id);
    }
  }
  return declared;
}

/** The declared options that have a value here, with that value. */
function givenIn(options: object): [DeclaredOption, unknown][] {
  const declared = declaredOptions();
  const given: [DeclaredOption, unknown][] = [];
  for (const [name, value] of Object.entries(options)) {
    const option = declared.get(name);
    if (option && value !== undefined && value !== null) given.push([option, value]);
  }
  return given;
}

export function checkOptions(options: object): void {
  for (const [{ name, type }, value] of givenIn(options)) {
    if (type.accepts(value)) continue;
    const shown = isRecord(value) ? JSON.stringify(value) : value;
    throw new RelicmeshError(CORE.BAD_OPTION, `${name} must be ${type.wanted}, not ${shown}.`);
  }
}

/** The options with each path in them changed. */
export function mapOptionPaths<Options extends object>(options: Options, change: (path: string) => string): Options {
  const changed = { ...options } as Record<string, unknown>;
  for (const [{ name, type }, value] of givenIn(options))
    if (type.mapPaths) changed[name] = type.mapPaths(value, change);
  return changed as Options;
}

/** The files and folders that the options name. */
export function pathsInOptions(options: object, takes?: (option: DeclaredOption) => boolean): string[] {
  const paths: string[] = [];
  for (const [option, value] of givenIn(options))
    if (takes?.(option) ?? true) option.type.mapPaths?.(value, (path) => paths[paths.push(path) - 1]);
  return paths;
}

/** Whether the options ask for more than the document of a file in this format can give. */
export function needsScene(options: object, format: Format): boolean {
  return givenIn(options).some(([{ name }, value]) => {
    const spec = format.options?.[name] ?? (COMMON_OPTIONS as OptionSpecs)[name];
    return spec?.needsScene && isInForce(spec, value);
  });
}

/** Notes that a job has read or written a format, and so has had a use for its options. */
export function takeOptions(job: Job, { options = {} }: Format, direction: Direction): void {
  for (const [name, spec] of Object.entries(options)) if (appliesTo(spec, direction)) job.optionsTaken.add(name);
}

/** The diagnostics of a job that has ended, with a note for each option that none of its formats takes. */
export function finishJob({ options, optionsTaken, report }: Job): Diagnostic[] {
  const declared = declaredOptions();
  for (const [name, value] of Object.entries(options)) {
    const option = declared.get(name);
    const note = (message: string): void => report.add(PIPELINE.OPTION_UNUSED, message, { subjects: [name] });
    if (value === undefined || CALL_SETTINGS.includes(name)) continue;
    if (!option) note(`There is no option ${quote(name)}.`);
    else if (isInForce(option, value)) {
      const idle = `The option ${name}${option.flag === false ? '' : ` (${flagOf(name, option)})`} had no effect`;
      const work = { load: 'reading', save: 'writing', both: 'reading and writing' }[option.on];
      if (option.formats.length > 0 && !optionsTaken.has(name))
        note(`${idle}: it is for ${work} ${option.formats.join(', ')}.`);
      else if (option.needs && !(option.needs in options)) note(`${idle}: it needs ${option.needs}.`);
    }
  }
  return report.diagnostics;
}

/** The options over the defaults that the games give for them, whose paths start at `workingFolder`. */
export function withGameDefaults<Given extends object>(options: Given, workingFolder: string): Given {
  const defaults = Object.assign({}, ...GAMES.map((game) => game.defaults?.(options)));
  return { ...mapOptionPaths(defaults, (path) => joinPath(workingFolder, path)), ...options };
}

/** The files that the options name, but for those that a writer may update. */
export function inputsInOptions(options: object): string[] {
  return pathsInOptions(options, ({ mayBeWritten }) => !mayBeWritten);
}

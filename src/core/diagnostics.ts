import { getOrCreate } from './collections.js';
export type Severity = 'error' | 'warning' | 'info';

/** Where in a file something was found: a line and column for text, a byte offset for binary data. */
export interface Place {
  line?: number;
  column?: number;
  offset?: number;
  /** The path of the field, such as `meshes[3].vertices`. */
  field?: string;
}

/** One kind of thing that was refused, dropped, guessed or repaired in one file. */
export interface Diagnostic {
  /** Stable across releases. */
  code: string;
  severity: Severity;
  /** What was found, the first time. */
  message: string;
  /** What to do about it. */
  advice: string;
  /** How many times it was found. */
  count: number;
  /** The messages of further finds, where they differ; at most 50. */
  others: string[];
  /** The names that it is about, such as the missing textures. All are kept, each once. */
  subjects: string[];
  /** The options that the advice names, by their keys in the library. */
  options: string[];
  /** The command that the advice names, such as "inspect". */
  command?: string;
  /** Set on a note that the user should see without asking for notes. */
  isImportant?: boolean;
  file?: string;
  place?: Place;
}

/** `options` and `command` are what the advice refers to, so that a program with no command line can give its own. */
type Details = Partial<Pick<Diagnostic, 'options' | 'command' | 'isImportant'>>;

export interface DiagnosticKind extends Details {
  code: string;
  severity: Severity;
  meaning: string;
  advice: string;
}

/** Declares a module's diagnostics. docs/reference/diagnostics.md is generated from these tables. */
export function defineCodes<Name extends string>(
  prefix: string,
  table: Record<Name, [severity: Severity, meaning: string, advice: string, details?: Details]>,
): Record<Name, DiagnosticKind> {
  const kinds = {} as Record<Name, DiagnosticKind>;
  for (const name of Object.keys(table) as Name[]) {
    const [severity, meaning, advice, details] = table[name];
    kinds[name] = { code: prefix ? `${prefix}_${name}` : name, severity, meaning, advice, ...details };
  }
  return kinds;
}

function createDiagnostic(kind: DiagnosticKind, message: string, place?: Place): Diagnostic {
  const { code, severity, advice, options = [], command, isImportant } = kind;
  const found = { code, severity, message, advice, count: 1, others: [], subjects: [], options };
  return { ...found, ...(command && { command }), ...(isImportant && { isImportant }), ...(place && { place }) };
}

/** The one error that bad input raises. Any other exception is a bug in relicmesh. */
export class RelicmeshError extends Error {
  override readonly name = 'RelicmeshError';
  readonly code: string;
  readonly diagnostic: Diagnostic;

  constructor(kind: DiagnosticKind, message: string, place?: Place) {
    super(message);
    this.code = kind.code;
    this.diagnostic = { ...createDiagnostic(kind, message, place), severity: 'error' };
  }
}

/** Runs `work`, so that an error from it names this file and not the input. */
export function aboutFile<Result>(file: string, work: () => Result): Result {
  const blame = (error: unknown): never => {
    if (error instanceof RelicmeshError) error.diagnostic.file ??= file;
    throw error;
  };
  try {
    const result = work();
    return result instanceof Promise ? (result.catch(blame) as Result) : result;
  } catch (error) {
    return blame(error);
  }
}

const MOST_OTHERS = 50;

interface FindDetails {
  count?: number;
  subjects?: string[];
  /** Only the first find's place is kept, so one that is costly to work out can be a function. */
  place?: Place | (() => Place);
}

/** Collects diagnostics, one for each kind and file. */
export class Reporter {
  #found = new Map<string, Diagnostic>();
  #subjects = new Map<string, Set<string>>();
  #file: string | undefined;

  get diagnostics(): Diagnostic[] {
    return [...this.#found].map(([key, found]) => ({ ...found, subjects: [...(this.#subjects.get(key) ?? [])] }));
  }

  /** A reporter into the same collection that marks its finds with a file's name. */
  forFile(file: string): Reporter {
    const reporter = new Reporter();
    reporter.#found = this.#found;
    reporter.#subjects = this.#subjects;
    reporter.#file = file;
    return reporter;
  }

  /** Records `count` finds. A count of 0 records nothing, so a tally can be passed unchecked. */
  add(kind: DiagnosticKind, message: string, { count = 1, place, subjects = [] }: FindDetails = {}): void {
    if (count === 0) return;
    const key = `${kind.code} ${this.#file}`;
    for (const subject of subjects) getOrCreate(this.#subjects, key, () => new Set()).add(subject);
    const known = this.#found.get(key);
    if (!known) {
      const first = createDiagnostic(kind, message, typeof place === 'function' ? place() : place);
      this.#found.set(key, { ...first, count, ...(this.#file && { file: this.#file }) });
      return;
    }
    known.count += count;
    const isNew = message !== known.message && !known.others.includes(message);
    if (isNew && known.others.length < MOST_OTHERS) known.others.push(message);
  }

  /** Takes over what another reporter collected. */
  addAll(diagnostics: readonly Diagnostic[]): void {
    for (const { message, others, count, place, file, subjects, ...rest } of diagnostics) {
      const reporter = file ? this.forFile(file) : this;
      const kind = { ...rest, meaning: '' };
      reporter.add(kind, message, { count: count - others.length, place, subjects });
      for (const other of others) reporter.add(kind, other);
    }
  }
}

/** `plural(1200, 'vertex', 'vertices')` gives "1,200 vertices". */
export function plural(count: number, one: string, many = `${one}s`): string {
  const digits = count < 1000 ? count : String(count).replace(/\B(?=(\d{3})+$)/g, ',');
  return `${digits} ${count === 1 ? one : many}`;
}

/** Quotes a name from a file for a message, cut to a readable length. */
export function quote(text: string): string {
  return `"${text.length > 120 ? `${text.slice(0, 120)}…` : text}"`;
}

/** `listSome(['a', 'b', 'c'], 2)` gives "a, b and 1 more". */
export function listSome(items: readonly string[], most: number): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${plural(rest, 'more', 'more')}` : '');
}

/** The position and the field, as far as they are known. */
export function describePlace({ line, column, offset, field }: Place = {}): string[] {
  const position =
    line === undefined
      ? offset !== undefined && `byte 0x${offset.toString(16)}`
      : `line ${line}, column ${column ?? 1}`;
  return [position, field].filter((part) => typeof part === 'string');
}

// The cursors that layouts read and write through. Both know the path of the field that they stand in.

import { type Context, createContext, type FieldPath, type Tracer } from '../context.js';
import { type DiagnosticKind, type Place, RelicmeshError, Reporter } from '../diagnostics.js';
import { recover } from '../recover.js';
import { type ByteOrder, ByteReader } from './byte-reader.js';
import { ByteWriter } from './byte-writer.js';

/** `['meshes', 3, 'indices']` gives "meshes[3].indices". */
export function describeField(path: FieldPath): string {
  return path.map((step, at) => (typeof step === 'number' ? `[${step}]` : at > 0 ? `.${step}` : step)).join('');
}

/** What the readers of one file share. */
interface Reading {
  context: Context;
  path: (string | number)[];
  nanBits: number[];
  trace?: Tracer;
}

export class RecordReader extends ByteReader {
  #reading: Reading;
  /** Where `bytes` starts in the file, for the tracer. */
  #base = 0;
  /** How many records that may hold their own kind are open. */
  depth = 0;

  constructor(bytes: Uint8Array, order: ByteOrder = 'little', context: Context = createContext()) {
    super(bytes, order);
    this.#reading = { context, path: [], nanBits: [], trace: context.trace };
  }

  get context(): Context {
    return this.#reading.context;
  }

  get isTraced(): boolean {
    return this.#reading.trace !== undefined;
  }

  /** The bits of each NaN that was read as a number, which cannot keep them. */
  get nanBits(): number[] {
    return this.#reading.nanBits;
  }

  override get place(): Place {
    const field = describeField(this.#reading.path);
    return field ? { offset: this.offset, field } : { offset: this.offset };
  }

  override fail(kind: DiagnosticKind, message: string): never {
    const offset = this.#base + this.offset;
    this.#reading.trace?.(this.#reading.path, offset, offset, message);
    return super.fail(kind, message);
  }

  /** Reads one field or item. An error leaves the path standing, which is how it names its place. */
  field<Value>(step: string | number, read: (reader: this, owner?: unknown) => Value, owner?: unknown): Value {
    const reading = this.#reading;
    const start = this.offset;
    reading.path.push(step);
    const value = read(this, owner);
    if (this.offset > start) reading.trace?.(reading.path, this.#base + start, this.#base + this.offset);
    reading.path.pop();
    return value;
  }

  /** As `field`, for a field several steps down. */
  fieldAt<Value>(steps: FieldPath, read: (reader: this) => Value, from = 0): Value {
    return from === steps.length ? read(this) : this.field(steps[from], () => this.fieldAt(steps, read, from + 1));
  }

  /** A reader that stands at `start` and cannot pass `end`. It shares this one's offsets and path. */
  part(start: number, end?: number): RecordReader {
    const part = new RecordReader(
      end === undefined ? this.bytes : this.bytes.subarray(0, end),
      this.order,
      this.context,
    );
    part.#reading = this.#reading;
    part.#base = this.#base;
    part.depth = this.depth;
    return part.seek(start);
  }

  /** Passes `size` bytes, and gives a reader of just those, with offsets, a path and NaNs of its own. */
  payload(size: number): RecordReader {
    const start = this.offset;
    const payload = new RecordReader(this.view(size), this.order, this.context);
    const { trace, path } = this.#reading;
    const outer = trace && [...path];
    payload.#base = this.#base + start;
    payload.#reading.trace = outer && ((inner, ...span) => trace([...outer, ...inner], ...span));
    return payload;
  }

  /** Tries one reading of what follows. If it fails or gives undefined, the reader is as it was. */
  attempt<Value>(read: () => Value | undefined): Value | undefined {
    const reading = this.#reading;
    const before = { offset: this.offset, depth: this.depth };
    const { trace, path } = reading;
    const steps = path.length;
    const spans: Parameters<Tracer>[] = [];
    reading.trace = trace && ((field, ...span) => spans.push([[...field], ...span]));
    const value = recover(read) as Value | undefined;
    reading.trace = trace;
    path.length = steps;
    if (value === undefined) Object.assign(this, before);
    else for (const span of spans) trace?.(...span);
    return value;
  }
}

export class RecordWriter extends ByteWriter {
  readonly #path: (string | number)[] = [];
  readonly #fault: DiagnosticKind;
  readonly #nanBits: number[];
  readonly report: Reporter;

  /** `fault` is the family's error for a document that does not fit. `nanBits` are those that reading kept. */
  constructor(
    order: ByteOrder,
    fault: DiagnosticKind,
    { report = new Reporter(), nanBits = [] }: { report?: Reporter; nanBits?: readonly number[] } = {},
  ) {
    super(order);
    this.#fault = fault;
    this.#nanBits = nanBits.toReversed();
    this.report = report;
  }

  field<Value>(
    step: string | number,
    write: (writer: this, value: Value, owner?: unknown) => void,
    value: Value,
    owner?: unknown,
  ): void {
    this.#path.push(step);
    write(this, value, owner);
    this.#path.pop();
  }

  nextNanBits(): number | undefined {
    return this.#nanBits.pop();
  }

  /** `wanted` says what the field, or the one at `step` within it, must be. */
  refuse(wanted: string, step?: string): never {
    const field = describeField(step ? [...this.#path, step] : this.#path);
    throw new RelicmeshError(this.#fault, `${field ? `"${field}"` : 'A value'} must be ${wanted}.`, { field });
  }
}

// What the parser needs from either encoding.

import type { Place, Reporter } from '../../../core/diagnostics.js';
import { chooseEncoding, decodeLatin1, decodeText, isPlainByte, type TextEncoding } from '../../../core/text/text.js';
import type { XToken } from './types.js';

/** The values at the start of an object. One buffer serves a whole file, so no number costs an allocation. */
export class ValueRun {
  numbers: Float64Array = new Float64Array(4096);
  count = 0;
  /** By position. In `numbers`, a string's place holds NaN. */
  readonly strings = new Map<number, string>();

  clear(): void {
    this.count = 0;
    if (this.strings.size > 0) this.strings.clear();
  }

  /** Makes room for `size` more numbers, and returns the buffer. */
  reserve(size: number): Float64Array {
    if (this.count + size > this.numbers.length) {
      const larger = new Float64Array(Math.max(this.count + size, this.numbers.length * 2));
      larger.set(this.numbers);
      this.numbers = larger;
    }
    return this.numbers;
  }

  push(value: number | string): void {
    if (typeof value === 'string') this.strings.set(this.count, value);
    this.reserve(1)[this.count++] = typeof value === 'string' ? Number.NaN : value;
  }
}

export interface Scanner {
  /** Set it to an earlier value, taken between two objects or before an object's values, to read again. */
  offset: number;
  /** The next token that is no separator; undefined at the end. Brackets split words only in a template. */
  next(isInTemplate?: boolean): XToken | undefined;
  /** The name of an object or a reference, if one is next. */
  readName(): string | undefined;
  readGuid(): string | undefined;
  /** Reads numbers and strings up to the first thing that is neither. */
  readValues(run: ValueRun, expectsStrings: boolean): void;
  isAtEnd(): boolean;
  /** Between two top objects: takes and gives what is left of the file, if that can only be junk after its last token. */
  takeJunk(): Uint8Array | undefined;
  /** The place of the first token from `offset` on. */
  placeAt(offset: number): Place;
}

const LONGEST_JUNK = 8;

/** Whether the end of a file is a few stray bytes or padding. More than that may be a damaged object. */
export function isJunk(tail: Uint8Array): boolean {
  return tail.length > 0 && (tail.length <= LONGEST_JUNK || tail.every((byte) => byte <= 0x20 || byte === tail[0]));
}

/** Decodes a file's names and strings. The encoding is guessed when the first one that is not ASCII comes up. */
export class NameDecoder {
  constructor(
    private known: TextEncoding | undefined,
    private readonly findSamples: () => Uint8Array[],
    private readonly report: Reporter,
  ) {}

  /** UTF-8 for a file that has had only ASCII. */
  get encodingSoFar(): TextEncoding {
    return this.known ?? 'utf-8';
  }

  get encoding(): TextEncoding {
    this.known ??= chooseEncoding(this.findSamples(), this.report);
    return this.known;
  }

  decode(bytes: Uint8Array, start: number, end: number): string {
    if (end - start > 64) return this.#decodeAny(bytes.subarray(start, end));
    let text = '';
    for (let at = start; at < end; at++) {
      if (!isPlainByte(bytes[at])) return this.#decodeAny(bytes.subarray(start, end));
      text += String.fromCharCode(bytes[at]);
    }
    return text;
  }

  #decodeAny(bytes: Uint8Array): string {
    return bytes.every(isPlainByte) ? decodeLatin1(bytes) : decodeText(bytes, this.encoding);
  }
}

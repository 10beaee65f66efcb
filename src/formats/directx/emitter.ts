// What the writer needs from either encoding.
import type { ByteWriter } from '../../core/byte-writer.js';

export interface Emitter {
  readonly output: ByteWriter;
  name(text: string): void;
  /** A word of the template grammar, such as "array" or a primitive type; any other word is written as a name. */
  keyword(text: string): void;
  guid(guid: string): void;
  symbol(text: string): void;
  /** The size of an array in a template. */
  size(value: number): void;
  integer(value: number): void;
  float(value: number): void;
  string(text: string): void;
  /** A separator among values. Binary has them only after strings. */
  separator(text: string): void;
  /** A separator in a template, which both encodings have. */
  terminator(text: ',' | ';'): void;
  /** Starts a line of text at this level of nesting. */
  line(depth: number): void;
  finish(): void;
}

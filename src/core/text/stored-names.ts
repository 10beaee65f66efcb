// A binary document keeps its text one byte a character, so that any bytes survive. A Scene has real text.

import type { Reporter } from '../diagnostics.js';
import { chooseEncoding, decodeLatin1, decodeText, encodeLatin1, encodeText, type TextEncoding } from './text.js';

export interface NameDecoder {
  encoding: TextEncoding;
  decode(stored: string): string;
}

/** For a file with these stored names, whose encoding is guessed unless it is `given`. */
export function nameDecoder(names: string[], given: TextEncoding | undefined, report: Reporter): NameDecoder {
  const encoding =
    given ??
    chooseEncoding(
      names.filter((name) => /[^\0-\x7f]/.test(name)).map((name) => encodeLatin1(name)),
      report,
    );
  return { encoding, decode: (stored) => decodeText(encodeLatin1(stored), encoding) };
}

/** A name as a document keeps it. A NUL would end it, so it becomes "_". */
export function storedName(name: string, encoding: TextEncoding, report: Reporter): string {
  return decodeLatin1(encodeText(name.replaceAll('\0', '_'), encoding, report));
}

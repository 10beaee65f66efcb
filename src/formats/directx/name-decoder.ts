import { decodeLatin1, decodeText, guessEncoding, type TextEncoding } from '../../core/text.js';

/** Decodes a file's names and strings. The encoding is guessed when the first one that is not ASCII comes up. */
export class NameDecoder {
  constructor(
    private known: TextEncoding | undefined,
    private readonly findSamples: () => Uint8Array[],
  ) {}

  /** UTF-8 for a file that has had only ASCII. */
  get encodingSoFar(): TextEncoding {
    return this.known ?? 'utf-8';
  }

  get encoding(): TextEncoding {
    this.known ??= guessEncoding(this.findSamples());
    return this.known;
  }

  decode(bytes: Uint8Array, start: number, end: number): string {
    if (end - start > 64) return this.#decodeAny(bytes.subarray(start, end));
    let text = '';
    for (let at = start; at < end; at++) {
      if (bytes[at] >= 0x80) return this.#decodeAny(bytes.subarray(start, end));
      text += String.fromCharCode(bytes[at]);
    }
    return text;
  }

  #decodeAny(bytes: Uint8Array): string {
    return bytes.every((byte) => byte < 0x80) ? decodeLatin1(bytes) : decodeText(bytes, this.encoding);
  }
}

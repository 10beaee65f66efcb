import { CORE } from '../../../core/codes.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { quote, RelicmeshError, Reporter } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import { decodeLatin1, type TextEncoding, withoutEditorEncoding } from '../../../core/text.js';
import { X } from '../codes.js';
import { BinaryScanner } from './binary-scanner.js';
import { isBinary, isCompressed, looksLikeX, parseHeader } from './header.js';
import { Layouts } from './layout.js';
import { unpackMszip } from './mszip.js';
import { Parser } from './parser.js';
import { TextScanner } from './text-scanner.js';
import type { XDocument } from './types.js';

export interface ReadXOptions extends DocumentOptions {
  /** The encoding of names and strings. Guessed by default. */
  textEncoding?: TextEncoding;
}

function headerError(bytes: Uint8Array): RelicmeshError {
  if (looksLikeX(bytes) && bytes.length < 16)
    return new RelicmeshError(CORE.FILE_CUT_SHORT, 'The file ends in its header.', { offset: 0 });
  const found = bytes.length === 0 ? 'is empty' : `starts with ${quote(decodeLatin1(bytes.subarray(0, 16)))}`;
  return new RelicmeshError(X.BAD_HEADER, `The file ${found}; a .x file starts like "xof 0303txt 0032".`, {
    offset: 0,
  });
}

/**
 * Reads a .x file in any of its four encodings.
 *
 * ```ts
 * const document = readX(bytes);
 * const frames = document.items.filter((item) => item.kind === 'object' && item.type === 'Frame');
 * ```
 */
export function readX(file: Uint8Array, options: ReadXOptions = {}): XDocument {
  const context = createContext(options);
  const { limits, report } = context;
  checkSize(file.length, 'The file', limits);
  const plain = withoutEditorEncoding(file);
  const parsed = parseHeader(plain);
  if (!parsed) throw headerError(plain);
  const { header, size } = parsed;
  const bytes = isCompressed(header.encoding) ? unpackMszip(plain, size, limits) : plain;
  // Text that was UTF-16 is UTF-8 by now, whatever the option says.
  const textEncoding = plain.buffer === file.buffer ? options.textEncoding : 'utf-8';

  const parse = (layouts: Layouts): [Parser, XDocument, Reporter] => {
    const found = new Reporter();
    const scanner = isBinary(header.encoding)
      ? new BinaryScanner(bytes, size, textEncoding, header.floatBits)
      : new TextScanner(bytes, size, textEncoding, found);
    const parser = new Parser(scanner, layouts, header.floatBits, { ...context, report: found }).parse();
    return [parser, { ...header, textEncoding: scanner.names.encodingSoFar, items: parser.items }, found];
  };
  let [parser, document, found] = parse(new Layouts());
  if (parser.hasLateTemplate) [parser, document, found] = parse(new Layouts(document.items));
  report.addAll(found.diagnostics);
  return document;
}

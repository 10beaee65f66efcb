import { CORE } from '../../../core/codes.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { quote, RelicmeshError, Reporter } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import {
  checkedEncoding,
  decodeLatin1,
  decodeText,
  encodeText,
  isMultiByte,
  type TextEncoding,
  withoutEditorEncoding,
} from '../../../core/text/text.js';
import { X } from '../codes.js';
import { BinaryScanner } from './binary-scanner.js';
import { isBinary, isCompressed, looksLikeX, parseHeader } from './header.js';
import { Layouts } from './layout.js';
import { unpackMszip } from './mszip.js';
import { descendantsOf, type XChild } from './objects.js';
import { Parser } from './parser.js';
import { TextScanner } from './text-scanner.js';
import type { XDocument, XTemplate } from './types.js';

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

/** A document cannot hold raw bytes, and written back without them, the objects that point to them would be damaged. */
function withoutRawData(items: XDocument['items'], report: Reporter): XDocument['items'] {
  const isKept = (item: XChild | XTemplate): boolean =>
    item.kind !== 'object' || !/^(ProgressiveMesh|InlineData)$/i.test(item.type);
  for (const item of descendantsOf(items.filter((top) => top.kind === 'object'))) {
    if (item.kind === 'object') item.children = item.children.filter(isKept);
  }
  const isTold = report.diagnostics.some(({ code }) => code === X.PROGRESSIVE_MESH.code);
  if (!isTold) report.add(X.DATA_IGNORED, 'The file has raw InlineData, which is left out.');
  return items.filter(isKept);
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
  const unpacked = isCompressed(header.encoding) ? unpackMszip(plain, size, limits) : plain;
  // Text that was UTF-16 is UTF-8 by now, whatever the option says.
  const label = plain.buffer === file.buffer ? options.textEncoding : 'utf-8';
  const given = label === undefined ? undefined : checkedEncoding(label);
  // Scanning such text as UTF-8 keeps a character's second byte from passing for a brace or a quote.
  const isRecoded = given !== undefined && isMultiByte(given) && !isBinary(header.encoding);
  const bytes = isRecoded ? encodeText(decodeText(unpacked, given)) : unpacked;
  const textEncoding = isRecoded ? 'utf-8' : given;

  const parse = (layouts: Layouts): [Parser, XDocument, Reporter] => {
    const found = new Reporter();
    const scanner = isBinary(header.encoding)
      ? new BinaryScanner(bytes, size, textEncoding, header.floatBits, found)
      : new TextScanner(bytes, size, textEncoding, found);
    const parser = new Parser(scanner, layouts, header.floatBits, { ...context, report: found }).parse();
    const items = 'hasRawData' in scanner && scanner.hasRawData ? withoutRawData(parser.items, found) : parser.items;
    return [parser, { ...header, textEncoding: given ?? scanner.names.encodingSoFar, items }, found];
  };
  let [parser, document, found] = parse(new Layouts());
  if (parser.hasLateTemplate) [parser, document, found] = parse(new Layouts(document.items));
  report.addAll(found.diagnostics);
  return document;
}

import { ByteWriter } from '../../../core/binary/byte-writer.js';
import { createContext, type DocumentOptions } from '../../../core/context.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { X } from '../codes.js';
import { BinaryEmitter, type Emitter, TextEmitter } from './emitters.js';
import { ENCODING_TAGS, isBinary, isCompressed } from './header.js';
import { Layouts } from './layout.js';
import { packMszip } from './mszip.js';
import type { XChild } from './objects.js';
import { describeObject } from './read-values.js';
import type { XDocument, XObject, XToken } from './types.js';
import { writeMembers, writeTemplate } from './write-members.js';

function writeToken(token: XToken, emitter: Emitter): void {
  if (token.kind !== 'integer' && token.kind !== 'float') emitter[token.kind](token.value as string);
  // Binary integers are unsigned, so any other is more likely a float.
  else if (token.kind === 'integer' && (token.value >>> 0 === token.value || emitter instanceof TextEmitter))
    emitter.integer(token.value);
  else emitter.float(token.value);
}

function writeTokens(tokens: XToken[], emitter: Emitter, outerDepth: number): void {
  let depth = outerDepth;
  let startsLine = true;
  for (const token of tokens) {
    const brace = token.kind === 'symbol' && token.value;
    if (brace === '}') depth--;
    if (startsLine || brace === '}') emitter.line(depth);
    writeToken(token, emitter);
    if (brace === '{') depth++;
    const isValue = token.kind === 'string' || typeof token.value === 'number';
    const separators = token.separators ?? (isValue ? ';' : '');
    if (separators !== '') emitter.separator(separators);
    startsLine = brace === '{' || brace === '}' || separators.length > 1;
  }
}

function writeHead(object: XObject, layouts: Layouts, emitter: Emitter, depth: number): void {
  emitter.name(object.type);
  if (object.name) emitter.name(object.name);
  emitter.symbol('{');
  if (object.guid) {
    emitter.line(depth);
    emitter.guid(object.guid);
  }
  const layout = layouts.of(object.type);
  if (object.tokens) writeTokens(object.tokens, emitter, depth);
  else if (layout) writeMembers(object, layout, emitter, depth);
  else throw new RelicmeshError(X.BAD_DOCUMENT, `${describeObject(object)} has neither a template nor tokens.`);
}

function writeObject(root: XObject, layouts: Layouts, emitter: Emitter): void {
  const pending: (XChild | 'close')[] = [root];
  let depth = 0;
  for (let item = pending.pop(); item; item = pending.pop()) {
    if (item === 'close') depth--;
    emitter.line(depth);
    if (item === 'close') emitter.symbol('}');
    else if (item.kind === 'reference') {
      emitter.symbol('{');
      if (item.name) emitter.name(item.name);
      if (item.guid) emitter.guid(item.guid);
      emitter.symbol('}');
    } else {
      writeHead(item, layouts, emitter, ++depth);
      pending.push('close');
      for (let i = item.children.length - 1; i >= 0; i--) pending.push(item.children[i]);
    }
  }
}

/**
 * Writes a document in its own encoding and float width.
 *
 * ```ts
 * const text = writeX({ ...readX(compressed), encoding: 'text' });
 * ```
 */
export function writeX(document: XDocument, options: DocumentOptions = {}): Uint8Array {
  const { version, encoding, floatBits, items } = document;
  const { report } = createContext(options);
  const emitter = isBinary(encoding) ? new BinaryEmitter(document, report) : new TextEmitter(document, report);
  const header = `xof ${version}${ENCODING_TAGS[encoding]}00${floatBits}`;
  const layouts = new Layouts(items);
  emitter.output.ascii(header);
  for (const item of items) {
    emitter.line(0);
    if (item.kind === 'template') writeTemplate(item, emitter);
    else writeObject(item, layouts, emitter);
  }
  emitter.finish();
  const file = emitter.output.finish();
  if (!isCompressed(encoding)) return file;
  const packed = new ByteWriter().ascii(header);
  packMszip(file.subarray(header.length), packed);
  return packed.finish();
}

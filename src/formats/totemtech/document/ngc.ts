// Lines such as: -853289997 "WORLD"

import { concatBytes } from '../../../core/binary/bytes.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import { decodeLatin1, decodeText, encodeLatin1, withoutEditorEncoding } from '../../../core/text/text.js';
import { TOTEM } from '../codes.js';
import type { NameEntry } from './names.js';
import { hashName } from './names.js';
import type { NgcDocument } from './types.js';

const ENTRY = /^[ \t]*(-?\d{1,10})[ \t]+"([^\r\n]*)"[ \t]*(\r\n|\r|\n|$)/;
const LINES = /[^\r\n]+(?:\r\n|\r|\n|$)|\r\n|\r|\n/g;

export function looksLikeNameTable(bytes: Uint8Array): boolean {
  return /^\s*-?\d{1,10}[ \t]+"/.test(decodeLatin1(withoutEditorEncoding(bytes.subarray(0, 128))));
}

export function createNameTable(entries: NameEntry[]): NgcDocument {
  return { entries, lineEnd: '\r\n', junk: Uint8Array.of(0) };
}

/** Accents take one byte each, unless an editor has saved the table as UTF-8; the hash tells. */
function decodeName(stored: string, id: number): string {
  if (!/[\x80-\xff]/.test(stored)) return stored;
  const name = decodeText(encodeLatin1(stored), 'utf-8');
  return !/[\u0100-\uffff]/.test(name) && hashName(name) === id ? name : stored;
}

function parseLine(line: string): NameEntry | undefined {
  const match = ENTRY.exec(line);
  if (!match) return undefined;
  const id = Number(match[1]) >>> 0;
  return { id, name: decodeName(match[2], id) };
}

const usualLine = ({ id, name }: NameEntry, lineEnd: string): string => `${id | 0} "${name}"${lineEnd}`;

/** Reads a name table: an NGC, NPS or NPC file. */
export function readNgc(file: Uint8Array, options: DocumentOptions = {}): NgcDocument {
  const { limits, report } = createContext(options);
  checkSize(file.length, 'The name table', limits);
  const bytes = withoutEditorEncoding(file);
  const text = decodeLatin1(bytes, 0, bytes.includes(0) ? bytes.indexOf(0) : bytes.length);
  const lineEnd = text.includes('\r\n') || !text.includes('\n') ? '\r\n' : '\n';
  const entries: NameEntry[] = [];
  let end = 0;
  let line = 0;
  let wasBlank = false;
  for (const { 0: content, index } of text.matchAll(LINES)) {
    line++;
    const entry = parseLine(content);
    if (entry) {
      const spelling = text.slice(end, index + content.length);
      const wasRecoded = !content.includes(entry.name);
      entries.push(wasRecoded || spelling === usualLine(entry, lineEnd) ? entry : { ...entry, spelling });
      [end, wasBlank] = [index + content.length, false];
    } else if (content.trim() === '') wasBlank = true;
    // An empty line may end the table, with junk after it.
    else if (!wasBlank) report.add(TOTEM.NAME_UNREADABLE, `${quote(content.trim())} is no entry.`, { place: { line } });
  }
  return { entries, lineEnd, junk: new Uint8Array(bytes.subarray(end)) };
}

function lineOf(entry: NameEntry, lineEnd: string, isLast: boolean): string {
  const { id, name, spelling = '' } = entry;
  const spelt = parseLine(spelling.match(LINES)?.at(-1) ?? '');
  if (spelt?.id === id && spelt.name === name && (isLast || /[\r\n]$/.test(spelling))) return spelling;
  if (/[\0\r\n]/.test(name)) throw new RelicmeshError(TOTEM.BAD_DOCUMENT, `The name ${quote(name)} is not one line.`);
  return usualLine(entry, lineEnd);
}

/** Writes a name table. One that was read and not changed gives the same bytes. */
export function writeNgc({ entries, lineEnd, junk }: NgcDocument, options: DocumentOptions = {}): Uint8Array {
  const lines = entries.map((entry, index) => lineOf(entry, lineEnd, index === entries.length - 1));
  return concatBytes([...lines.map((line) => encodeLatin1(line, options.report)), junk]);
}

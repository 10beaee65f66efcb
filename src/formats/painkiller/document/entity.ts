// A level (.CLevel), an entity (.CItem, .CLight and so on) or a template: Lua that assigns values to one object.
import { createContext, type DocumentOptions } from '../../../core/context.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { checkSize, type Limits } from '../../../core/limits.js';
import { attempt } from '../../../core/recover.js';
import { decodeLatin1, encodeLatin1, withoutEditorEncoding } from '../../../core/text/text.js';
import { PAINKILLER } from '../codes.js';
import { parseAssignments } from './lua-parse.js';
import {
  type EntityValue,
  isEntityValue,
  isLuaName,
  isSameValue,
  keyOfPath,
  pathOfKey,
  spellValue,
} from './lua-values.js';

/** A level, entity or template file. */
export interface EntityDocument {
  /** The top-level assignments, in their order. */
  assignments: EntityAssignment[];
  /** The text after the last one. By default, a line break. */
  end?: string;
  /** Set if a text editor saved the file with a byte order mark, or as UTF-16. */
  savedAs?: { encoding: 'utf-8' | 'utf-16le' | 'utf-16be'; hasMark: boolean };
}

export interface EntityAssignment {
  /** Such as "Fog.End" or "Points[1]". */
  key: string;
  /** Undefined for a value that only running the file would give, such as `BodyTypes.FromMesh`. */
  value: EntityValue | undefined;
  /** The variable that it assigns into; "o" by default. A template may use its own name. */
  root?: string;
  /** The line breaks, comments and functions before it. By default, a line break. */
  before?: string;
  /** The statement as the file spells it. It is written as long as it still says the same. */
  text?: string;
}

/** The syntax tree takes about this many bytes for each byte of a file. */
const TREE_BYTES = 64;

function savedFormOf(bytes: Uint8Array, plain: Uint8Array): EntityDocument['savedAs'] {
  if (plain === bytes) return undefined;
  const [first] = bytes;
  const encoding = first === 0xef ? 'utf-8' : first === 0xfe || first === 0 ? 'utf-16be' : 'utf-16le';
  return { encoding, hasMark: first >= 0xef };
}

/** Reads a level, entity or template file. It is parsed, and never run. */
export function readEntity(bytes: Uint8Array, options?: DocumentOptions): EntityDocument {
  const { limits } = createContext(options);
  checkSize(bytes.length * TREE_BYTES, 'Parsing the Lua', limits);
  const plain = withoutEditorEncoding(bytes);
  const source = decodeLatin1(plain);
  let done = 0;
  const assignments = parseAssignments(source, limits).map(({ root, path, value, range: [start, end] }) => {
    const before = source.slice(done, start);
    done = end;
    return { key: keyOfPath(path), value, root, before, text: source.slice(start, end) };
  });
  const savedAs = savedFormOf(bytes, plain);
  return { assignments, end: source.slice(done), ...(savedAs && { savedAs }) };
}

function spellAssignment({ key, value, root = 'o', text }: EntityAssignment, limits: Limits): string {
  const [said] = (text !== undefined && attempt(() => parseAssignments(text, limits))) || [];
  if (said?.root === root && keyOfPath(said.path) === key && isSameValue(said.value, value)) return text as string;
  const path = pathOfKey(key);
  if (!path || !isLuaName(root) || !isEntityValue(value)) {
    const message = `The assignment to ${quote(key)} cannot be written as Lua.`;
    throw new RelicmeshError(PAINKILLER.BAD_DOCUMENT, message, { field: key });
  }
  return `${root}${isLuaName(path[0]) ? '.' : ''}${keyOfPath(path)} = ${spellValue(value)}`;
}

function inSavedForm(plain: Uint8Array, savedAs: EntityDocument['savedAs']): Uint8Array {
  if (!savedAs) return plain;
  if (savedAs.encoding === 'utf-8') return encodeLatin1(`\xef\xbb\xbf${decodeLatin1(plain)}`);
  const text = (savedAs.hasMark ? '\ufeff' : '') + new TextDecoder().decode(plain);
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let at = 0; at < text.length; at++) view.setUint16(at * 2, text.charCodeAt(at), savedAs.encoding === 'utf-16le');
  return new Uint8Array(view.buffer);
}

/** The line break that a file uses. That of a new one is the editor's. */
export function lineBreakOf({ assignments, end = '' }: EntityDocument): string {
  return /\r?\n/.exec(assignments.map(({ before = '' }) => before).join('') + end)?.[0] ?? '\r\n';
}

/** Writes a level, entity or template file. Only the statements that were edited change. */
export function writeEntity(document: EntityDocument, options?: DocumentOptions): Uint8Array {
  const { limits, report } = createContext(options);
  const lineBreak = lineBreakOf(document);
  const statements = document.assignments.map(
    (each, at) => (each.before ?? (at > 0 ? lineBreak : '')) + spellAssignment(each, limits),
  );
  return inSavedForm(encodeLatin1(statements.join('') + (document.end ?? lineBreak), report), document.savedAs);
}

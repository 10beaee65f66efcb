// The .x document. docs/internals/formats/directx.md describes the format and credits its sources.
import type { TextEncoding } from '../../../core/text/text.js';

export type XEncoding = 'text' | 'binary' | 'tzip' | 'bzip';

export interface XDocument {
  /** "0302" or "0303". The grammar is the same. */
  version: string;
  encoding: XEncoding;
  floatBits: 32 | 64;
  /** Of names and strings. The format declares none. */
  textEncoding: TextEncoding;
  items: (XTemplate | XObject)[];
}

export interface XTemplate {
  kind: 'template';
  name: string;
  guid?: string;
  members: XMember[];
  /** Which children its objects may have: none, any, or those listed. */
  restriction: 'closed' | 'open' | { name: string; guid?: string }[];
}

export interface XMember {
  /** A primitive type, such as DWORD, or a template's name. */
  type: string;
  name: string;
  /** Empty unless it is an array. A string names the earlier member that holds the size. */
  dimensions: (number | string)[];
}

/**
 * One member's value. Arrays and nested templates are flat, in file order: the faces of a mesh are 3, a, b, c, 3, …
 * Floats have the document's width; a member that mixes floats and integers is a Float64Array.
 */
export type XValue = number | string | Uint32Array | Float32Array | Float64Array | (number | string)[];

/** A piece of an object that has no template. */
export type XToken = (
  | { kind: 'integer' | 'float'; value: number }
  | { kind: 'name' | 'string' | 'guid' | 'symbol'; value: string }
) & {
  /** The commas and semicolons that followed it in a text file. */
  separators?: string;
};

export interface XObject {
  kind: 'object';
  /** The name of its template, in any letter case. */
  type: string;
  name?: string;
  guid?: string;
  /** By the template's member names. A writer works out the members that are sizes of arrays. */
  members: Record<string, XValue>;
  children: (XObject | XReference)[];
  /** For an object that no template fits: all that stands between its braces. It has no members or children then. */
  tokens?: XToken[];
}

export interface XReference {
  kind: 'reference';
  name?: string;
  guid?: string;
}

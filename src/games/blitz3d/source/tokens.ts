// Splits BlitzBasic into tokens, one line at a time.

import { getOrCreate } from '../../../core/collections.js';
import type { Scalar, Tag } from './syntax.js';

export interface Token {
  /** A keyword or sign as it is spelt in lower case; or "name", "literal", "\n", or "" at the end of the file. */
  kind: string;
  name: string;
  tag: Tag;
  value: Scalar;
}

const KEYWORDS = new Set(
  `and case const data default delete dim each else elseif end endfunction endif endselect endtype exit false field for
  forever function global gosub goto if include insert local mod new next not null or read repeat restore return sar
  select shl shr step then to true type until wend while xor`.split(/\s+/),
);

const SIGNS: Record<string, string> = { '=>': '>=', '=<': '<=', '><': '<>' };

const WORD = /(?:end[ \t]+(?:if|function|select|type)\b|else if\b|[a-z_]\w*)(?:[%#$]|\.[a-z_]\w*)?/;
const NUMBER = /\d+\.?\d*|\.\d+|\$[\da-f]+|%[01]+/i;
const TOKEN = new RegExp(`${WORD.source}|${NUMBER.source}|"[^"]*"?|;.*|[<>]=|=[<>]|<>|><|[^\\s%#$]`, 'gis');

const LONGEST_LINE = 20_000;

const plain = (kind: string, value: Scalar = ''): Token => ({ kind, name: '', tag: '', value });
const LINE_END = plain('\n');
const FILE_END = plain('');

const wholeNumber = (digits: string): Token =>
  plain('literal', digits.length > 40 ? 0n : BigInt.asIntN(32, BigInt(digits)));

function tokenOf(text: string): Token {
  if (text[0] === '"') return plain('literal', text.slice(1).replace('"', ''));
  if (/^[a-z_]/i.test(text)) {
    const [, word, suffix] = /^([^%#$.]+)\.?(.*)/.exec(text.toLowerCase()) as RegExpExecArray;
    const name = word.replace(/\s+/, '');
    return { kind: KEYWORDS.has(name) ? name : 'name', name, tag: suffix, value: '' };
  }
  if (!NUMBER.test(text)) return plain(SIGNS[text] ?? text);
  return text.includes('.') ? plain('literal', Number(text)) : wholeNumber(text.replace('$', '0x').replace('%', '0b'));
}

export class Tokens {
  /** Of the present token, from 1. */
  line = 0;
  comment: string | undefined;
  readonly #text: string;
  readonly #mayRead: (tokens: number) => boolean;
  /** By their text. A file uses few tokens many times. */
  readonly #known = new Map<string, Token>();
  #offset = 0;
  #tokens: Token[] = [];
  #at = 0;

  /** The file ends early once `mayRead`, which is told the size of each line, gives false. */
  constructor(text: string, mayRead: (tokens: number) => boolean) {
    this.#text = text;
    this.#mayRead = mayRead;
    this.#readLine();
  }

  get kind(): string {
    return this.#tokens[this.#at].kind;
  }

  /** It sees no further than the end of the line. */
  peek(ahead = 0): Token {
    return this.#tokens[this.#at + ahead] ?? LINE_END;
  }

  next(): Token {
    const token = this.#tokens[this.#at];
    if (token === LINE_END) this.#readLine();
    else if (token !== FILE_END) this.#at++;
    return token;
  }

  /** Passes the present token if it is of this kind. */
  take(kind: string): boolean {
    if (this.kind !== kind) return false;
    this.next();
    return true;
  }

  skipToLineEnd(): void {
    this.#at = this.#tokens.length - 1;
  }

  #readLine(): void {
    const start = this.#offset;
    this.#at = 0;
    this.comment = undefined;
    if (start > this.#text.length || !this.#mayRead(this.#tokens.length)) {
      this.#tokens = [FILE_END];
      return;
    }
    const found = this.#text.indexOf('\n', start);
    const end = found < 0 ? this.#text.length : found;
    this.#offset = end + 1;
    this.line++;
    const line = this.#text.slice(start, Math.min(end, start + LONGEST_LINE));
    const texts: string[] = line.match(TOKEN) ?? [];
    if (texts.at(-1)?.startsWith(';')) this.comment = texts.pop()?.slice(1);
    const tokens = texts.map((text) => getOrCreate(this.#known, text, () => tokenOf(text)));
    tokens.push(LINE_END);
    this.#tokens = tokens;
  }
}

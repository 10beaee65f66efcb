// Splits BlitzBasic into tokens, one line at a time.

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

const WORD = /(end[ \t]+(?:if|function|select|type)\b|else if\b|[a-z_]\w*)([%#$]|\.[a-z_]\w*)?/;
const NUMBER = /(\d+\.\d*|\.\d+)|(\d+)|\$([\da-f]+)|%([01]+)/;
const TOKEN = new RegExp(`${WORD.source}|${NUMBER.source}|"([^"]*)"?|;(.*)|([<>]=|=[<>]|<>|><|[^\\s%#$])`, 'gis');

const LONGEST_LINE = 20_000;

const plain = (kind: string, value: Scalar = ''): Token => ({ kind, name: '', tag: '', value });
const LINE_END = plain('\n');
const FILE_END = plain('');

const wholeNumber = (digits: string): Token =>
  plain('literal', digits.length > 40 ? 0n : BigInt.asIntN(32, BigInt(digits)));

function wordToken(word: string, suffix = ''): Token {
  const name = word.toLowerCase().replace(/\s+/, '');
  const tag = suffix[0] === '.' ? suffix.slice(1).toLowerCase() : suffix;
  return { kind: KEYWORDS.has(name) ? name : 'name', name, tag, value: '' };
}

export class Tokens {
  /** Of the present token, from 1. */
  line = 0;
  comment: string | undefined;
  readonly #text: string;
  readonly #mayRead: (tokens: number) => boolean;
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
    const tokens: Token[] = [];
    TOKEN.lastIndex = 0;
    for (let match = TOKEN.exec(line); match; match = TOKEN.exec(line)) {
      if (match[1]) tokens.push(wordToken(match[1], match[2]));
      else if (match[9]) tokens.push(plain(SIGNS[match[9]] ?? match[9]));
      else if (match[3]) tokens.push(plain('literal', Number(match[3])));
      else if (match[4]) tokens.push(wholeNumber(match[4]));
      else if (match[5]) tokens.push(wholeNumber(`0x${match[5]}`));
      else if (match[6]) tokens.push(wholeNumber(`0b${match[6]}`));
      else if (match[7] !== undefined) tokens.push(plain('literal', match[7]));
      else this.comment = match[8];
    }
    tokens.push(LINE_END);
    this.#tokens = tokens;
  }
}

import { CORE } from '../../core/codes.js';
import { quote, RelicmeshError } from '../../core/diagnostics.js';
import { KEYWORDS } from './binary-tokens.js';
import { X } from './codes.js';
import type { Scanner } from './scanner.js';
import type { XMember, XTemplate, XToken } from './types.js';

export function isSymbol(token: XToken | undefined, symbol: string): boolean {
  return token?.kind === 'symbol' && token.value === symbol;
}

/** The error for a token, read from `offset` on, that the grammar does not allow. */
export function unexpected(
  scanner: Scanner,
  offset: number,
  token: XToken | undefined,
  wanted: string,
): RelicmeshError {
  const place = scanner.placeAt(offset);
  if (!token) return new RelicmeshError(CORE.FILE_CUT_SHORT, `The file ends where ${wanted} belongs.`, place);
  return new RelicmeshError(X.SYNTAX, `Expected ${wanted}, but found ${quote(String(token.value))}.`, place);
}

/** Reads what follows the word "template". */
export function readTemplate(scanner: Scanner): XTemplate {
  let offset = scanner.offset;
  const name = scanner.readName();
  let token = scanner.next(true);
  const advance = (): void => {
    offset = scanner.offset;
    token = scanner.next(true);
  };
  const take = (kind: XToken['kind']): string | undefined => {
    const value = token?.kind === kind ? String(token.value) : undefined;
    if (value !== undefined) advance();
    return value;
  };
  const takeSymbol = (symbol: string): boolean => isSymbol(token, symbol) && take('symbol') !== undefined;
  const fail = (wanted: string): never => {
    throw unexpected(scanner, offset, token, wanted);
  };

  const readMember = (): XMember => {
    const isArray = String(token?.value).toLowerCase() === 'array' && take('name') !== undefined;
    const isNameless = token?.separators !== undefined;
    const written = take('name') ?? fail("a member's type");
    // Binary has tokens for the primitive types, which keep no spelling.
    const type = [...KEYWORDS.values()].find((keyword) => keyword === written.toUpperCase()) ?? written;
    const member: XMember = { type, name: (isNameless ? '' : take('name')) ?? '', dimensions: [] };
    // A bracket after the member's semicolon opens the restriction.
    for (let hasEnded = !isArray; !hasEnded && takeSymbol('['); ) {
      const size = take('integer');
      member.dimensions.push(size === undefined ? (take('name') ?? fail("an array's size")) : Math.abs(Number(size)));
      hasEnded = token?.separators !== undefined;
      if (!takeSymbol(']')) fail('"]"');
    }
    return member;
  };

  const readRestriction = (): XTemplate['restriction'] => {
    const allowed: { name: string; guid?: string }[] = [];
    let isOpen = false;
    while (!takeSymbol(']')) {
      const word = takeSymbol('.') ? '.' : (take('name') ?? fail('a template\'s name or "..."'));
      const guid = take('guid');
      if (/^\.+$/.test(word)) isOpen = true;
      else allowed.push({ name: word, ...(guid && { guid }) });
    }
    return isOpen || allowed.length === 0 ? 'open' : allowed;
  };

  if (name === undefined || !takeSymbol('{')) return fail('a template\'s name and "{"');
  const guid = take('guid');
  const template: XTemplate = { kind: 'template', name, ...(guid && { guid }), members: [], restriction: 'closed' };
  while (!isSymbol(token, '}')) {
    if (takeSymbol('[')) template.restriction = readRestriction();
    else template.members.push(readMember());
  }
  return template;
}

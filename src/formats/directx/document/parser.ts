// The grammar that text and binary share. It keeps its own stack, so that no nesting can overflow the engine's.
import { CORE } from '../../../core/codes.js';
import type { Context } from '../../../core/context.js';
import { type Place, plural, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { checkDepth } from '../../../core/limits.js';
import { X } from '../codes.js';
import { KEYWORDS } from './binary-scanner.js';
import type { Layouts } from './layout.js';
import { describeObject, ValueReader } from './read-values.js';
import type { Scanner } from './scanner.js';
import { TextScanner } from './text-scanner.js';
import type { XDocument, XMember, XObject, XReference, XTemplate, XToken } from './types.js';

const KEYWORD_NAMES: ReadonlySet<string> = new Set(KEYWORDS.values());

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
    const type = KEYWORD_NAMES.has(written.toUpperCase()) ? written.toUpperCase() : written;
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

export class Parser {
  readonly items: XDocument['items'] = [];
  /** Set when a template came after an object that needs it. */
  hasLateTemplate = false;
  readonly #open: XObject[] = [];
  readonly #values: ValueReader;

  constructor(
    private readonly scanner: Scanner,
    private readonly layouts: Layouts,
    private readonly floatBits: 32 | 64,
    private readonly context: Context,
  ) {
    this.#values = new ValueReader(scanner, floatBits, context.report);
  }

  parse(): this {
    const { scanner } = this;
    for (;;) {
      const { offset } = scanner;
      if (this.#open.length === 0 && this.items.length > 0) this.#passJunk();
      const token = scanner.next();
      if (!token) return this.#finish();
      if (isSymbol(token, '}')) this.#close(offset);
      else if (isSymbol(token, '{') && this.#open.length > 0) this.#open.at(-1)?.children.push(this.#readReference());
      else if (token.kind !== 'name') throw unexpected(scanner, offset, token, 'an object');
      else if (token.value.toLowerCase() === 'template') this.#declare();
      else this.#readObject(token.value, offset);
    }
  }

  #placeAt(offset: number): () => Place {
    return () => this.scanner.placeAt(offset);
  }

  /** A line break is what an editor or a transfer adds. Other bytes may be all that is left of a further object. */
  #passJunk(): void {
    const { offset } = this.scanner;
    const junk = this.scanner.takeJunk();
    if (!junk) return;
    const isHarmless = junk.every((byte) => '\0\t\n\r\x1a '.includes(String.fromCharCode(byte)));
    const message = `The file has ${plural(junk.length, 'stray byte')} after its last object.`;
    this.context.report.add(isHarmless ? X.SYNTAX_REPAIRED : X.DATA_IGNORED, message, { place: this.#placeAt(offset) });
  }

  #close(offset: number): void {
    if (this.#open.pop()) return;
    this.context.report.add(X.SYNTAX_REPAIRED, 'A "}" closes nothing.', { place: this.#placeAt(offset) });
  }

  /** Some exporters leave out the last braces of a text file. One that has only just opened an object was cut. */
  #finish(): this {
    const innermost = this.#open.at(-1);
    if (!innermost) return this;
    const message = `The file ends inside ${describeObject(innermost)}.`;
    const place = this.scanner.placeAt(this.scanner.offset);
    const isEmpty = innermost.children.length === 0 && Object.keys(innermost.members).length === 0;
    if (isEmpty || !(this.scanner instanceof TextScanner))
      throw new RelicmeshError(CORE.FILE_CUT_SHORT, message, place);
    this.context.report.add(X.BRACES_LEFT_OPEN, message, { place, count: this.#open.length });
    return this;
  }

  #declare(): void {
    const template = readTemplate(this.scanner);
    this.hasLateTemplate ||= this.layouts.isLate(template);
    this.layouts.declare(template);
    this.items.push(template);
  }

  #expect(symbol: string, wanted: string): void {
    const { offset } = this.scanner;
    const token = this.scanner.next();
    if (!isSymbol(token, symbol)) throw unexpected(this.scanner, offset, token, wanted);
  }

  #readReference(): XReference {
    const name = this.scanner.readName();
    const guid = this.scanner.readGuid();
    this.#expect('}', 'the "}" of a reference');
    return { kind: 'reference', ...(name && { name }), ...(guid && { guid }) };
  }

  #readObject(type: string, offset: number): void {
    const { scanner } = this;
    checkDepth(this.#open.length + 1, this.context.limits, this.#placeAt(offset));
    const object: XObject = { kind: 'object', type, members: {}, children: [] };
    const name = scanner.readName();
    const guidBefore = scanner.readGuid();
    if (name) object.name = name;
    const brace = scanner.next();
    if (!isSymbol(brace, '{'))
      throw unexpected(scanner, offset, brace && { kind: 'name', value: type }, 'an object with its "{"');
    const guid = scanner.readGuid() ?? guidBefore;
    if (guid) object.guid = guid;
    (this.#open.at(-1)?.children ?? this.items).push(object);

    if (type.toLowerCase() === 'progressivemesh') {
      const message = `${describeObject(object)} is in DirectX 7's packed form, which relicmesh does not read.`;
      this.context.report.add(X.PROGRESSIVE_MESH, message, { place: this.#placeAt(offset) });
    }
    const layout = this.layouts.of(type);
    const members = layout && this.#values.read(object, layout, this.#open.at(-1));
    if (members) {
      object.members = members;
      this.#open.push(object);
    } else {
      object.tokens = this.#readTokens(object, offset);
    }
  }

  #readTokens(object: XObject, offset: number): XToken[] {
    const tokens: XToken[] = [];
    for (let depth = 1; ; ) {
      const token = this.scanner.next();
      if (!token) {
        throw new RelicmeshError(
          CORE.FILE_CUT_SHORT,
          `The file ends inside ${describeObject(object)}.`,
          this.scanner.placeAt(offset),
        );
      }
      if (isSymbol(token, '{')) checkDepth(this.#open.length + ++depth, this.context.limits, this.#placeAt(offset));
      if (isSymbol(token, '}') && --depth === 0) return tokens;
      if (token.kind === 'float' && this.floatBits === 32) token.value = Math.fround(token.value);
      tokens.push(token);
    }
  }
}

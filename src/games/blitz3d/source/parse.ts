// BlitzBasic's statements. A line that cannot be read is left out, and the blocks around it stay whole.

import { BAD_LINE, ExpressionParser, literal, operation } from './parse-expression.js';
import type { Action, Arm, Declaration, Expression, Statement } from './syntax.js';
import { Tokens } from './tokens.js';

export interface ParsedFile {
  body: Statement[];
  /** The numbers of the lines that were left out. */
  badLines: number[];
}

const DEEPEST_BLOCK = 64;

/** The keywords that end each kind of block. */
const ENDS = {
  if: ['elseif', 'else', 'endif'],
  line: ['elseif', 'else', 'endif', '\n'],
  select: ['case', 'default', 'endselect'],
  for: ['next'],
  while: ['wend'],
  repeat: ['until', 'forever'],
  function: ['endfunction', 'function'],
};
const STATEMENT_ENDS = new Set([':', '', ...Object.values(ENDS).flat()]);

/** Stands for a test that could not be read. */
const UNKNOWN: Expression = operation('unknown');

class Parser {
  readonly badLines: number[] = [];
  readonly #file: string;
  readonly #tokens: Tokens;
  readonly #read: ExpressionParser;
  /** What ends each of the open blocks. */
  readonly #open: string[][] = [];

  constructor(file: string, tokens: Tokens) {
    this.#file = file;
    this.#tokens = tokens;
    this.#read = new ExpressionParser(tokens);
  }

  /** It also stops at the end of a block around it, where its own end is missing. */
  block(ends: string[]): Statement[] {
    const tokens = this.#tokens;
    const body: Statement[] = [];
    this.#open.push(ends);
    for (let kind = tokens.kind; kind !== '' && !ends.includes(kind); kind = tokens.kind) {
      if (tokens.take(':') || tokens.take('\n')) continue;
      if (STATEMENT_ENDS.has(kind) && this.#open.some((outer) => outer.includes(kind))) break;
      const place = { file: this.#file, line: tokens.line, comment: tokens.comment };
      const action = this.#orSkip(() => this.#statement());
      if (action) body.push(Object.assign(action, place));
    }
    this.#open.pop();
    return body;
  }

  #orSkip<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (error !== BAD_LINE) throw error;
      this.badLines.push(this.#tokens.line);
      this.#tokens.skipToLineEnd();
      return undefined;
    }
  }

  #expression = (): Expression => this.#read.expression();

  #test = (): Expression => this.#orSkip(this.#expression) ?? UNKNOWN;

  #closedBlock(ends: string[]): Statement[] {
    const body = this.block(ends);
    this.#tokens.take(ends[0]);
    return body;
  }

  #statement(): Action | undefined {
    const tokens = this.#tokens;
    const read = this.#read;
    if (this.#open.length > DEEPEST_BLOCK) throw BAD_LINE;
    if (tokens.kind === 'name') return this.#assignmentOrCall();
    const { kind } = tokens.next();
    switch (kind) {
      case 'if':
        return this.#if();
      case 'select':
        return this.#select();
      case 'for':
        return this.#for();
      case 'while':
        return { is: 'loop', testsFirst: true, test: this.#test(), body: this.#closedBlock(ENDS.while) };
      case 'repeat': {
        const body = this.block(ENDS.repeat);
        const isEndless = tokens.take('forever') || !tokens.take('until');
        const test = isEndless ? literal(1n) : operation('=', this.#test(), literal(0n));
        return { is: 'loop', testsFirst: false, test, body };
      }
      case 'const':
      case 'global':
      case 'local':
      case 'dim':
        return { is: 'declare', scope: kind, names: read.list(this.#declaration) };
      case 'function':
        return this.#function();
      case 'type':
        return this.#type();
      case 'return':
        return { is: 'return', value: STATEMENT_ENDS.has(tokens.kind) ? undefined : this.#expression() };
      case 'exit':
        return { is: 'exit' };
      case 'include':
        return { is: 'include', name: String(read.expect('literal').value) };
      case '.':
        return { is: 'label', name: read.expect('name').name };
      case 'gosub':
      case 'restore':
        return { is: kind, name: tokens.kind === 'name' ? tokens.next().name : '' };
      case 'data':
        return { is: 'data', items: read.list(this.#expression) };
      case 'read':
        return { is: 'read', items: read.list(() => read.target()) };
      // These tell nothing of a model.
      case 'goto':
      case 'delete':
      case 'insert':
      case 'end':
        while (!STATEMENT_ENDS.has(tokens.kind)) tokens.next();
        return undefined;
      default:
        throw BAD_LINE;
    }
  }

  #declaration = (): Declaration => {
    const tokens = this.#tokens;
    const { name, tag } = this.#read.expect('name');
    const close = tokens.take('[') ? ']' : tokens.take('(') ? ')' : undefined;
    if (close) {
      this.#read.list(this.#expression);
      this.#read.expect(close);
    }
    return { name, tag, value: tokens.take('=') ? this.#expression() : undefined };
  };

  /** Of the parenthesis that follows the present name: whether it holds a list, and the kind of token after its end. */
  #parenthesis(): { isList: boolean; after: string } {
    let isList = this.#tokens.peek(2).kind === ')';
    for (let ahead = 1, depth = 0; ; ahead++) {
      const { kind } = this.#tokens.peek(ahead);
      if (kind === '\n') throw BAD_LINE;
      if (kind === '(') depth++;
      else if (kind === ',' && depth === 1) isList = true;
      else if (kind === ')' && --depth === 0) return { isList, after: this.#tokens.peek(ahead + 1).kind };
    }
  }

  #assignmentOrCall(): Action {
    const tokens = this.#tokens;
    const read = this.#read;
    const { isList, after } =
      tokens.peek(1).kind === '(' ? this.#parenthesis() : { isList: false, after: tokens.peek(1).kind };
    if (after === '=' || after === '\\' || after === '[') {
      const target = read.target();
      read.expect('=');
      return { is: 'assign', target, value: this.#expression() };
    }
    const { name } = tokens.next();
    if (isList) tokens.next();
    const args = STATEMENT_ENDS.has(tokens.kind) || tokens.kind === ')' ? [] : read.list(this.#expression);
    if (isList) read.expect(')');
    return { is: 'do', call: { is: 'call', name, args } };
  }

  #if(): Action {
    const tokens = this.#tokens;
    const arms: Arm[] = [];
    let ends = ENDS.line;
    do {
      const tests = [this.#test()];
      tokens.take('then');
      if (tokens.kind === '\n' || tokens.kind === ':') ends = ENDS.if;
      arms.push({ tests, body: this.block(ends) });
    } while (tokens.take('elseif'));
    if (tokens.take('else')) arms.push({ tests: [], body: this.block(ends) });
    tokens.take('endif');
    return { is: 'if', arms };
  }

  #select(): Action {
    const tokens = this.#tokens;
    const subject = this.#test();
    const arms: Arm[] = [];
    this.block(ENDS.select);
    while (tokens.kind === 'case' || tokens.kind === 'default') {
      const tests = tokens.next().kind === 'case' ? this.#read.list(this.#test) : [];
      arms.push({ tests, body: this.block(ENDS.select) });
    }
    tokens.take('endselect');
    return { is: 'select', subject, arms };
  }

  #for(): Action {
    const tokens = this.#tokens;
    const read = this.#read;
    const target = read.target();
    read.expect('=');
    if (tokens.take('each'))
      return { is: 'each', target, type: read.expect('name').name, body: this.#closedBlock(ENDS.for) };
    const from = this.#test();
    const to = tokens.take('to') ? this.#test() : UNKNOWN;
    const step = tokens.take('step') ? this.#test() : literal(1n);
    return { is: 'for', target, from, to, step, body: this.#closedBlock(ENDS.for) };
  }

  #function(): Action {
    const tokens = this.#tokens;
    const { name, tag } = this.#read.expect('name');
    const parameters = this.#orSkip(() => {
      this.#read.expect('(');
      const list = tokens.kind === ')' ? [] : this.#read.list(this.#declaration);
      this.#read.expect(')');
      return list;
    });
    return { is: 'function', name, tag, parameters: parameters ?? [], body: this.#closedBlock(ENDS.function) };
  }

  #type(): Action {
    const tokens = this.#tokens;
    const { name } = this.#read.expect('name');
    const fields: Declaration[] = [];
    for (;;) {
      if (tokens.take('field')) fields.push(...(this.#orSkip(() => this.#read.list(this.#declaration)) ?? []));
      else if (!tokens.take('\n') && !tokens.take(':')) break;
    }
    tokens.take('endtype');
    return { is: 'type', name, fields };
  }
}

/** `mayRead` is told the number of tokens in each line, and ends the file by giving false. */
export function parseSource(file: string, text: string, mayRead: (tokens: number) => boolean = () => true): ParsedFile {
  const parser = new Parser(file, new Tokens(text, mayRead));
  return { body: parser.block([]), badLines: parser.badLines };
}

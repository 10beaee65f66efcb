// Luanti runs LuaJIT or Lua 5.1, and the sandbox Lua 5.4. This rewrites what they read differently, and keeps every line's number.

/** A script for the sandbox, with hints about the globals that it may find undefined. */
export interface Translation {
  code: string;
  /** Names that it calls or indexes. */
  used: string[];
  /** Names that it tests, as in `if name then`. */
  tested: string[];
  /** Names that it sets if they are nil, as in `name = name or {}`. */
  defaulted: string[];
}

const TOKEN = /--(?:\[=*\[|[^\n]*)|\[=*\[|["']|\.{2,3}|\.?\d[\w.]*|[\w\u0080-\uffff]+|[=~<>]=|\S/g;
const ESCAPE = /\\(x[\da-fA-F]{2}|u\{|[\s\S])/g;
const LONG_OPENING = /^(--)?\[=*\[$/;
/** A token without one of these needs no rewriting. */
const MAY_DIFFER = /^\.\.$|\\|^\d.*l$|[\u0080-\uffff]/i;
const NAME = /^[A-Za-z_]\w*$/;
const AFTER_USE = new Set(['.', ':', '(', '[', '{', '"', "'"]);
const AFTER_TEST = new Set(['then', 'and', 'or', '==', '~=']);

/** Where the string or long comment that `opening` starts ends. Any other token ends at `from`. */
function endOf(text: string, opening: string, from: number): number {
  if (opening.endsWith('[') && LONG_OPENING.test(opening)) {
    const closing = opening.replace('--', '').replaceAll('[', ']');
    const end = text.indexOf(closing, from);
    return end < 0 ? text.length : end + closing.length;
  }
  if (opening !== '"' && opening !== "'") return from;
  let at = from;
  while (at < text.length && text[at] !== opening) at += text[at] === '\\' ? 2 : 1;
  return at + 1;
}

function rewrite(token: string): string {
  // Lua 5.4 joins the number 4 / 2 as "2.0". The sandbox gives booleans a __concat, which joins as Lua 5.1 does.
  if (token === '..') return '..true..';
  // Lua 5.1 drops the backslash of an escape that it does not know.
  if (/^["']/.test(token))
    return token.replace(ESCAPE, (all, code) => (code.length > 1 || /[abfnrtvz\d\\"'\n]/.test(code) ? all : code));
  if (/^\d/.test(token)) return token.replace(/u?ll$/i, '');
  if (token.startsWith('[')) return token;
  // LuaJIT allows any letter in a name.
  return token.replace(/[\u0080-\uffff]/g, (letter) => `_${letter.charCodeAt(0)}`);
}

export function translate(script: string): Translation {
  const text = script.replace(/^#.*/, '');
  const [used, tested, defaulted] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const parts: string[] = [];
  const tokens = new RegExp(TOKEN);
  let copied = 0;
  let [third, second, last] = ['', '', ''];
  let lastEnd = 0;
  const replace = (start: number, end: number, code: string): void => {
    parts.push(text.slice(copied, start), code);
    copied = end;
  };
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    const end = endOf(text, token, tokens.lastIndex);
    tokens.lastIndex = end;
    if (token.startsWith('--')) continue;
    // In Lua 5.1, "goto" is a name like any other.
    if (last === 'goto' && (!NAME.test(token) || second === '.')) replace(lastEnd, lastEnd, '_');
    if (NAME.test(last) && second !== '.' && second !== ':') {
      if (AFTER_USE.has(token)) used.add(last);
      else if (AFTER_TEST.has(token)) tested.add(last);
      if (token === 'or' && second === '=' && third === last) defaulted.add(last);
      if (token === '=' && second === 'then' && (third === last || third === 'nil')) defaulted.add(last);
    }
    const whole = text.slice(match.index, end);
    const code = MAY_DIFFER.test(whole) ? rewrite(whole) : whole;
    if (code !== whole) replace(match.index, end, code);
    [third, second, last, lastEnd] = [second, last, token, end];
  }
  parts.push(text.slice(copied));
  return { code: parts.join(''), used: [...used], tested: [...tested], defaulted: [...defaulted] };
}

import { defineCodes, listSome, plural, quote, RelicmeshError } from '../core/diagnostics.js';

export const SELECT = defineCodes('SELECT', {
  NOT_FOUND: ['error', 'No model has the selected name.', 'relicmesh inspect lists the names.', { command: 'inspect' }],
  AMBIGUOUS: [
    'error',
    'Several models could be meant.',
    'Name one with --select, or give a folder as the output.',
    { options: ['select'] },
  ],
});

export function listNames(names: readonly string[]): string {
  return listSome(names.map(quote), 8);
}

/** The name that `wanted` means: a whole name, or an end of just one. Letter case counts only to break a tie. */
export function selectName(names: readonly string[], wanted: string): string {
  if (names.includes(wanted)) return wanted;
  const end = wanted.replaceAll('\\', '/').toLowerCase();
  const ending = [...new Set(names)].filter((name) => name.toLowerCase().endsWith(end));
  const wholeParts = ending.filter(
    (name) => name.length === end.length || '/>'.includes(name[name.length - end.length - 1]),
  );
  const matches = wholeParts.length > 0 ? wholeParts : ending;
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    throw new RelicmeshError(
      SELECT.AMBIGUOUS,
      `${quote(wanted)} fits ${plural(matches.length, 'model')}: ${listNames(matches)}.`,
    );
  }
  throw new RelicmeshError(
    SELECT.NOT_FOUND,
    `No model is called ${quote(wanted)}. There are: ${listNames(names) || 'none'}.`,
  );
}

/** The names that the `select` option gives. With none, the whole file is meant. */
export function selectedNames({ select = [] }: { select?: string | string[] }): string[] {
  return [select].flat();
}

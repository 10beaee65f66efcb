import type { Diagnostic, Severity } from 'relicmesh';
import { describePlace, plural } from 'relicmesh/toolkit';
import { pageAdvice } from '../ui/advice.js';
import { button, h, note, section, withPathBreaks } from '../ui/dom.js';
import type { Lacks } from '../worker/lacks.js';

const MOST_OTHERS_UNFOLDED = 2;
const WORST_FIRST: Severity[] = ['error', 'warning', 'info'];

export function diagnosticCard(diagnostic: Diagnostic): HTMLElement {
  const { severity, code, message, others, count, file, place } = diagnostic;
  const where = [file, ...describePlace(place), count > others.length + 1 && plural(count, 'time')]
    .filter(Boolean)
    .join(' · ');
  const paragraphs = others.map((other) => h('p', {}, withPathBreaks(other)));
  const more =
    others.length > MOST_OTHERS_UNFOLDED
      ? h('details', {}, h('summary', {}, `${others.length} more`), paragraphs)
      : paragraphs;
  return h(
    'article',
    `diagnostic ${severity}`,
    h('header', {}, h('span', 'severity', severity), h('code', {}, code)),
    h('p', {}, withPathBreaks(message)),
    more,
    where && note(where),
    note(pageAdvice(diagnostic)),
  );
}

/** The worst first. */
export function diagnosticCards(diagnostics: Diagnostic[]): HTMLElement[] {
  const rankOf = ({ severity }: Diagnostic): number => WORST_FIRST.indexOf(severity);
  return diagnostics.toSorted((a, b) => rankOf(a) - rankOf(b)).map(diagnosticCard);
}

export function diagnosticsPanel(
  { kind, names: missing }: Lacks,
  diagnostics: Diagnostic[],
  onAddFiles: () => void,
): HTMLElement {
  const request = section(
    plural(missing.length, `missing ${kind}`),
    h(
      'ul',
      'names',
      missing.map((name) => h('li', {}, withPathBreaks(name))),
    ),
    note('Drop the files anywhere on this page, or choose them.'),
    button(`Add ${kind}s`, onAddFiles, { icon: 'file', kind: 'outlined' }),
  );
  const found =
    diagnostics.length > 0 ? diagnosticCards(diagnostics) : note('Nothing was missing, guessed or repaired.');
  return h('div', 'page', missing.length > 0 && request, section('Diagnostics', found));
}

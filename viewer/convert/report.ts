// The end of a conversion, as the command tells it.

import { plural } from 'relicmesh/toolkit';
import { diagnosticCard } from '../panels/diagnostics.js';
import { type Child, h, note } from '../ui/dom.js';
import type { ConvertReport, Finding } from '../worker/convert/convert-all.js';

const CARDS_AT_ONCE = 50;

/** A game can have thousands of failures, so the cards of the later ones are made when they are unfolded. */
function cardsOf(findings: Finding[]): HTMLElement[] {
  const cards = findings.slice(0, CARDS_AT_ONCE).map(({ where, diagnostic }) => {
    const file = [...new Set([where, diagnostic.file ?? where])].join(', ');
    return diagnosticCard({ ...diagnostic, file });
  });
  const rest = findings.slice(CARDS_AT_ONCE);
  if (rest.length === 0) return cards;
  const more = h('details', {}, h('summary', {}, plural(rest.length, 'more message')));
  more.addEventListener('toggle', () => more.replaceWith(...cardsOf(rest)), { once: true });
  return [...cards, more];
}

/** `place` says where the files are. */
export function reportParts({ lines, findings }: ConvertReport, place: Child): Child[] {
  const counts = lines[lines.length - 1];
  return [h('h3', {}, counts), place, ...lines.slice(0, -1).map(note), ...cardsOf(findings)];
}

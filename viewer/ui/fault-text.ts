import type { Diagnostic } from 'relicmesh';
import { describePlace } from 'relicmesh/toolkit';
import { pageAdvice } from './advice.js';

/** A diagnostic in one paragraph, for a banner. */
export function faultText(diagnostic: Diagnostic): string {
  const where = [diagnostic.file, ...describePlace(diagnostic.place)].filter(Boolean).join(', ');
  return [diagnostic.message, where && `(${where})`, pageAdvice(diagnostic)].filter(Boolean).join(' ');
}

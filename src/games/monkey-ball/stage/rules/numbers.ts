// The stage numbers for which the game's program does more than the definition says.
import { coversNumber } from './backgrounds.js';

const SPECIAL: Record<string, string> = {
  '92': 'adds its wave as a further floor',
  '101': 'draws further models',
  '131-136 138': 'runs a race, along a line that the definition has to hold',
  '161-178': 'plays golf, with a hole that the definition has to hold',
};

/** What the game does under this number, whichever stage has it. */
export function specialRuleOf(digits: string | undefined): string | undefined {
  return Object.entries(SPECIAL).find(([ranges]) => coversNumber(ranges, digits))?.[1];
}

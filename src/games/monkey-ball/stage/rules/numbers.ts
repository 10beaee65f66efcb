// The stage numbers for which the game's program does more than the definition says.
import { coversNumber } from './backgrounds.js';
import type { StageGame } from './games.js';

const GOLF = { '161-178': 'plays golf, with a hole that the definition has to hold' };

const SPECIAL: Record<StageGame, Record<string, string>> = {
  smb1: {
    '92': 'adds its wave as a further floor',
    '101': 'draws further models',
    '131-136 138': 'runs a race, along a line that the definition has to hold',
    ...GOLF,
  },
  smb2: {
    '15 30 92 229 263 320 340 348': 'draws further models, some of them by their slots in the GMA',
    '190': 'loads no GMA',
    '10 19 20 49 50 60 70 80 96-100 114-120': 'loads NaomiLib models too',
    ...GOLF,
  },
};

/** What the game does under this number, whichever stage has it. */
export function specialRuleOf(digits: string | undefined, game: StageGame): string | undefined {
  return Object.entries(SPECIAL[game]).find(([ranges]) => coversNumber(ranges, digits))?.[1];
}

export const lacksWormholeSurfaces = (digits: string | undefined): boolean => coversNumber('131-180 199', digits);

// Which background goes with a number is fixed in each game's program.
import type { StageGame } from './games.js';

/** For each background, without its "bg_", the numbers that have it. */
type Table = Record<string, string>;

const STAGES: Table = {
  jun: '1-4 11-14 41-44 99 133 143 150 161-178 199',
  sun: '5-9 15-18 139',
  nig: '21-29 45-48 135 137',
  wat: '31-40 51-59 136 142',
  snd: '61-69 132 138',
  ice: '71-79 134 144',
  stm: '81-90',
  bns: '91-95 197',
  spa: '101-113 131 140 141 145-149',
  mst: '115-130',
  pil: '151-160',
  bow: '179',
  ending: '198',
};

const SECOND_GAME_STAGES: Table = {
  jun2: '1-6 70 121 131 143 150 195 201-204 221-224 261-264',
  lav2: '7-16 134 291-299',
  wat2: '17 122 136 231-239',
  wha2: '18-27 301-310',
  par2: '28-37 132 144 146 200 206-210 226-229',
  pot2: '38-47 145 147 241-250 266-269',
  bub2: '48 281-289',
  gea2: '49-58 133 271-279',
  spa2: '59-68 123 135 211-215 251-255 311-325',
  bns2: '153 205 225 230 240 265 270 280 290 300',
  ele2: '154 216-220 256-260 326-350',
  gol2: '161-178',
};

/** `ranges` are such as "1-4 99". */
export function coversNumber(ranges: string, digits: string | undefined): boolean {
  const number = Number(digits);
  return ranges.split(' ').some((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return number >= first && number <= last;
  });
}

/** The stem of a GMA in the game's "bg" folder. */
export function backgroundIn(table: Table, digits: string | undefined): string | undefined {
  const name = Object.keys(table).find((key) => coversNumber(table[key], digits));
  return name && `bg_${name}`;
}

export const backgroundOfStage = (digits: string | undefined, game: StageGame): string | undefined =>
  backgroundIn(game === 'smb2' ? SECOND_GAME_STAGES : STAGES, digits);

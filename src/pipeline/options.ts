import { CORE } from '../core/codes.js';
import { RelicmeshError } from '../core/diagnostics.js';
import { TEXT_ENCODINGS } from '../core/text.js';
import { GAMES, GMA_MODEL_KINDS, type Options, TEXEL_FORMATS, X_ENCODINGS } from '../formats/options.js';
import { WRITABLE_IMAGE_FORMATS } from '../image/formats.js';

export const CHOICES = {
  textEncoding: TEXT_ENCODINGS,
  up: ['y', 'z'],
  blitz3d: ['mesh', 'anim'],
  imageFormat: WRITABLE_IMAGE_FORMATS,
  encoding: X_ENCODINGS,
  float: [32, 64],
  game: GAMES,
  gmaModel: GMA_MODEL_KINDS,
  textureFormat: TEXEL_FORMATS,
} satisfies Partial<Record<keyof Options, readonly unknown[]>>;

const MOST_SURFACE_STEPS = 256;
const isWithin = (value: number, low: number, high: number): boolean => value >= low && value <= high;

const RULES: Partial<Record<keyof Options, [holds: (value: never) => boolean, wanted: string]>> = {
  ticksPerSecond: [(rate: number) => isWithin(rate, 1e-3, 2 ** 31), 'a positive number'],
  scale: [(factor: number) => isWithin(factor, 1e-12, 1e12), 'a positive number'],
  loaderMatrix: [(numbers: number[]) => numbers.length === 9 && numbers.every(Number.isFinite), 'nine numbers'],
  entityFx: [(flags: number) => Number.isInteger(flags) && flags >= 0, 'a whole number'],
  surfaceSteps: [
    (steps: number) => Number.isInteger(steps) && isWithin(steps, 1, MOST_SURFACE_STEPS),
    `a whole number from 1 to ${MOST_SURFACE_STEPS}`,
  ],
};

/** What an option's value should have been, if it cannot be used. */
export function faultOfOption(name: string, value: unknown): string | undefined {
  const choices: readonly unknown[] | undefined = CHOICES[name as keyof typeof CHOICES];
  const rule = RULES[name as keyof Options];
  if (value === undefined) return undefined;
  if (choices && !choices.includes(value)) return `one of ${choices.join(', ')}`;
  return rule && !rule[0](value as never) ? rule[1] : undefined;
}

export function checkOptions(options: Options): void {
  for (const [name, value] of Object.entries(options)) {
    const wanted = faultOfOption(name, value);
    if (wanted) throw new RelicmeshError(CORE.BAD_OPTION, `${name} must be ${wanted}, not ${value}.`);
  }
}

/** Whether the options ask for more than a file's document can give. */
export function changesModel(options: Options): boolean {
  const { scale = 1, up = 'y', helpers = true, animations = [] } = options;
  const { select, blitz3d, blitz3dSafe, gmaModel, textureFormat, imageFormat } = options;
  const reshapes = scale !== 1 || up !== 'y' || !helpers || animations.length > 0;
  return reshapes || [select, blitz3d, blitz3dSafe, gmaModel, textureFormat, imageFormat].some(Boolean);
}

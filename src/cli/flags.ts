// Each flag is defined once, so that it means the same in every command.
import { InvalidArgumentError, Option } from 'commander';
import type { Limits } from '../core/limits.js';
import type { Options } from '../formats/options.js';
import { CHOICES, faultOfOption } from '../pipeline/options.js';

/** What commander gives a command. Most flags are named as the library's options are. */
export interface Flags extends Omit<Options, 'limits' | 'texturePaths' | 'animations'>, Partial<Limits> {
  texturePath?: string[];
  animation?: string[];
  output?: string;
  force?: boolean;
  strict?: boolean;
  jobs?: number;
  json?: boolean;
  quiet?: boolean;
  raw?: boolean;
}

const plain = (flags: string, description: string): Option => new Option(flags, description);

function repeatable(flags: string, description: string): Option {
  return plain(flags, `${description} (repeatable)`).argParser((value, earlier: string[] = []) => [...earlier, value]);
}

/** The library's own rule for the option decides what is valid. */
function checked(flags: string, description: string, parse: (text: string) => unknown): Option {
  const option = plain(flags, description);
  const choices = CHOICES[option.attributeName() as keyof typeof CHOICES];
  if (choices) option.description += `: ${choices.join(', ')}`;
  return option.argParser((text) => {
    const wanted = faultOfOption(option.attributeName(), parse(text));
    if (wanted) throw new InvalidArgumentError(`It must be ${wanted}.`);
    return parse(text);
  });
}

const toNumber = (text: string): number => (text.trim() === '' ? Number.NaN : Number(text));
const choice = (flags: string, description: string): Option =>
  checked(flags, description, (text) => text.toLowerCase());
const numeric = (flags: string, description: string): Option => checked(flags, description, toNumber);

export function wholeNumber(flags: string, description: string, least = 1, most = Number.MAX_SAFE_INTEGER): Option {
  return plain(flags, description).argParser((text) => {
    const value = toNumber(text);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      `It must be a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ' up'}.`,
    );
  });
}

/** Other tools spell the encodings in many ways. */
function toEncodingName(text: string): string {
  const bare = text.toLowerCase().replace(/[-_]/g, '');
  if (['shiftjis', 'sjis', 'cp932'].includes(bare)) return 'shift-jis';
  if (['windows1252', 'cp1252', 'latin1'].includes(bare)) return 'windows-1252';
  return bare === 'utf8' ? 'utf-8' : text;
}

const group = (heading: string, options: Option[]): Option[] => options.map((option) => option.helpGroup(heading));

export const FLAGS = {
  force: () => plain('-f, --force', 'replace existing files that would change'),
  strict: () => plain('--strict', 'exit with 1 on warnings too'),
  jobs: () => wholeNumber('-j, --jobs <n>', 'threads to use (default: one for each core, if the work is large)'),
  printing: () => [
    plain('--json', 'print the result as JSON'),
    plain('-q, --quiet', 'print only errors and what was asked for'),
  ],
  limits: () =>
    group('Limits:', [
      wholeNumber('--max-bytes <n>', 'bytes of input or of unpacked data (default: 1 GiB)'),
      wholeNumber('--max-depth <n>', 'levels of nesting (default: 512)'),
      wholeNumber('--max-image-size <n>', 'pixels along a side of an image (default: 16384)'),
    ]),
  with: () => repeatable('--with <archive>', 'TotemTech: a further archive for references'),
  game: () => choice('--game <game>', '.lz: whose header to write'),
  textureFormat: () => choice('--texture-format <format>', 'TPL and TotemTech: the texel format'),
  reading: (): Option[] =>
    group('Reading:', [
      plain('--select <name>', 'one model of a file or an archive that holds several'),
      repeatable('--texture-path <folder>', 'also look for textures here'),
      repeatable('--animation <file>', "add this file's clips, by node name"),
      numeric('--scale <factor>', 'multiply every length'),
      choice('--up <axis>', "the up axis of the game's file"),
      plain('--no-helpers', 'leave out zones, portals and volumes'),
      numeric('--ticks-per-second <n>', '.x: the rate of key times, read and written'),
      checked('--text-encoding <name>', '.x: the encoding of names', toEncodingName),
      plain('--tpl <file>', 'GMA: the texture file'),
      FLAGS.with(),
      numeric('--surface-steps <n>', 'TotemTech: steps along each side of a patch'),
      plain('--sky', 'TotemTech: include the sky box'),
    ]),
  blitz3d: () =>
    group('Reading .x as Blitz3D does:', [
      choice('--blitz3d <command>', 'load as LoadMesh or LoadAnimMesh'),
      checked('--loader-matrix <numbers>', 'LoaderMatrix, as xx,xy,xz,yx,yy,yz,zx,zy,zz', (text) =>
        text.split(',').map(toNumber),
      ),
      numeric('--entity-fx <flags>', 'EntityFX for every entity; 2 shows vertex colours'),
      plain('--program-folder <folder>', 'the second place to look for textures'),
      plain('--strict-counts', 'drop both normals and UVs when the count of either is wrong'),
    ]),
  writing: (): Option[] =>
    group('Writing:', [
      choice('--image-format <format>', 'for textures written beside the model'),
      choice('--encoding <encoding>', '.x: the encoding'),
      numeric('--float <bits>', '.x: the width of floats'),
      plain('--blitz3d-safe', '.x: write only what Blitz3D reads rightly'),
      choice('--gma-model <kind>', 'GMA: the kind of model'),
      FLAGS.textureFormat(),
      FLAGS.game(),
    ]),
};

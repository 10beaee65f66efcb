/// <reference path="./color-name.d.ts" />
// Luanti's texture modifiers, such as "[colorize:red:128", as effects in a list of images. They follow its lua_api.md.

import NAMED_COLORS from 'color-name';
import type { ImageEffect } from '../../scene/edit-options.js';

/** Takes the arguments after the modifier's name, and gives undefined if they are wrong. */
type Modifier = (...args: string[]) => ImageEffect[] | undefined;

/** `[transform` by number. Each mirrors, and then turns counter-clockwise. */
const TRANSFORMS = ['i', 'r90', 'r180', 'r270', 'fx', 'fxr90', 'fy', 'fyr90'];
const TRANSFORM_STEP = /r(90|180|270)|f[xy]|i/g;

/** Red, green, blue and alpha from 0 to 1, of "#f00", "#ff000080", "red" or "red#80". */
function colorOf(text: string): number[] | undefined {
  const [, name, digits = ''] = /^([a-z]*)(?:#([\da-f]+))?$/.exec(text.toLowerCase()) ?? [];
  const width = digits.length > (name ? 1 : 4) ? 2 : 1;
  const given = (digits.match(width === 1 ? /./g : /../g) ?? []).map((part) =>
    Number.parseInt(part.padEnd(2, part), 16),
  );
  const named = Object.hasOwn(NAMED_COLORS, name) ? NAMED_COLORS[name] : [];
  const levels = [...named, ...given];
  const isColor = digits.length % width === 0 && (name === '' || named.length > 0) && [3, 4].includes(levels.length);
  return isColor ? [...levels, 255].slice(0, 4).map((level) => level / 255) : undefined;
}

const shareOf = (level: string): number | undefined => (/^\d+$/.test(level) ? Math.min(+level / 255, 1) : undefined);

const levels = (multiply: number[], add = [0, 0, 0, 0]): ImageEffect[] => {
  const [factors, terms] = [multiply, add].map((values) => values.map((value) => Number(value.toFixed(4))));
  return [{ multiply: factors, ...(terms.some(Boolean) && { add: terms }) }];
};

/** Clear pixels stay clear. */
function mixedWith([red, green, blue, alpha]: number[], share: number): ImageEffect[] {
  const rest = 1 - share;
  return levels([rest, rest, rest, rest + share * alpha], [red * share, green * share, blue * share, 0]);
}

function tile(columns: number, rows: number, column: number, row: number): ImageEffect[] | undefined {
  const isInside = column >= 0 && row >= 0 && column + 1 <= columns && row + 1 <= rows;
  return isInside ? [{ crop: [column / columns, row / rows, 1 / columns, 1 / rows] }] : undefined;
}

const MODIFIERS = new Map<string, Modifier>(
  Object.entries<Modifier>({
    colorize(text = '', ratio = '') {
      const color = colorOf(text);
      return color && mixedWith(color, ratio === 'alpha' ? 1 : (shareOf(ratio) ?? color[3]));
    },
    multiply(text = '') {
      const color = colorOf(text);
      return color && levels(color.with(3, 1));
    },
    opacity(level = '') {
      const share = shareOf(level);
      return share === undefined ? undefined : levels([1, 1, 1, share]);
    },
    invert(channels = '') {
      const isInverted = [...'rgba'].map((channel) => Number(channels.includes(channel)));
      const factors = isInverted.map((flag) => 1 - 2 * flag);
      return levels(factors, isInverted);
    },
    brighten: () => mixedWith([1, 1, 1, 1], 0.5),
    noalpha: () => levels([1, 1, 1, 0], [0, 0, 0, 1]),
    transform(text = '') {
      const steps = text.toLowerCase().replace(/r(90|180|270)|[0-7]/g, (step) => TRANSFORMS[+step] ?? step);
      if (steps.replace(TRANSFORM_STEP, '') !== '') return undefined;
      return (steps.match(TRANSFORM_STEP) ?? []).flatMap(
        (step) => (step === 'i' ? [] : step[0] === 'f' ? { flip: step[1] } : { rotate: +step.slice(1) }) as ImageEffect,
      );
    },
    sheet(size = '', place = '') {
      const [columns, rows, column, row] = [...size.split('x'), ...place.split(',')].map(Number);
      return tile(columns, rows, column, row);
    },
    verticalframe: (count, frame) => tile(1, +count, 0, +frame),
    // A texture covers the same faces at any size.
    resize: () => [],
  }),
);

/** `name` is without its bracket. Undefined for a modifier that is not applied. */
export const effectsOf = (name: string, args: string): ImageEffect[] | undefined =>
  MODIFIERS.get(name)?.(...args.split(':'));

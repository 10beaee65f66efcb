// Luanti's texture strings, such as "sheep.png^(wool.png^[colorize:red)".

import type { ImageStack, SurfaceImage } from '../../scene/edit-options.js';

export interface Texture {
  /** False if it is wholly clear, and null if none of its images was found. */
  image: SurfaceImage;
  /** The colour that `[makealpha` clears, as RRGGBB. */
  colorKey?: string;
  /** The modifiers that were passed over, such as "[colorize". */
  ignored: string[];
}

/** The engine's own clear image. */
const BLANK = 'blank.png';
const MOST_DEPTH = 8;
const MOST_LENGTH = 4096;

/** The parts between the carets that are neither escaped nor in parentheses. */
function partsOf(text: string): string[] {
  const parts: string[] = [];
  let [start, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '(') depth++;
    else if (text[at] === ')') depth--;
    else if (text[at] === '^' && depth === 0) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter(Boolean);
}

export function parseTexture(text: string, find: (name: string) => string | undefined): Texture {
  const texture: Texture = { image: null, ignored: [] };

  function stackOf(group: string, depth: number): SurfaceImage {
    let layers: SurfaceImage[] = [];
    for (const part of partsOf(group)) {
      const key = /^\[makealpha:(\d+),(\d+),(\d+)$/.exec(part)?.slice(1);
      if (key) texture.colorKey = key.map((value) => Math.min(255, +value).toString(16).padStart(2, '0')).join('');
      else if (part === '[opacity:0') layers = [false];
      else if (part.startsWith('[')) texture.ignored.push(/^\[[a-z]*/.exec(part)?.[0] ?? '[');
      else if (part.startsWith('(')) layers.push(depth < MOST_DEPTH ? stackOf(part.slice(1, -1), depth + 1) : null);
      else layers.push(part === BLANK ? false : (find(part) ?? null));
    }
    const drawn = layers.filter((layer): layer is ImageStack => Boolean(layer));
    if (drawn.length > 0) return drawn.length === 1 ? drawn[0] : drawn;
    return layers.length > 0 && !layers.includes(null) ? false : null;
  }

  if (text.length <= MOST_LENGTH) texture.image = stackOf(text, 0);
  return texture;
}

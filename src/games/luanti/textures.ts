// Luanti's texture strings, such as "sheep.png^(wool.png^[colorize:red)".

import { isRecord } from '../../core/collections.js';
import type { ImageEffect, ImageStack, SurfaceImage } from '../../scene/edit-options.js';
import { effectsOf } from './modifiers.js';

export interface Texture {
  /** False if it is wholly clear, and null if none of its images was found. */
  image: SurfaceImage;
  /** The colour that `[makealpha` clears, as RRGGBB. */
  colorKey?: string;
  /** The modifiers that were passed over, such as "[combine". */
  ignored: string[];
}

/** The engine's own clear image. */
const BLANK = 'blank.png';
const MOST_DEPTH = 6;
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

  function modify(modifier: string, depth: number): ImageEffect[] {
    // Only `[transform` has no colon after its name.
    const [, name, args] = /^\[(transform|[a-z]*):?(.*)/s.exec(modifier) as RegExpExecArray;
    const key = name === 'makealpha' && /^(\d+),(\d+),(\d+)$/.exec(args)?.slice(1);
    if (key) texture.colorKey = key.map((value) => Math.min(255, +value).toString(16).padStart(2, '0')).join('');
    const mask = name === 'mask' && stackOf(args.replace(/\\(.)/gs, '$1'), depth + 1);
    const effects = key ? [] : mask ? [{ mask }] : effectsOf(name, args);
    if (!effects) texture.ignored.push(`[${name}`);
    return effects ?? [];
  }

  function stackOf(group: string, depth: number): SurfaceImage {
    if (depth > MOST_DEPTH) return null;
    let layers: (SurfaceImage | ImageEffect)[] = [];
    for (const part of partsOf(group)) {
      if (part === '[opacity:0') layers = [false];
      else if (part.startsWith('[')) layers.push(...modify(part, depth));
      else if (part.startsWith('(')) layers.push(stackOf(part.slice(1, -1), depth + 1));
      else layers.push(part === BLANK ? false : (find(part) ?? null));
    }
    // An effect needs an image before it.
    const start = layers.findIndex((layer) => layer && !isRecord(layer));
    if (start < 0) return layers.includes(false) && !layers.includes(null) ? false : null;
    const drawn = layers.slice(start).filter(Boolean);
    return (drawn.length === 1 ? drawn[0] : drawn) as ImageStack;
  }

  if (text.length <= MOST_LENGTH) texture.image = stackOf(text, 0);
  return texture;
}

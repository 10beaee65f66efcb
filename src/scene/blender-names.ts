// What Blender does to names: it cuts them at 63 bytes, and tells namesakes apart by ".001".
import { encodeText } from '../core/text/text.js';

const LONGEST_BYTES = 63;
// It cuts further to make room for the number, and never within a character.
const SHORTEST_CUT = 56;

export const withoutBlenderNumber = (name: string): string => name.replace(/\.\d{3,}$/, '');

export function isTooLongForBlender(name: string): boolean {
  // A character of the text takes at most three bytes.
  return name.length * 3 > LONGEST_BYTES && encodeText(name).length > LONGEST_BYTES;
}

/** Whether `name` is `original`, or what Blender may have made of it. If not, the user has renamed the thing. */
export function isSameAfterBlender(name: string, original: string): boolean {
  const stem = withoutBlenderNumber(name);
  return (
    name === original || stem === original || (original.startsWith(stem) && encodeText(stem).length >= SHORTEST_CUT)
  );
}

// What is read back from `extras.relicmesh.directx`; docs/reference/extras.md lists it.

import * as v from 'valibot';
import { extrasReader, wholeNumber } from '../../core/json.js';
import { encodingOf } from '../../core/text/text.js';

const PARAMETER = v.object({
  name: v.string(),
  value: v.union([v.string(), wholeNumber(), v.array(v.number())], 'a string, a whole number or a list of numbers'),
});

export const sceneExtras = extrasReader('directx', {
  ticksPerSecond: v.optional(v.number()),
  textEncoding: v.optional(
    v.pipe(
      v.string(),
      v.check((label) => encodingOf(label) !== undefined, 'a text encoding'),
    ),
  ),
});

export const materialExtras = extrasReader('directx', {
  effects: v.optional(v.array(v.object({ file: v.string(), parameters: v.array(PARAMETER) })), []),
});

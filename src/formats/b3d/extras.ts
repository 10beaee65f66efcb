// What is read back from `extras.relicmesh.b3d`; docs/reference/extras.md lists it.
import * as v from 'valibot';
import { extrasReader, wholeNumber } from '../../core/json.js';
import { TEXT_ENCODINGS } from '../../core/text/text.js';

const INTEGER = wholeNumber(-(2 ** 31), 2 ** 31 - 1);

export const sceneExtras = extrasReader('b3d', {
  framesPerSecond: v.optional(v.number()),
  textEncoding: v.optional(v.picklist(TEXT_ENCODINGS)),
  timeline: v.optional(
    v.object({
      clip: v.string(),
      length: INTEGER,
      lastKey: INTEGER,
      sequences: v.array(v.object({ name: v.string(), first: INTEGER, last: INTEGER })),
    }),
  ),
});

export const materialExtras = extrasReader('b3d', {
  blend: v.optional(INTEGER, 1),
  fx: v.optional(INTEGER, 0),
  slots: v.optional(
    v.array(
      v.nullable(v.object({ use: v.picklist(['baseColor', 'lightmap', 'layer']), flags: INTEGER, blend: INTEGER })),
    ),
    [],
  ),
});

export type Timeline = NonNullable<ReturnType<typeof sceneExtras>['timeline']>;
export type Slot = NonNullable<ReturnType<typeof materialExtras>['slots'][number]>;

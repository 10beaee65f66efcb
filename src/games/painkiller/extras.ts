// What is read back from `extras.relicmesh.painkiller`; docs/reference/extras.md lists it.

import * as v from 'valibot';
import type { Reporter } from '../../core/diagnostics.js';
import { extrasReader, wholeNumber } from '../../core/json.js';
import { invert, type Mat4, matrixAt, multiply } from '../../core/math/matrix.js';
import { MATRIX_FLOATS } from '../../formats/painkiller/document/fields.js';
import { SLOT_FLOATS } from '../../formats/painkiller/document/slots.js';
import { allMaterials, allNodes } from '../../scene/traverse.js';
import type { Scene } from '../../scene/types.js';

const flag = v.optional(v.boolean());
const storedName = v.nullable(v.string());

function floatList(length: number): v.GenericSchema<unknown, Float32Array> {
  const float = v.pipe(
    v.number(),
    v.check((value) => Number.isFinite(Math.fround(value)), 'a finite number'),
  );
  return v.pipe(
    v.array(float),
    v.length(length, `a list of ${length} numbers`),
    v.transform((values) => new Float32Array(values)),
  );
}

const slot = v.optional(
  v.object({ name: storedName, transform: v.optional(floatList(SLOT_FLOATS)), shows: v.optional(storedName) }),
);

export const sceneExtras = extrasReader('painkiller', { isItem: flag });

export const nodeExtras = extrasReader('painkiller', {
  order: v.optional(wholeNumber()),
  name: v.optional(v.string()),
  sharesName: flag,
  isLong: flag,
  matrix: v.optional(floatList(MATRIX_FLOATS)),
  role: v.optional(v.string()),
  flags: v.optional(wholeNumber()),
  normalMap: v.optional(storedName),
  unknownName: v.optional(storedName),
});

export type NodeExtras = ReturnType<typeof nodeExtras>;

export const materialExtras = extrasReader('painkiller', {
  color: slot,
  lightmap: slot,
  blend: slot,
  mask: slot,
  unlisted: flag,
});

/** The writers read extras in many places and in silence, so the wrong values are reported here, once. */
export function reportBadExtras(scene: Scene, report: Reporter): void {
  sceneExtras(scene, report);
  for (const node of allNodes(scene)) nodeExtras(node, report);
  for (const material of allMaterials(scene)) materialExtras(material, report);
}

/** Scales and turns the matrices that MPK and DAT meshes keep, along with the scene. */
export function reframeMatrices(scene: Scene, change: Mat4): void {
  for (const node of allNodes(scene)) {
    const { matrix } = nodeExtras(node);
    if (!matrix) continue;
    const changed = multiply(multiply(change, matrixAt(matrix)), invert(change) as Mat4);
    // The fourth column is junk in some files, and stays.
    const kept = changed.map((value, at) => (at % 4 === 3 ? matrix[at] : value));
    node.extras = { ...node.extras, painkiller: { ...(node.extras?.painkiller as object), matrix: kept } };
  }
}

// The meshes as they were before an edit. The stage's GMA cannot tell, since an earlier write may have changed it.
import { bytesOf, concatBytes, viewOf } from '../../../../core/binary/bytes.js';
import { createPrimitive } from '../../../../scene/create.js';
import { mergePrimitives, vertexCount } from '../../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../../scene/types.js';

/** By the stored name of its model: one primitive with the positions and the first colours of all. */
export type FormerMeshes = (name: string) => Primitive | undefined;

const HEADER_WORDS = 3;

export function outlineOf(primitives: Primitive[]): Primitive | undefined {
  const bare = primitives.map(({ positions, indices, colors }) =>
    createPrimitive(positions, indices, { colors: colors.slice(0, 1) }),
  );
  return bare.length > 0 ? mergePrimitives(bare) : undefined;
}

/** Little-endian words: the lengths of the three arrays, then the positions, the colours and the indices. */
export function packMesh({ positions, colors: [colors = new Float32Array()], indices }: Primitive): Uint8Array {
  const lengths = Uint32Array.of(positions.length, colors.length, indices.length);
  return concatBytes([lengths, positions, colors, indices].map(bytesOf));
}

/** Undefined if the bytes are damaged. */
export function unpackMesh(bytes: Uint8Array): Primitive | undefined {
  if (bytes.length < 4 * HEADER_WORDS) return undefined;
  const view = viewOf(bytes);
  let word = 0;
  const whole = (): number => view.getUint32(4 * word++, true);
  const floats = (length: number): Float32Array =>
    Float32Array.from({ length }, () => view.getFloat32(4 * word++, true));
  const lengths = [whole(), whole(), whole()];
  if (bytes.length !== 4 * lengths.reduce((a, b) => a + b, HEADER_WORDS)) return undefined;
  const [positions, colors] = lengths.slice(0, 2).map(floats);
  const indices = Uint32Array.from({ length: lengths[2] }, whole);
  const mesh = createPrimitive(positions, indices, { colors: colors.length > 0 ? [colors] : [] });
  const count = vertexCount(mesh);
  const isSound =
    positions.length % 3 === 0 &&
    indices.length % 3 === 0 &&
    [0, count * 4].includes(colors.length) &&
    positions.every(Number.isFinite) &&
    indices.every((index) => index < count);
  return isSound ? mesh : undefined;
}

import { srgbToLinear } from '../../../core/color.js';
import { cross, dot, vec3At } from '../../../core/vector.js';
import { createPrimitive } from '../../../scene/create.js';
import type { Primitive } from '../../../scene/types.js';
import { sequence } from '../../../scene/vertices.js';
import type { GmaVertices } from '../types.js';
import { UV_NAMES } from '../vertices.js';

const LINEAR = new Float32Array(256).map((_, byte) => srgbToLinear(byte / 255));

function linearColors(bytes: Uint8Array): Float32Array {
  const colors = new Float32Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) colors[at] = at % 4 === 3 ? bytes[at] / 255 : LINEAR[bytes[at]];
  return colors;
}

/** A frame is a normal, a binormal and a tangent. */
function splitFrames(frames: Float32Array): Pick<Primitive, 'normals' | 'tangents'> {
  const count = frames.length / 9;
  const [normals, tangents] = [new Float32Array(count * 3), new Float32Array(count * 4)];
  for (let vertex = 0; vertex < count; vertex++) {
    const [normal, binormal, tangent] = [0, 3, 6].map((at) => vec3At(frames, vertex * 9 + at));
    normals.set(normal, vertex * 3);
    tangents.set([...tangent, dot(cross(normal, tangent), binormal) < 0 ? -1 : 1], vertex * 4);
  }
  return { normals, tangents };
}

/** The vertices as a primitive whose indices just count them. A UV set that is skipped is filled with zeros. */
export function primitiveOf(vertices: GmaVertices): Primitive {
  const { position = new Float32Array(), normal, normalFrame, color0, color1 } = vertices;
  const count = position.length / 3;
  const uvNames = UV_NAMES.slice(0, UV_NAMES.findLastIndex((name) => vertices[name]) + 1);
  const colors = color1 ? [color0 ?? new Uint8Array(count * 4).fill(255), color1] : color0 ? [color0] : [];
  return createPrimitive(position, sequence(count), {
    ...(normalFrame ? splitFrames(normalFrame) : { normals: normal }),
    uvs: uvNames.map((name) => vertices[name] ?? new Float32Array(count * 2)),
    colors: colors.map(linearColors),
  });
}

// Makes examples/gma: a floating islet with vertex colours, a skinned palm, and a glass ball with a reflection layer.
import { fileURLToPath } from 'node:url';
import { save } from '../../dist/index.js';
import { writeFiles } from '../../dist/node/index.js';
import { mergePrimitives } from '../../dist/scene/geometry/vertices.js';
import {
  buildInfluences,
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
} from '../../dist/scene/index.js';

const { abs, cos, floor, hypot, max, min, PI, sin } = Math;
const PALM = { x: -0.9, z: -0.5, height: 2.3, lean: 0.6, bones: 5 };

function texture(name, size, colorAt) {
  const pixels = Array.from({ length: size * size }, (_, i) =>
    colorAt(((i % size) + 0.5) / size, (floor(i / size) + 0.5) / size),
  );
  const data = Uint8ClampedArray.from(pixels.flatMap(([red, green, blue, alpha = 255]) => [red, green, blue, alpha]));
  return createTexture(imageFromPixels(name, { width: size, height: size, data: new Uint8Array(data.buffer) }));
}

const shade = (color, light) => color.map((value) => value * light);
const painted = (name, size, colorAt, parts) =>
  createMaterial(name, { textures: { baseColor: texture(name, size, colorAt) }, ...parts });

/** Rings of `vertexAt(s, t)`, for s around and t along from 0 to 1. It gives `at`, and may give `uv` and `color`. */
function surface(material, around, along, vertexAt) {
  const stride = around + 1;
  const vertices = Array.from({ length: stride * (along + 1) }, (_, i) =>
    vertexAt((i % stride) / around, floor(i / stride) / along),
  );
  const corners = Array.from({ length: around * along }, (_, cell) => cell + floor(cell / around));
  const indices = corners.flatMap((corner) => [0, 1, stride, stride, 1, stride + 1].map((step) => corner + step));
  const sets = (key) => (vertices[0][key] ? [Float32Array.from(vertices.flatMap((vertex) => vertex[key]))] : []);
  return createPrimitive(sets('at')[0], Uint32Array.from(indices), {
    uvs: sets('uv'),
    colors: sets('color'),
    normals: sets('normal')[0],
    material,
  });
}

const ring = (s, radius, y, x = 0, z = 0) => [x + radius * sin(2 * PI * s), y, z + radius * cos(2 * PI * s)];
const model = (name, primitives, parts) => createNode(name, { mesh: { name, primitives }, ...parts });

function islet() {
  const lawn = painted('lawn', 64, (u, v) =>
    shade(u < 0.5 === v < 0.5 ? [120, 205, 70] : [60, 160, 60], 1 + 0.05 * sin(u * 90 + sin(v * 70) * 3)),
  );
  const rim = painted('rim', 32, (u) => (u < 0.5 ? [250, 200, 50] : [250, 245, 225]));
  const top = surface(lawn, 24, 1, (s, t) => {
    const at = ring(s, 2 * (1 - t), 0);
    return { at, uv: [at[0], at[2]] };
  });
  const kerb = surface(rim, 24, 4, (s, t) => ({
    at: ring(s, 2.02 + 0.11 * sin(1.6 * PI * t), -0.01 - 0.11 * cos(1.6 * PI * t)),
    uv: [s * 12, t],
  }));
  const rock = surface(createMaterial('rock'), 24, 5, (s, t) => {
    const rough = sin(s * 14 * PI + t * 9) * sin(s * 6 * PI - t * 5) * (1 - t);
    const color = shade([0.5, 0.27, 0.13], 0.3 + 0.7 * t + 0.2 * rough);
    return { at: ring(s, t ** 0.75 * (2.03 + 0.5 * rough), 1.45 * t - 1.55), color: [...color, 1] };
  });
  return model('ISLET', [top, kerb, rock]);
}

const trunkAt = (t) => [PALM.x + PALM.lean * t * t, PALM.height * t, PALM.z];

function frond(leaf, turn, rise) {
  const [x, y, z] = trunkAt(1);
  return surface(leaf, 2, 5, (s, t) => {
    const [out, side] = [1.25 * t, (s - 0.5) * 0.62];
    const height = y + rise * t - 0.95 * t * t - abs(side) * 0.45;
    return { at: [x + out * sin(turn) - side * cos(turn), height, z + out * cos(turn) + side * sin(turn)], uv: [s, t] };
  });
}

/** Each vertex is shared between the two bones nearest its height. */
function weighByHeight(primitive, heightOf) {
  const count = primitive.positions.length / 3;
  const influences = buildInfluences(count, (add) => {
    for (let vertex = 0; vertex < count; vertex++) {
      const place = (heightOf(primitive.positions[vertex * 3 + 1]) / PALM.height) * (PALM.bones - 1);
      for (let bone = 0; bone < PALM.bones; bone++) add(vertex, bone, 1 - abs(place - bone));
    }
  });
  return { ...primitive, influences };
}

function palm() {
  const bark = painted('bark', 32, (u, v) => shade([185, 135, 80], 0.6 + 0.45 * v + 0.05 * sin(u * 12 * PI)));
  const leafAt = (u, v) => {
    const across = abs(u - 0.5) * 2;
    const isInside = across < sin(PI * v ** 0.7) && (across < 0.25 || sin((v - across * 0.15) * 70) > -0.55);
    return [...shade([70, 175, 55], across < 0.07 ? 1.35 : 0.8 + 0.4 * v), isInside ? 255 : 0];
  };
  const leaf = painted('leaf', 128, leafAt, { alphaMode: 'mask', doubleSided: true });
  const trunk = surface(bark, 8, 8, (s, t) => {
    const [x, y, z] = trunkAt(t);
    return { at: ring(s, 0.08 + 0.09 * (1 - t) ** 2, y, x, z), uv: [s, t * 11] };
  });
  const crown = mergePrimitives(Array.from({ length: 9 }, (_, i) => frond(leaf, i * 2.4, 0.45 + i * 0.11)));

  const places = Array.from({ length: PALM.bones }, (_, bone) => trunkAt(bone / (PALM.bones - 1)));
  const joints = places.map((place, bone) =>
    createNode(`bone${bone}`, { translation: place.map((value, axis) => value - (places[bone - 1]?.[axis] ?? 0)) }),
  );
  for (let bone = 1; bone < PALM.bones; bone++) joints[bone - 1].children.push(joints[bone]);
  const inverseBindMatrices = places.map(([x, y, z]) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]);
  const primitives = [weighByHeight(trunk, (y) => min(y, PALM.height)), weighByHeight(crown, () => PALM.height)];
  return [model('PALM', primitives, { skin: { name: 'PALM', joints, inverseBindMatrices } }), joints[0]];
}

function ball() {
  const glint = texture('glint', 64, (u, v) =>
    shade([255, 255, 255], max(0, 1 - hypot(u - 0.33, v - 0.28) * 6) + hypot(u - 0.5, v - 0.5) ** 4 * 6),
  );
  const half = (name, baseColor, from) => {
    const glass = createMaterial(name, { baseColor, alphaMode: 'blend', layers: [{ ...glint, role: 'reflection' }] });
    return surface(glass, 18, 5, (s, t) => {
      const normal = ring(s, sin((from + t) * (PI / 2)), -cos((from + t) * (PI / 2)));
      return { at: shade(normal, 0.5), normal };
    });
  };
  const halves = [half('coral glass', [1, 0.12, 0.1, 0.8], 0), half('clear glass', [0.7, 0.9, 1, 0.45], 1)];
  return model('BALL', halves, { translation: [0.75, 0.5, 0.6], rotation: [0, 0, sin(0.2), cos(0.2)] });
}

const scene = createScene('islet', { roots: [islet(), ...palm(), ball()] });
const { files } = await save(scene, fileURLToPath(new URL('../gma/islet.gma', import.meta.url)));
await writeFiles(files, { force: true });

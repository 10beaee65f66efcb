import { plural } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { transformPoints } from '../../../core/math/matrix.js';
import { UniqueNames } from '../../../core/text/names.js';
import { nameDecoder } from '../../../core/text/stored-names.js';
import {
  alphaModeFor,
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
} from '../../../scene/create.js';
import { Z_UP_TO_Y_UP } from '../../../scene/geometry/handedness.js';
import { meanNormals } from '../../../scene/geometry/normals.js';
import { PairNumbering } from '../../../scene/geometry/pair-numbering.js';
import { gather } from '../../../scene/geometry/vertices.js';
import { soundTriangles } from '../../../scene/repair/stray-triangles.js';
import type { Material, MorphTarget, Primitive, Scene } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import type { Md2Document, Md2Frame } from '../document.js';
import { clipsOf } from './clips.js';
import { findSkin } from './skin.js';

// A morph target has a position and a normal for each vertex, and some JSON.
const BYTES_PER_VERTEX = 24;
const BYTES_PER_FRAME = 1000;
const TURNED_CORNERS = [0, 2, 1];

const beforeNul = (text: string): string => text.split('\0', 1)[0].trim();

function positionsOf({ scale, translation, vertices }: Md2Frame): Float32Array {
  const stored = new Float64Array((vertices.length / 4) * 3);
  for (let at = 0; at < stored.length; at++)
    stored[at] = vertices[at + Math.floor(at / 3)] * scale[at % 3] + translation[at % 3];
  return transformPoints(Z_UP_TO_Y_UP, stored);
}

/** The file's normals are not used: they are rough, and some exporters invert them. */
function primitiveOf(
  { header, uvs, triangles, frames }: Md2Document,
  name: string,
  { report, budget }: Job,
): Primitive {
  const { vertexCount, skinWidth, skinHeight } = header;
  const uvCount = uvs.length / 2;
  const placeOf = (corner: number): number => corner + 3 * Math.floor(corner / 3);
  const isSound = (corner: number): boolean =>
    triangles[placeOf(corner)] < vertexCount && (uvCount === 0 || triangles[placeOf(corner) + 3] < uvCount);
  const kept = soundTriangles(triangles.length / 6, isSound, name, report);
  const column = (start: number): Uint32Array =>
    new Uint32Array(kept.length * 3).map(
      (_, at) => triangles[kept[Math.floor(at / 3)] * 6 + start + TURNED_CORNERS[at % 3]],
    );
  const corners = column(0);
  const { indices, positionPicks, normalPicks: uvPicks } = new PairNumbering().number(corners, column(3), vertexCount);
  budget.spend(
    frames.length * (BYTES_PER_FRAME + positionPicks.length * BYTES_PER_VERTEX),
    `Unpacking ${plural(frames.length, 'frame')}`,
  );

  const shapeOf = (frame: Md2Frame): Record<'positions' | 'normals', Float32Array> => {
    const positions = positionsOf(frame);
    return {
      positions: gather(positions, 3, positionPicks),
      normals: gather(meanNormals(positions, corners), 3, positionPicks),
    };
  };
  const base = shapeOf(frames[0]);
  const targetOf = (frame: Md2Frame): MorphTarget => {
    const shape = shapeOf(frame);
    for (const key of ['positions', 'normals'] as const)
      for (let at = 0; at < shape[key].length; at++) shape[key][at] -= base[key][at];
    return shape;
  };
  const size = [skinWidth || 1, skinHeight || 1];
  return createPrimitive(base.positions, indices, {
    normals: base.normals,
    uvs:
      uvCount > 0
        ? [
            gather(
              Float32Array.from(uvs, (pixels, at) => pixels / size[at % 2]),
              2,
              uvPicks,
            ),
          ]
        : [],
    ...(frames.length > 1 && { targets: frames.map(targetOf) }),
  });
}

async function materialOf(skins: string[], job: Job): Promise<Material> {
  const image = await findSkin(skins, job);
  return createMaterial('skin', {
    specular: [0, 0, 0],
    alphaMode: alphaModeFor(1, image),
    textures: image ? { baseColor: createTexture(image) } : {},
    ...(skins.length > 1 && { extras: { md2: { skins } } }),
  });
}

export async function md2ToScene(document: Md2Document, job: Job): Promise<Scene> {
  const name = stemOf(job.path);
  const node = createNode(name);
  const scene = createScene(name, { roots: [node] });
  if (document.frames.length === 0) return scene;
  const skins = document.skins.map(beforeNul).filter(Boolean);
  const storedNames = document.frames.map((frame) => beforeNul(frame.name));
  const { decode } = nameDecoder([...skins, ...storedNames], job.options.textEncoding, job.report);
  const primitive = { ...primitiveOf(document, name, job), material: await materialOf(skins.map(decode), job) };
  node.mesh = { name, primitives: [primitive] };
  if (primitive.targets) {
    const frameNames = storedNames.map(decode);
    // Editors and three.js know a target by its name.
    const names = new UniqueNames();
    node.mesh.targetNames = frameNames.map((frameName) => names.take(frameName || 'frame'));
    scene.clips = clipsOf(node, frameNames, job);
  }
  return scene;
}

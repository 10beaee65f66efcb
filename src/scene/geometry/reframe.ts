// Changes of units and axes, put into the data itself: game formats have nowhere to keep a root transform.

import { invert, type Mat4, matrixFromAxes, multiply, transformPoints } from '../../core/math/matrix.js';
import { axesOfQuat, conjugate, multiplyQuats, type Quat } from '../../core/math/quaternion.js';
import { scaled, vec3At, vec4At } from '../../core/math/vector.js';
import { createNode } from '../create.js';
import { scaleLights } from '../lights.js';
import { allMeshes, allNodes, allSkins } from '../traverse.js';
import type { Camera, ChannelPath, Scene } from '../types.js';
import { transformPrimitive } from './bake.js';

export type AxisTurn = 'none' | 'z-up-to-y-up' | 'y-up-to-z-up';

const TURNS: Record<AxisTurn, Quat> = {
  none: [0, 0, 0, 1],
  'z-up-to-y-up': [-Math.SQRT1_2, 0, 0, Math.SQRT1_2],
  'y-up-to-z-up': [Math.SQRT1_2, 0, 0, Math.SQRT1_2],
};

function scaledCamera(camera: Camera, factor: number): Camera {
  const znear = camera.znear * factor;
  if (camera.type === 'perspective') return { ...camera, znear, zfar: camera.zfar && camera.zfar * factor };
  return { ...camera, znear, zfar: camera.zfar * factor, xmag: camera.xmag * factor, ymag: camera.ymag * factor };
}

/** Scales a scene about its origin and turns its up axis. Returns that change, if there is any. */
export function reframeScene(scene: Scene, factor: number, turn: AxisTurn): Mat4 | undefined {
  if (factor === 1 && turn === 'none') return undefined;
  const rotation = TURNS[turn];
  const [i, j, k] = axesOfQuat(rotation).map((axis) => scaled(vec3At(axis.map(Math.round), 0), factor));
  const change = matrixFromAxes(i, j, k);
  const inverse = invert(change) as Mat4;
  const convert: Record<ChannelPath, (values: ArrayLike<number>) => Float32Array> = {
    translation: (values) => transformPoints(change, values),
    scale: (values) => Float32Array.from(values, (_, at) => values[turn === 'none' ? at : at + [0, 1, -1][at % 3]]),
    rotation: (values) => {
      const turned = new Float32Array(values.length);
      for (let at = 0; at < values.length; at += 4) {
        turned.set(multiplyQuats(multiplyQuats(rotation, vec4At(values, at)), conjugate(rotation)), at);
      }
      return turned;
    },
  };

  for (const mesh of allMeshes(scene))
    mesh.primitives = mesh.primitives.map((part) => transformPrimitive(part, change));
  for (const skin of allSkins(scene)) {
    skin.inverseBindMatrices = skin.inverseBindMatrices.map((matrix) => multiply(multiply(change, matrix), inverse));
  }
  for (const channel of scene.clips.flatMap((clip) => clip.channels))
    channel.values = convert[channel.path](channel.values);
  scaleLights(allNodes(scene), factor);
  for (const node of allNodes(scene)) {
    node.translation = vec3At(convert.translation(node.translation), 0);
    node.rotation = vec4At(convert.rotation(node.rotation), 0);
    node.scale = vec3At(convert.scale(node.scale), 0);
    node.camera &&= scaledCamera(node.camera, factor);
    const { light, camera } = node;
    if (turn === 'none' || !(light || camera)) continue;
    // They aim along their node's -Z, whichever way is up.
    node.children.push(createNode(`${node.name}_aim`, { rotation, light, camera }));
    Object.assign(node, { light: undefined, camera: undefined });
  }
  return change;
}

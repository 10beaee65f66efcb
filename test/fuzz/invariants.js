// What every Scene that loads must hold, so that it is safe to use.
import assert from 'node:assert';
import { valueWidth } from '../../dist/scene/animation/pose.js';
import { allNodes } from '../../dist/scene/index.js';

const isFiniteList = (values) => values.every((value) => Number.isFinite(value));

function checkPrimitive({ positions, normals, tangents, uvs, colors, influences, indices }, skin) {
  const count = positions.length / 3;
  const attributes = [
    [positions, 3],
    [normals, 3],
    [tangents, 4],
    [influences?.weights, influences?.width],
    [influences?.joints, influences?.width],
  ];
  for (const [values, width] of [...attributes, ...uvs.map((set) => [set, 2]), ...colors.map((set) => [set, 4])]) {
    assert(
      !values || (values.length === count * width && isFiniteList(values)),
      'an attribute has finite values for each vertex',
    );
  }
  assert(
    indices.length > 0 && indices.length % 3 === 0 && indices.every((index) => index < count),
    'triangles use vertices that exist',
  );
  assert(!skin || influences?.joints.every((joint) => joint < skin.joints.length), "weights use the skin's joints");
}

export function checkScene(scene) {
  const list = allNodes(scene);
  const nodes = new Set(list);
  assert(nodes.size === list.length, 'the nodes form a tree');
  for (const { name, translation, rotation, scale, mesh, skin } of list) {
    assert(
      typeof name === 'string' && isFiniteList([...translation, ...rotation, ...scale]),
      'a node has a name and a finite transform',
    );
    assert(
      !skin ||
        (skin.joints.every((joint) => nodes.has(joint)) && skin.inverseBindMatrices.length === skin.joints.length),
      'joints are in the scene',
    );
    for (const primitive of mesh?.primitives ?? []) checkPrimitive(primitive, skin);
  }
  for (const { node, path, interpolation, times, values } of scene.clips.flatMap((clip) => clip.channels)) {
    assert(
      nodes.has(node) && times.every((time, key) => (key === 0 ? time >= 0 : time > times[key - 1])),
      'key times rise from 0',
    );
    assert(
      values.length === times.length * valueWidth(path) * (interpolation === 'cubic' ? 3 : 1) && isFiniteList(values),
      'each key has a value',
    );
  }
}

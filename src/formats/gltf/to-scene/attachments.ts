// What a node may carry besides a mesh.
import type { Camera as GltfCamera, Skin as GltfSkin, Node, GLTF as Schema } from '@gltf-transform/core';
import type { Light as GltfLight, InstancedMesh } from '@gltf-transform/extensions';
import { quote } from '../../../core/diagnostics.js';
import { identityMatrix, matrixAt, type Transform } from '../../../core/math/matrix.js';
import { vec3At, vec4At } from '../../../core/math/vector.js';
import type { Camera, Light, SceneNode, Skin } from '../../../scene/types.js';
import { damaged } from '../document/precheck.js';
import { floatsOf, numberOr, numbersOr, textOf } from './values.js';

export function readSkin(source: GltfSkin, nodes: Map<Node, SceneNode>): Skin {
  const name = textOf(source.getName());
  const joints = source.listJoints().map((joint) => nodes.get(joint) as SceneNode);
  const accessor = source.getInverseBindMatrices();
  const stored = accessor && floatsOf(accessor, 16);
  if (stored && stored.length < joints.length * 16)
    throw damaged(`The skin ${quote(name)}`, 'has fewer matrices than joints');
  return {
    name,
    joints,
    inverseBindMatrices: joints.map((_, i) => (stored ? matrixAt(stored, i * 16) : identityMatrix())),
  };
}

export function readLight(node: Node): Light | undefined {
  const source = node.getExtension<GltfLight>('KHR_lights_punctual');
  if (!source) return undefined;
  const type = source.getType();
  return {
    type: type === 'directional' || type === 'spot' ? type : 'point',
    color: numbersOr(source.getColor(), [1, 1, 1]),
    intensity: numberOr(source.getIntensity(), 1),
    range: numberOr(source.getRange(), 0) || undefined,
    cone: [numberOr(source.getInnerConeAngle(), 0), numberOr(source.getOuterConeAngle(), Math.PI / 4)],
  };
}

/** `json` tells an infinite far plane, for which glTF-Transform gives a default. */
export function readCamera(source: GltfCamera, json?: Schema.ICamera): Camera {
  const znear = numberOr(source.getZNear(), 0.1);
  const zfar = numberOr(source.getZFar(), 100);
  if (source.getType() === 'orthographic') {
    return {
      type: 'orthographic',
      xmag: numberOr(source.getXMag(), 1),
      ymag: numberOr(source.getYMag(), 1),
      znear,
      zfar,
    };
  }
  return {
    type: 'perspective',
    yfov: numberOr(source.getYFov(), 1),
    aspectRatio: numberOr(source.getAspectRatio(), 0) || undefined,
    znear,
    zfar: json?.perspective?.zfar === undefined ? undefined : zfar,
  };
}

/** The transforms of EXT_mesh_gpu_instancing; undefined for a node that draws its mesh once. */
export function readInstances(node: Node): Transform[] | undefined {
  const batch = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  const [translations, rotations, scales] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) => {
    const accessor = batch?.getAttribute(name);
    return accessor ? floatsOf(accessor, 4) : undefined;
  });
  const sizes = [translations, rotations, scales].flatMap((values) => values?.length ?? []);
  if (sizes.length === 0) return undefined;
  return Array.from({ length: Math.min(...sizes) / 4 }, (_, i) => ({
    translation: translations ? vec3At(translations, i * 4) : [0, 0, 0],
    rotation: rotations ? vec4At(rotations, i * 4) : [0, 0, 0, 1],
    scale: scales ? vec3At(scales, i * 4) : [1, 1, 1],
  }));
}

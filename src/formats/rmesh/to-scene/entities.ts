import { stemOf } from '../../../core/files/paths.js';
import { linearColor } from '../../../core/math/color.js';
import { multiplyQuats, type Quat, quatFromTurn } from '../../../core/math/quaternion.js';
import { scaled, type Vec3 } from '../../../core/math/vector.js';
import { createNode } from '../../../scene/create.js';
import { fullIntensity } from '../../../scene/lights.js';
import type { Json, Light, SceneNode } from '../../../scene/types.js';
import type { RmeshEntity } from '../document.js';

const RADIANS = Math.PI / 180;

function numbersIn(text: string): Vec3 {
  const words = text.trim().split(/\s+/, 3);
  return [0, 1, 2].map((at) => Number.parseFloat(words[at]) || 0) as Vec3;
}

/** As RotateEntity, with Z mirrored. */
function rotationOf(degrees: Vec3): Quat {
  const [pitch, yaw, roll] = scaled(degrees, RADIANS);
  return [quatFromTurn([0, 1, 0], yaw), quatFromTurn([1, 0, 0], -pitch), quatFromTurn([0, 0, 1], roll)].reduce(
    multiplyQuats,
  );
}

function lightOf(entity: Extract<RmeshEntity, { color: string }>): Light {
  const { color, intensity, range } = entity;
  const shine = {
    color: linearColor(scaled(numbersIn(color), 1 / 255)),
    intensity: intensity * fullIntensity(range),
    range,
  };
  if (entity.kind === 'light') return { ...shine, type: 'point' };
  return { ...shine, type: 'spot', cone: [(entity.innerCone * RADIANS) / 2, (entity.outerCone * RADIANS) / 2] };
}

/** The extras hold what the node itself cannot. */
export function entityNode(entity: RmeshEntity, decode: (name: string) => string): SceneNode {
  const [x, y, z] = entity.position;
  const extras: Record<string, Json> = { class: entity.kind };
  const node = createNode(entity.kind, { translation: [x, y, 0 - z], extras: { rmesh: extras } });
  if ('angles' in entity) node.rotation = rotationOf(numbersIn(entity.angles));
  // The game ignores a light at the origin.
  if ('color' in entity && entity.position.some(Boolean)) node.light = lightOf(entity);
  if ('color' in entity) Object.assign(extras, { intensity: entity.intensity, range: entity.range });
  if (entity.kind === 'screen') extras.image = decode(entity.image);
  if (entity.kind === 'soundemitter') Object.assign(extras, { sound: entity.sound, range: entity.range });
  if (entity.kind === 'model') {
    extras.file = decode(entity.file);
    Object.assign(node, {
      name: stemOf(extras.file) || entity.kind,
      rotation: rotationOf(entity.rotation),
      scale: [...entity.scale],
    });
  }
  return node;
}

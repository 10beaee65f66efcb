// A model's shape, bearing and clips as a recipe's options. Blitz3D's Z is glTF's -Z.

import { extensionOf } from '../../../core/files/paths.js';
import { add, type Vec3, vec3At } from '../../../core/math/vector.js';
import { UniqueNames } from '../../../core/text/names.js';
import type { ClipChoice, TransformStep } from '../../../scene/edit-options.js';
import { MOST_STEPS } from '../../../scene/options/transforms.js';
import type { LookOptions } from '../../game-data.js';
import type { Mesh, MeshCommand, ModelFindings } from './findings.js';

const UPDATES_PER_SECOND = 60;
/** Faster than this, a range is a jump to its last frame; slower, a held pose. */
const [SLOWEST_RATE, FASTEST_RATE] = [0.5, 1000];

const mirrored = ([x, y, z]: Vec3): Vec3 => [x, y, 0 - z];

function stepsOf(command: MeshCommand): TransformStep[] {
  if (command.is === 'fit') {
    const [a, b] = [command.corner, add(command.corner, command.size)].map(mirrored);
    const [min, max] = [Math.min, Math.max].map((pick) => a.map((value, axis) => pick(value, b[axis])) as Vec3);
    return command.size.includes(0) ? [] : [{ fit: [min, max], ...(command.isUniform && { uniform: true }) }];
  }
  const { is, by } = command;
  if (is === 'scale') return by.includes(0) || by.every((factor) => factor === 1) ? [] : [{ scale: by }];
  if (is === 'move') return by.some(Boolean) ? [{ move: mirrored(by) }] : [];
  const [pitch, yaw, roll] = by;
  const turns: Vec3[] = [
    [0, 0, roll],
    [0 - pitch, yaw, 0],
  ];
  return turns.filter((turn) => turn.some(Boolean)).map((rotate) => ({ rotate }));
}

/** A 3DS file is read with Y and Z swapped, which is also Blitz3D's own matrix for it. A B3D takes none. */
function loaderStepsOf({ path, loaderMatrix }: Mesh): TransformStep[] {
  const order = { '.x': [0, 3, 6], '.3ds': [0, 6, 3] }[extensionOf(path)];
  if (!loaderMatrix || !order) return [];
  const [x, y, z] = order.map((at) => mirrored(vec3At(loaderMatrix, at)));
  const axes = [...x, ...y, ...z.map((value) => 0 - value)];
  return axes.every((value, at) => value === Number(at % 4 === 0)) ? [] : [{ axes }];
}

export function shapeOptions(mesh: Mesh): LookOptions {
  const transform = [...loaderStepsOf(mesh), ...[...mesh.commands.values()].flatMap(stepsOf)];
  return transform.length > 0 && transform.length <= MOST_STEPS ? { transform } : {};
}

/** A quarter turn that the program adds to another entity's pitch, or gives the model nearly wherever it turns it. */
function bearingOf({ pitches }: ModelFindings): LookOptions {
  const all = [...pitches.values()];
  for (const degrees of [-90, 90]) {
    const agreeing = all.filter((pitch) => pitch.degrees === degrees);
    const share = agreeing.some(({ isRelative }) => isRelative) ? 1 / 2 : 3 / 4;
    if (agreeing.length > 0 && agreeing.length >= share * all.length) return { rotate: [-degrees, 0, 0] };
  }
  return {};
}

function clipsOf({ ranges }: ModelFindings): LookOptions {
  const names = new UniqueNames();
  const sorted = [...ranges.values()].sort((a, b) => a.first - b.first || a.last - b.last);
  const addClips: ClipChoice = Object.fromEntries(
    sorted.map(({ first, last, speed = 0, name }) => {
      const rate = Number((speed * UPDATES_PER_SECOND).toPrecision(6));
      const cut = { start: first, end: last, ...(rate >= SLOWEST_RATE && rate <= FASTEST_RATE && { rate }) };
      return [names.take(name ?? `frames_${first}-${last}`), cut];
    }),
  );
  return sorted.length > 0 ? { addClips } : {};
}

/** What holds for every look of a model. */
export function motionOptions(model: ModelFindings): LookOptions {
  const animations = [...model.sequenceFiles];
  return { ...bearingOf(model), ...clipsOf(model), ...(animations.length > 0 && { animations }) };
}

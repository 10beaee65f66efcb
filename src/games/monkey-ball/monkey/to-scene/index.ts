// One monkey from its parts, as the game puts it together.

import { identityMatrix, inverseOf, type Mat4, multiply } from '../../../../core/math/matrix.js';
import { lengthOf, subtract, vec3At } from '../../../../core/math/vector.js';
import type { GmaDocument } from '../../../../formats/gma/document/types.js';
import type { SceneExtras } from '../../../../formats/gma/extras.js';
import { MONKEY } from '../../../../formats/gma/monkey/codes.js';
import { namedModels, selectModels } from '../../../../formats/gma/rules/names.js';
import { modelsToScene } from '../../../../formats/gma/to-scene/index.js';
import { bindMatricesOf } from '../../../../formats/gma/to-scene/skeleton.js';
import { createNode, createScene } from '../../../../scene/create.js';
import { moveVertices } from '../../../../scene/geometry/bake.js';
import { rigidInfluences, withJoints } from '../../../../scene/geometry/influences.js';
import { vertexCount, withTriangles } from '../../../../scene/geometry/vertices.js';
import type { Primitive, Scene, SceneNode } from '../../../../scene/types.js';
import type { MonkeyJob } from '../../options.js';
import { BODY_JOINTS, type Monkey } from '../characters.js';
import { findMotions, findSkeleton } from '../motion-files.js';
import { clipsOf } from './clips.js';
import { buildRig, JOINT, type MonkeyRig, shiftedBy } from './rig.js';

/** A monkey is about 0.8 tall. */
const SPECK_SIZE = 0.02;

/** Where a rigid part is attached. */
interface Attachment {
  joint: number;
  place: Mat4;
}

function attachmentsOf({ slots: { hands, ears, head }, leftEar: [x, y, z] }: Monkey): Map<number, Attachment> {
  return new Map([
    ...head.map((slot): [number, Attachment] => [slot, { joint: JOINT.HEAD, place: identityMatrix() }]),
    [ears[0], { joint: JOINT.HEAD, place: shiftedBy([x, y, z]) }],
    [ears[1], { joint: JOINT.HEAD, place: shiftedBy([x, -y, z]) }],
    [hands[0], { joint: JOINT.LEFT_HAND, place: identityMatrix() }],
    [hands[1], { joint: JOINT.RIGHT_HAND, place: identityMatrix() }],
  ]);
}

const placeInSkin = ({ joints }: MonkeyRig, joint: number): number => [...joints.keys()].indexOf(joint);

function attached(primitive: Primitive, { joint, place }: Attachment, rig: MonkeyRig): Primitive {
  const index = placeInSkin(rig, joint);
  const bind = inverseOf(rig.skin.inverseBindMatrices[index]);
  const influences = rigidInfluences(vertexCount(primitive), () => index);
  return { ...moveVertices(primitive, multiply(bind, place)), influences };
}

/** Most bodies have a tiny square that no bone moves, and that would be left hanging in the air. */
function withoutSpecks(primitive: Primitive, boneCount: number): Primitive {
  const { positions, indices, influences } = primitive;
  if (!influences) return primitive;
  const isSpeck = (first: number): boolean =>
    indices
      .subarray(first, first + 3)
      .every(
        (vertex) =>
          influences.joints[vertex * influences.width] === boneCount &&
          lengthOf(subtract(vec3At(positions, vertex * 3), vec3At(positions, indices[first] * 3))) < SPECK_SIZE,
      );
  return withTriangles(
    primitive,
    indices.filter((_, corner) => !isSpeck(corner - (corner % 3))),
  );
}

function onBodyJoints(given: Primitive, boneCount: number, rig: MonkeyRig): Primitive {
  const primitive = withoutSpecks(given, boneCount);
  const places = BODY_JOINTS.slice(0, given.influences ? boneCount : 0).map((joint) => placeInSkin(rig, joint));
  const influences = withJoints(primitive.influences, vertexCount(primitive), (bone) => places[bone] ?? JOINT.ROOT);
  return { ...primitive, influences };
}

/** Each part is a mesh under its model's name, and all share one skin. */
export async function monkeyToScene(document: GmaDocument, monkey: Monkey, job: MonkeyJob): Promise<Scene> {
  const skeleton = await findSkeleton(monkey, job);
  const motions = await findMotions(monkey, job);
  const attachments = attachmentsOf(monkey);
  const models = namedModels(document, job);
  const parts = [monkey.slots.body, ...attachments.keys()].flatMap((wanted) => {
    const part = models.find(({ slot }) => slot === wanted);
    if (!part) job.report.add(MONKEY.PART_MISSING, `${monkey.name} lacks the model in slot ${wanted}.`);
    return part ?? [];
  });
  const bones = bindMatricesOf(parts[0].model, parts[0].name, job.report).slice(0, -1);
  const rig = buildRig(monkey, skeleton, bones);
  const clips = clipsOf(motions, skeleton, rig, job);

  const shown = selectModels(parts, job);
  const { name: sceneName, roots } = await modelsToScene(document, shown, job);
  const nodes = shown.flatMap(({ name, slot }): SceneNode | [] => {
    const attachment = attachments.get(slot);
    const primitives = roots
      .find((node) => node.mesh && node.name === name)
      ?.mesh?.primitives.map((part) =>
        attachment ? attached(part, attachment, rig) : onBodyJoints(part, bones.length, rig),
      )
      .filter(({ indices }) => indices.length > 0);
    return primitives ? createNode(name, { mesh: { name, primitives }, skin: rig.skin }) : [];
  });
  const armature = createNode(monkey.name, { children: [rig.skin.joints[0]] });
  const gma: SceneExtras = { character: monkey.name };
  return createScene(sceneName, { roots: [...nodes, armature], clips, extras: { gma } });
}

// An F-Zero GX course: its track and scenery, each object where the course puts it.
import { getOrCreate } from '../../core/collections.js';
import { plural, Reporter } from '../../core/diagnostics.js';
import { stemOf } from '../../core/files/paths.js';
import { UniqueNames } from '../../core/text/names.js';
import type { ModelCodec } from '../../formats/format.js';
import { textOfName } from '../../formats/gma/rules/names.js';
import { STAGE } from '../../formats/gma/stage/codes.js';
import { type CourseDocument, type CourseObject, readCourse } from '../../formats/gma/stage/document/course.js';
import { isShown } from '../../formats/gma/stage/document/layout.js';
import { createNode, createScene } from '../../scene/create.js';
import { createHelperGroup, createHelperMaterial } from '../../scene/geometry/helper-geometry.js';
import type { Mesh, Scene, SceneNode } from '../../scene/types.js';
import type { StageJob } from '../monkey-ball/options.js';
import { backgroundIn } from '../monkey-ball/stage/rules/backgrounds.js';
import { digitsOf, gmaNames, modelStemOf } from '../monkey-ball/stage/rules/files.js';
import { NODE_NAMES } from '../monkey-ball/stage/rules/objects.js';
import { transformOf } from '../monkey-ball/stage/rules/places.js';
import { MeshAssignments, modelNamed, reportUnresolved } from '../monkey-ball/stage/to-scene/mesh-assignments.js';
import {
  findBackground,
  findModelFile,
  guessBackground,
  type ModelFile,
} from '../monkey-ball/stage/to-scene/model-files.js';
import { withRules } from './tpl-search.js';

const FACES_CAMERA = 0x100;

/** The numbers of the courses that have each background, as the game's program fixes them. */
const VENUES = {
  mut: '1 3 43',
  tow: '5 21 31',
  por: '7 13 33',
  lig: '8 9 34 41',
  for: '10 11 35',
  big: '14 27',
  fir: '15 17',
  cas: '16 29 39',
  ele: '24',
  san: '25 26',
  rai: '28 45',
  met: '32',
  com: '36',
};

const lacking = (names: string[], files: (ModelFile | undefined)[]): string[] =>
  names.filter((name) => !modelNamed(name, files));

/** The venue's own, unless it lacks most of the names and another has more: mods swap them. */
async function backgroundFor(names: string[], job: StageJob): Promise<ModelFile | undefined> {
  const venue = backgroundIn(VENUES, digitsOf(job.path));
  const usual = venue === undefined ? undefined : await findBackground({ ...job, report: new Reporter() }, venue);
  const isFitting = lacking(names, [usual]).length * 2 <= names.length;
  const stem = (isFitting ? undefined : await guessBackground(job, names)) ?? venue;
  return stem === undefined ? undefined : findBackground(job, stem);
}

/** What only several players see is kept, unseen. */
function hide(nodes: SceneNode[]): void {
  const material = createHelperMaterial();
  const meshes = new Map<Mesh, Mesh>();
  const unseen = (mesh: Mesh): Mesh =>
    getOrCreate(meshes, mesh, () => ({ ...mesh, primitives: mesh.primitives.map((part) => ({ ...part, material })) }));
  for (const node of nodes) node.mesh &&= unseen(node.mesh);
}

function reportStill(objects: CourseObject[], { report }: StageJob): void {
  const count = objects.filter(({ isAnimated, flags }) => isAnimated || flags & FACES_CAMERA).length;
  report.add(STAGE.NOT_SHOWN, `The game moves ${plural(count, 'object')}, or turns them to the camera.`, { count });
}

async function courseToScene(course: CourseDocument, job: StageJob): Promise<Scene> {
  const objects = course.objects.filter(({ name }) => name !== '');
  const names = [...new Set(objects.map(({ name }) => name))];
  const own = await findModelFile(job, gmaNames(modelStemOf(job.path)).reverse(), false);
  const wanted = lacking(names, [own]);
  const background = wanted.length > 0 ? await backgroundFor(wanted, job) : undefined;
  const needsCommon = lacking(wanted, [background]).length > 0;
  const files = [needsCommon ? await findModelFile(job, gmaNames('init/race'), true) : undefined, background, own];
  reportUnresolved(lacking(names, files), job);

  const assignments = new MeshAssignments();
  const unique = new UniqueNames();
  const groups = {
    track: createNode('course'),
    scenery: createNode(NODE_NAMES.background),
    unseen: createHelperGroup([]),
  };
  for (const object of objects) {
    const model = modelNamed(object.name, files);
    const isScenery = model !== undefined && model.file === background;
    if (isScenery && job.options.scenery === false) continue;
    const node = createNode(unique.take(textOfName(object.name, job)), transformOf(object));
    groups[isShown(object) ? (isScenery ? 'scenery' : 'track') : 'unseen'].children.push(
      assignments.assign(node, model),
    );
  }
  await assignments.fill();
  // The extras would tie a placed copy to the slot of its model.
  for (const node of assignments.models.keys()) node.extras = undefined;
  hide(groups.unseen.children);
  reportStill(objects, job);
  return createScene(stemOf(job.path), { roots: Object.values(groups).filter(({ children }) => children.length > 0) });
}

export const courseCodec: ModelCodec<CourseDocument> = {
  read: readCourse,
  toScene: (course, job) => courseToScene(course, withRules(job)),
  describe: async ({ objects }) => ({ objects: objects.length }),
};

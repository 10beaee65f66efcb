import { areEqual, getOrCreate, groupBy } from '../../../core/collections.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { folderOf } from '../../../core/files/paths.js';
import { clipDuration, keyWidth } from '../../../scene/animation/pose.js';
import {
  fittingRate,
  keepingPlaces,
  ownFrameRate,
  placeEndToEnd,
  toTickClips,
} from '../../../scene/animation/timeline.js';
import { createMaterial } from '../../../scene/create.js';
import { batchPrimitives } from '../../../scene/geometry/split.js';
import { allNodes } from '../../../scene/traverse.js';
import type { Channel, Material, Scene, SceneNode, Texture } from '../../../scene/types.js';
import { TextureOutput } from '../../../textures/output.js';
import type { WrittenFiles } from '../../format.js';
import { X } from '../codes.js';
import type { XChild } from '../document/objects.js';
import { createObject, templatesFor } from '../document/objects.js';
import { D3DX_RATE } from '../document/templates.js';
import type { XDocument, XObject } from '../document/types.js';
import { writeX } from '../document/write.js';
import { sceneExtras } from '../extras.js';
import type { XJob } from '../options.js';
import { wholeRate } from '../rules/rewrite.js';
import { type BrushSteps, prepareForBlitz3d, SURFACE_LIMITS } from './blitz3d-safe.js';
import { animationSet } from './clips.js';
import { buildFrames, LegalNames } from './frames.js';
import { BUFFER_LIMITS, FRAME_RATES, fromIrrlichtsFirstFrame, IRRLICHT, prepareForIrrlicht } from './irrlicht-safe.js';
import type { MaterialOutput } from './materials.js';
import { materialToObject } from './materials.js';

const BLITZ3D_RATE = 60;
const LAST_TICK = 2 ** 31 - 1;
// Too small to see, and large enough to survive as a 32-bit float.
const ALPHA_STEP = 2 ** -20;

/** Whether straight lines between its keys give its motion. */
function isLinear(channel: Channel): boolean {
  const { interpolation, values } = channel;
  const width = keyWidth(channel);
  return (
    interpolation === 'linear' ||
    (interpolation === 'step' && areEqual(values.subarray(width), values.subarray(0, -width)))
  );
}

/** Blitz3D and Irrlicht count frames, so a rate of ticks that the model came with does not suit them. */
function chooseRate(scene: Scene, { options }: XJob): number {
  const kept = sceneExtras(scene).ticksPerSecond;
  const countsFrames = options.blitz3dSafe || options.irrlichtSafe;
  const isUsable = kept !== undefined && kept >= 1 && kept <= (countsFrames ? BLITZ3D_RATE : 2 ** 31);
  const given = options.ticksPerSecond ?? (isUsable ? kept : undefined);
  if (given !== undefined) return wholeRate(given);
  const own = ownFrameRate(scene.clips);
  if (own) return own;
  if (options.irrlichtSafe) return fittingRate(scene.clips, FRAME_RATES) ?? FRAME_RATES[0];
  if (options.blitz3dSafe) return BLITZ3D_RATE;
  // Frames suit every engine, but only D3DX's fine ticks can follow a curve or a step.
  const fitsFrames = scene.clips.every(({ channels }) => channels.every(isLinear));
  return (fitsFrames ? fittingRate(scene.clips, FRAME_RATES) : undefined) ?? D3DX_RATE;
}

function clipObjects(scene: Scene, frameNames: Map<SceneNode, string>, job: XJob): XObject[] {
  if (scene.clips.length === 0) return [];
  const { options, report, budget } = job;
  const rate = chooseRate(scene, job);
  const names = new LegalNames(options.textEncoding, report).assign(scene.clips, 'clip');
  const tooLong = scene.clips.find((clip) => clipDuration(clip) * rate > LAST_TICK);
  if (tooLong) {
    throw new RelicmeshError(
      X.CLIP_TOO_LONG,
      `${quote(tooLong.name)} lasts ${clipDuration(tooLong)} s, at ${rate} ticks a second.`,
    );
  }
  const isOneRange = options.irrlichtSafe || (options.blitz3dSafe && scene.clips.length > 1);
  const named = scene.clips.map((clip) => ({
    ...(options.irrlichtSafe ? fromIrrlichtsFirstFrame(clip, scene, budget) : clip),
    name: names.get(clip) as string,
  }));
  const clips = toTickClips(isOneRange ? keepingPlaces(named, rate, budget) : named, rate, budget, ({ name }) =>
    report.add(X.KEYS_RESAMPLED, `${quote(name)} is resampled at ${rate} ticks a second.`),
  );
  const placed = isOneRange ? placeEndToEnd(clips, budget) : undefined;
  for (const { name, first, last } of placed ?? []) {
    if (last >= LAST_TICK)
      throw new RelicmeshError(X.CLIP_TOO_LONG, `End to end, ${quote(name)} passes tick ${last + 1}.`);
    const frames = `${quote(name)} is frames ${first} to ${last}`;
    if (options.irrlichtSafe) report.add(IRRLICHT.IRRLICHT_FRAMES, `${frames}, at ${rate} a second.`);
    else report.add(X.BLITZ3D_CLIPS_JOINED, `${frames}.`);
  }
  const sets = (placed ?? clips).map((clip) => animationSet(clip, frameNames));
  return [createObject('AnimTicksPerSecond', { AnimTicksPerSecond: wholeRate(rate) }), ...sets];
}

/** A material that one node uses stands in its mesh, which the oldest readers need; the others are shared by name. */
async function buildMaterials(
  scene: Scene,
  { names, steps, ...output }: MaterialOutput & { names: LegalNames; steps?: BrushSteps },
): Promise<{ entries: Map<Material | undefined, XChild>; shared: XObject[] }> {
  const used = allNodes(scene).flatMap((node) => [...new Set(node.mesh?.primitives.map((part) => part.material))]);
  const entries = new Map<Material | undefined, XChild>();
  const shared = [] as XObject[];
  // No reference leads to a material within a mesh, so namesakes there can keep their name.
  const inlineNames = new Map<string, string>();
  for (const [given, uses] of groupBy(used, (material) => material)) {
    const material = given ?? createMaterial('');
    const take = (): string => names.take(material.name, 'material');
    const name = uses.length > 1 || material.name === '' ? take() : getOrCreate(inlineNames, material.name, take);
    const object = await materialToObject(material, name, output);
    (object.members.faceColor as number[])[3] += (steps?.get(material) ?? 0) * ALPHA_STEP;
    if (uses.length > 1) shared.push(object);
    entries.set(given, uses.length > 1 ? { kind: 'reference', name: object.name } : object);
  }
  return { entries, shared };
}

export async function sceneToX(scene: Scene, job: XJob): Promise<WrittenFiles> {
  const { options, report } = job;
  if (options.irrlichtSafe) prepareForIrrlicht(scene, job);
  const steps = options.blitz3dSafe ? prepareForBlitz3d(scene, report) : undefined;
  const names = new LegalNames(options.textEncoding, report);
  const frameNames = names.assign(allNodes(scene), 'frame');
  const textures = new TextureOutput(job, { folder: folderOf(job.path), format: options.imageFormat });
  const stored = new Set<Texture>();
  const { entries, shared } = await buildMaterials(scene, { names, steps, textures, stored, report });

  const unused = await materialToObject(createMaterial(''), undefined, { textures, stored, report });

  const limits = options.blitz3dSafe ? SURFACE_LIMITS : options.irrlichtSafe && BUFFER_LIMITS;
  const frames = buildFrames(scene, {
    frameNames,
    names,
    materialEntry: (material) => entries.get(material) as XChild,
    unusedEntry: () => ({ ...unused }),
    group: (parts) => (limits ? batchPrimitives(parts, limits) : [parts]),
  });
  const objects = [...shared, ...frames, ...clipObjects(scene, frameNames, job)];
  const document: XDocument = {
    version: '0303',
    encoding: options.encoding ?? 'text',
    floatBits: options.float ?? 32,
    textEncoding: options.textEncoding ?? sceneExtras(scene, report).textEncoding ?? 'utf-8',
    items: [...templatesFor(objects), ...objects],
  };
  return [{ path: job.path, bytes: writeX(document, job), stored }];
}

// Writing a scene over a game's file. An unedited model leaves the file as it is.
//
// A scene counts as unedited if it gives the same files as the replaced file's own scene does. So the rule holds for
// every format, and never passes over an edit that the format can store.

import { areEqual } from '../core/collections.js';
import { type Diagnostic, type RelicmeshError, Reporter } from '../core/diagnostics.js';
import type { OutputFile } from '../core/files/file-source.js';
import { foldPath, withoutExtension } from '../core/files/paths.js';
import { Budget } from '../core/limits.js';
import { appliesTo, isInForce } from '../core/options.js';
import { attempt } from '../core/recover.js';
import type { Job } from '../formats/format.js';
import { refuseLoss, WITHOUT_MERGE } from '../formats/replace.js';
import { cloneScene } from '../scene/clone.js';
import { hasLeftOut, namesLeftOut } from '../scene/left-out.js';
import { equalPixels } from '../scene/materials/images.js';
import { allImages } from '../scene/traverse.js';
import type { Scene, SceneImage } from '../scene/types.js';
import type { TextureName, TextureWish } from '../textures/output.js';
import type { Target } from './detect.js';
import { sceneOf } from './load.js';
import { openAmongOutputs } from './replaced.js';

/** Writes a scene in the target's format. It may change the scene. */
export type SceneWriter = (scene: Scene, job: Job) => Promise<OutputFile[]>;

/** What a writer made, apart from any job. */
interface Trial {
  files: OutputFile[];
  wishes: TextureWish[];
  diagnostics: Diagnostic[];
  /** Why these files must not replace the ones that are there. */
  refusals: RelicmeshError[];
}

/** The options of writers that name other files to write among. Any other asks for another form of the output. */
const NAMES_OTHER_FILES = ['merge', 'tpl', 'with'];

/** The file's scene, or that of the same models as `scene` has. Undefined if the file is not of the target's format. */
async function formerScene(bytes: Uint8Array, scene: Scene, target: Target, job: Job): Promise<Scene | undefined> {
  const codec = await target.format.load();
  const select = 'toScene' in codec ? codec.selectionOf?.(scene) : undefined;
  const file = await openAmongOutputs(bytes, job.path, job, select);
  return file.format === target.format && file.wrapper?.format === target.wrapper ? sceneOf(file) : undefined;
}

async function throughGltf(scene: Scene, job: Job): Promise<Scene> {
  const bytes = await job.glb.toGlb(scene, trialJob(job));
  return sceneOf(await openAmongOutputs(bytes, `${job.path}.glb`, job));
}

/** A job whose results do not reach `job`. */
function trialJob(job: Job, names?: TextureName[]): Job & Pick<Trial, 'refusals'> {
  const budget = new Budget(job.limits, job.signal);
  return { ...job, budget, report: new Reporter(), textureWishes: { wishes: [], names }, refusals: [] };
}

async function tryWriter(write: SceneWriter, scene: Scene, given: Job, names?: TextureName[]): Promise<Trial> {
  const job = trialJob(given, names);
  const files = await write(cloneScene(scene), job);
  return { files, wishes: job.textureWishes.wishes, diagnostics: job.report.diagnostics, refusals: job.refusals };
}

/** An option such as `game` or `imageFormat` asks for the file in another form, even of an unedited model. */
function asksForOtherForm({ format, wrapper }: Target, { options }: Job): boolean {
  return Object.entries({ ...format.options, ...wrapper?.options }).some(
    ([name, spec]) =>
      appliesTo(spec, 'save') &&
      !NAMES_OTHER_FILES.includes(name) &&
      isInForce(spec, options[name as keyof typeof options]),
  );
}

function isSameImage(a: SceneImage, b: SceneImage | undefined): boolean {
  if (a.bytes && b?.bytes) return areEqual(a.bytes, b.bytes);
  return Boolean(a.pixels && b?.pixels && equalPixels(a.pixels, b.pixels));
}

function haveSameFiles({ files: ours }: Trial, { files: theirs }: Trial): boolean {
  const isSame = ({ path, bytes }: OutputFile, i: number): boolean =>
    path === theirs[i].path && areEqual(bytes, theirs[i].bytes);
  return ours.length === theirs.length && ours.every(isSame);
}

/** The textures that a kept file needs. Undefined if it would not show an edited one, and so cannot be kept. */
function wishesOfKept(trial: Trial, unedited: Trial, former: Scene): TextureWish[] | undefined {
  const shownPaths = new Set(allImages(former).flatMap(({ path }) => (path === undefined ? [] : foldPath(path))));
  const isShown = ({ path }: TextureWish): boolean => shownPaths.has(foldPath(path));
  const before = new Map(unedited.wishes.map(({ path, image }) => [path, image]));
  const changed = trial.wishes.filter(({ path, image }) => !isSameImage(image, before.get(path)));
  if (changed.length === 0) return trial.wishes.filter(isShown).map((wish) => ({ ...wish, told: undefined }));
  // Some games find a texture under any of their extensions.
  const shownStems = new Set([...shownPaths].map(withoutExtension));
  const replacesShown = (wish: TextureWish): boolean =>
    wish.alsoFoundIn ? shownStems.has(withoutExtension(foldPath(wish.path))) : isShown(wish);
  return changed.every((wish) => !before.has(wish.path) || replacesShown(wish)) ? trial.wishes : undefined;
}

/** The files as they are. What the writer said of the unedited model concerns bytes that are not written. */
async function keptFiles(trial: Trial, unedited: Trial, wishes: TextureWish[], job: Job): Promise<Trial> {
  const files: OutputFile[] = [];
  for (const file of trial.files) {
    const bytes = await job.files.read(file.path);
    if (bytes) files.push({ ...file, bytes });
  }
  const isNew = ({ code, message, count }: Diagnostic): boolean =>
    !unedited.diagnostics.some((other) => other.code === code && other.message === message && other.count === count);
  return { files, wishes, diagnostics: trial.diagnostics.filter(isNew), refusals: [] };
}

/** A scene on its way back into a file. */
interface WriteBack {
  scene: Scene;
  /** Of the file that is replaced. */
  bytes: Uint8Array;
  /** False for a scene that a program gives, which may or may not have been a glTF. */
  isFromGltf: boolean;
  /** Missing images that stand for the file's own, which a look had replaced. */
  placeholders: SceneImage[];
}

/** Keeps the files if the scene is unedited, and otherwise writes it. */
async function keepOrWrite(back: WriteBack, former: Scene, write: SceneWriter, job: Job): Promise<Trial> {
  const trial = await tryWriter(write, back.scene, job, job.textureWishes.names);
  for (const hasBeenGltf of back.isFromGltf ? [true] : [false, true]) {
    const unedited = await attempt(async () =>
      tryWriter(write, hasBeenGltf ? await throughGltf(former, job) : former, job),
    );
    const wishes = unedited && haveSameFiles(trial, unedited) && wishesOfKept(trial, unedited, former);
    if (unedited && wishes) return keptFiles(trial, unedited, wishes, job);
  }
  // A file that stays loses nothing, so a refusal has waited until the scene is known to be edited.
  if (trial.refusals.length > 0) throw trial.refusals[0];
  return trial;
}

/** Refuses a file that lacks the helpers or clips of the former one, if options left those out of the scene. */
async function refuseLeftOut(scene: Scene, former: Scene, [main]: OutputFile[], job: Job): Promise<void> {
  const written = await sceneOf(await openAmongOutputs(main.bytes, job.path, job));
  for (const [noun, names] of namesLeftOut(scene, former, written))
    refuseLoss(job, job.path, names, noun, WITHOUT_MERGE);
}

export async function writeBack(back: WriteBack, write: SceneWriter, target: Target, job: Job): Promise<OutputFile[]> {
  const { scene, bytes } = back;
  const mayKeep = !asksForOtherForm(target, job);
  const mayLose = hasLeftOut(scene) && !job.options.force;
  // A format takes this option if its textures are files of their own, for which a name is enough.
  const needed = target.format.options?.imageFormat ? [] : back.placeholders;
  const former =
    (mayKeep || mayLose || needed.length > 0) && (await attempt(() => formerScene(bytes, scene, target, job)));
  const formerImages = former && needed.length > 0 ? allImages(former) : [];
  const formerOf = (image: SceneImage): SceneImage | undefined => formerImages.find(({ name }) => name === image.name);
  for (const image of needed) Object.assign(image, formerOf(image));
  const trial = former && mayKeep ? await keepOrWrite(back, former, write, job) : undefined;
  for (const wish of trial?.wishes ?? []) job.textureWishes.wishes.push(wish);
  job.report.addAll(trial?.diagnostics ?? []);
  const files = trial?.files ?? (await write(scene, job));
  if (former && mayLose) await refuseLeftOut(scene, former, files, job);
  return files;
}

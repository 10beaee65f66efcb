// A model's place in the plan of a run: what was read for it, who else lives in its folder, and its admission.

import { areEqual, getOrCreate } from '../core/collections.js';
import { type Diagnostic, quote, RelicmeshError } from '../core/diagnostics.js';
import { describePath, type FileSource, listFolder, withCachedListings } from '../core/files/file-source.js';
import { extensionOf, folderOf, foldPath, joinPath } from '../core/files/paths.js';
import type { Draft, OutputPlan } from '../core/output-plan.js';
import type { Job } from '../formats/format.js';
import { isMissing } from '../scene/materials/images.js';
import { allImages } from '../scene/traverse.js';
import { splitImageName } from '../textures/output.js';
import type { OutputSite, Surroundings, TextureUser } from '../textures/site.js';
import { formatsWithExtension, isGltf, targetOf } from './detect.js';
import { openInput } from './open.js';
import { OUTPUT } from './output-codes.js';
import type { SaveOptions } from './table.js';

export interface ReportedDraft extends Draft {
  diagnostics: Diagnostic[];
}

/** Files that note the path of each one that is read. */
export interface LoggedFiles {
  files: FileSource;
  log: string[];
}

const logs = new WeakMap<FileSource, LoggedFiles>();

/** Jobs that share a source with cached listings go on sharing one, since a run's indexes are keyed on it. */
export function withReadLog(given: FileSource): LoggedFiles {
  const source = withCachedListings(given);
  const log: string[] = [];
  const read: FileSource['read'] = async (path) => {
    const bytes = await source.read(path);
    if (bytes) log.push(path);
    return bytes;
  };
  const logging = source.list ? { ...source, read } : { read, describe: source.describe?.bind(source) };
  const logged = logs.get(source) ?? { files: withCachedListings(logging), log };
  logs.set(source, logged);
  return logged;
}

/** The folded stems of the textures that a model names. It is opened without them, which is quick. */
async function textureStemsOf(path: string, { files, limits }: Job): Promise<Set<string>> {
  const read: FileSource['read'] = async (wanted) =>
    wanted === path || extensionOf(wanted) === '.bin' ? files.read(wanted) : undefined;
  try {
    const { codec, document, job } = await openInput(path, { files: { read }, limits });
    const images = 'toScene' in codec ? allImages(await codec.toScene(document, job)) : [];
    return new Set(images.filter(isMissing).map(({ name }) => foldPath(splitImageName(name)[0])));
  } catch (error) {
    if (error instanceof RelicmeshError) return new Set();
    throw error;
  }
}

const stemsByPlan = new WeakMap<OutputPlan, Map<string, Promise<Set<string>>>>();

async function userOf(stem: string, job: Job, plan: OutputPlan): Promise<TextureUser> {
  const known = stemsByPlan.get(plan) ?? new Map<string, Promise<Set<string>>>();
  stemsByPlan.set(plan, known);
  const shows = async (path: string): Promise<boolean> =>
    (await getOrCreate(known, path, () => textureStemsOf(path, job))).has(foldPath(stem));
  const isOwn = await shows(job.path);
  // A batch replaces only its own, so it need not open the other models to learn that the answer is no.
  if (!isOwn && plan.scope === 'batch') return 'others';
  const folder = folderOf(job.path);
  for (const name of await listFolder(job.files, folder)) {
    const path = joinPath(folder, name);
    const isModel = formatsWithExtension(name).some(({ kind }) => kind === 'model');
    if (isModel && foldPath(path) !== foldPath(job.path) && (await shows(path))) return 'others';
  }
  return isOwn ? 'output' : 'nobody';
}

/** `job` is the one that writes: its path is the output, and its files are what is there already. */
export function withSite(job: Job, plan: OutputPlan, around?: Surroundings): Job & { site: OutputSite } {
  return { ...job, site: { plan, ...around, kept: [], rivals: [], userOf: (stem) => userOf(stem, job, plan) } };
}

type Destination = { files: FileSource; options: SaveOptions };

/** A draft with the final names of the textures that it shares with the rest of the run. */
export async function withSharedTextures<Given extends Draft>(
  draft: Given,
  { files, options: { texturesTo, to, limits } }: Destination,
  plan: OutputPlan,
): Promise<Given> {
  if (texturesTo === undefined || draft.files.length === 0 || !isGltf(targetOf(draft.files[0].path, to).format))
    return draft;
  const { shareTextures } = await import('./shared-textures.js');
  return { ...draft, ...(await shareTextures(draft, texturesTo, plan, { files, limits })) };
}

export function checkNoClash(draft: Draft, files: FileSource, plan: OutputPlan): void {
  const clash = plan.clashOf(draft);
  if (clash) throw new RelicmeshError(OUTPUT.CLASH, `Another model needs ${quote(describePath(files, clash))}.`);
}

/** Enters a draft in the plan. A caller who names the input as the output wants it replaced, with its companions. */
export async function settle(
  given: ReportedDraft,
  destination: Destination,
  plan: OutputPlan,
): Promise<Omit<ReportedDraft, 'kept'>> {
  const { files } = destination;
  const draft = await withSharedTextures(given, destination, plan);
  checkNoClash(draft, files, plan);
  for (const { path, bytes } of plan.isInput(draft.files[0].path) ? [] : draft.files) {
    const input = plan.isInput(path) && (await files.read(path));
    if (input && !areEqual(input, bytes))
      throw new RelicmeshError(OUTPUT.IS_INPUT, `${quote(describePath(files, path))} is an input.`);
  }
  if (plan.scope === 'batch') plan.accept(draft);
  return { files: draft.files, diagnostics: draft.diagnostics };
}

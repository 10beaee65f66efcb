// Runs of one model, which make files and write nothing.

import { areEqual } from '../core/collections.js';
import { createContext } from '../core/context.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { CachedFiles, cachedFiles } from '../core/files/cached-files.js';
import { memoryFiles } from '../core/files/file-source.js';
import { joinPath } from '../core/files/paths.js';
import { draftOutput } from '../pipeline/convert.js';
import { createJob, type Input, openInput, type SourceOptions } from '../pipeline/input.js';
import { OUTPUT } from '../pipeline/output-codes.js';
import { type Draft, draftScene, type SaveResult } from '../pipeline/save.js';
import type { Options, SaveOptions } from '../pipeline/table.js';
import type { Scene } from '../scene/types.js';
import type { TextureName } from '../textures/output.js';
import { OutputPlan, plannedFiles } from './outputs/plan.js';
import { type NamedOutput, withTextures } from './outputs/textures.js';
import { filesReadIn } from './workspace.js';

interface PlanOption {
  /** For a batch: one plan for all its models keeps them from harming each other's files. */
  plan?: OutputPlan;
}

export type ConvertOptions = Options & SourceOptions & PlanOption;

/** Makes a draft among `existing`, with the textures' names if they are given. */
type Drafter = (existing: CachedFiles, names?: TextureName[]) => Promise<Draft>;

/** Names a draft's textures, and enters its files in the plan. */
export async function runAlone(
  drafter: Drafter,
  output: string,
  { files = memoryFiles(), plan: given, limits }: Pick<ConvertOptions, 'files' | 'plan' | 'limits'>,
): Promise<SaveResult> {
  const cached = cachedFiles(files);
  const { cache } = cached;
  const plan = given ?? new OutputPlan();
  const existing = new CachedFiles(cached.source, cache, 'output');
  const { value: draft, lookups } = await cache.record(() => drafter(existing));
  plan.noteInputs(filesReadIn(lookups));
  const site = {
    output: joinPath(output),
    files: existing,
    plan,
    cache,
    limits: createContext({ limits }).limits,
    isAlone: !given,
  };
  const named = (await withTextures(draft, site, (names) => drafter(existing, names))) as NamedOutput;
  const planned = [...plannedFiles(named.files), ...named.reused];
  plan.checkFree(planned, existing);
  // A caller who names the input as the output wants it replaced, with its companions.
  for (const { path, bytes } of plan.isInput(named.files[0].path) ? [] : named.files) {
    const input = plan.isInput(path) && (await existing.read(path));
    if (input && !areEqual(input, bytes))
      throw new RelicmeshError(OUTPUT.IS_INPUT, `${quote(existing.describe(path))} is an input.`);
  }
  plan.reserve(planned);
  return { files: named.files, diagnostics: named.diagnostics };
}

/**
 * Makes the files that hold a model in the format of the output's extension. It writes nothing.
 *
 * ```ts
 * const { files, diagnostics } = await convert('tiny.x', 'out/tiny.glb', { files: diskFiles() });
 * ```
 */
export async function convert(
  input: Input,
  output: string,
  { plan, ...given }: ConvertOptions = {},
): Promise<SaveResult> {
  const options = { ...given, files: given.files && cachedFiles(given.files) };
  const drafter: Drafter = async (existing, names) =>
    draftOutput(await openInput(input, options), output, existing, names);
  return runAlone(drafter, output, { ...options, plan });
}

/**
 * Makes the files of a scene in the format of the path's extension. The scene stays as it is.
 * `options.files` shows what is there already, so that unchanged textures are left alone.
 *
 * ```ts
 * const { files } = await save(scene, 'out/tiny.glb');
 * ```
 */
export async function save(
  scene: Scene,
  path: string,
  { plan, ...options }: SaveOptions & Pick<SourceOptions, 'files'> & PlanOption = {},
): Promise<SaveResult> {
  const drafter: Drafter = (files, names) => draftScene(scene, createJob(path, { ...options, files }), names);
  return runAlone(drafter, path, { ...options, plan });
}

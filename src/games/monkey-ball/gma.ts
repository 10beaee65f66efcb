// What Super Monkey Ball makes of a GMA: a monkey's parts, or the models of a stage.

import { RelicmeshError } from '../../core/diagnostics.js';
import type { ModelCodec, WrittenFiles } from '../../formats/format.js';
import type { GmaDocument } from '../../formats/gma/document/types.js';
import { sceneExtrasOf } from '../../formats/gma/extras.js';
import { MONKEY } from '../../formats/gma/monkey/codes.js';
import { readReplaced } from '../../formats/gma/rules/replaced.js';
import { selectedNames } from '../../formats/select.js';
import type { Json, Scene } from '../../scene/types.js';
import { BODY_JOINTS, monkeyIn } from './monkey/characters.js';
import type { MonkeyJob } from './options.js';
import { findDefinition } from './stage/rules/files.js';

/** Undefined if the parts are to stay apart. */
async function assembled(document: GmaDocument, job: MonkeyJob): Promise<Scene | undefined> {
  const { options, report } = job;
  const monkey = monkeyIn(document, job.path);
  if (options.character || options.motions?.length) {
    if (monkey) return (await import('./monkey/to-scene/index.js')).monkeyToScene(document, monkey, job);
    report.add(MONKEY.UNKNOWN, 'The models are not those of one of Super Monkey Ball’s four monkeys.');
  } else if (monkey && selectedNames(options).length === 0) {
    report.add(MONKEY.IN_PARTS, `These are the parts of ${monkey.name}.`);
  }
  return undefined;
}

/** An assembled monkey's parts have been moved to their places on a skeleton that is not the body's own. */
async function refuseAssembled(scene: Scene, job: MonkeyJob): Promise<void> {
  const replaced = sceneExtrasOf(scene).character !== undefined && (await readReplaced(job, false));
  const monkey = replaced && monkeyIn(replaced, job.path);
  if (!monkey || replaced.entries[monkey.slots.body].model?.matrices.length !== BODY_JOINTS.length) return;
  throw new RelicmeshError(MONKEY.ASSEMBLED, `The scene is an assembled monkey, and the output is ${monkey.name}.`);
}

/** Reports where the written models no longer fit the stage beside them. */
async function withStageChecked(files: WrittenFiles, job: MonkeyJob): Promise<WrittenFiles> {
  const definition = await findDefinition(job.path, job);
  if (definition) await (await import('./stage/codec/out-of-step.js')).reportOutOfStep(definition, files[0].bytes, job);
  return files;
}

export function withGameRules(given: ModelCodec): ModelCodec<GmaDocument> {
  const codec = given as Required<ModelCodec<GmaDocument>>;
  return {
    ...codec,
    toScene: async (document, job) => (await assembled(document, job)) ?? codec.toScene(document, job),
    async fromScene(scene, job): Promise<WrittenFiles> {
      await refuseAssembled(scene, job);
      return withStageChecked(await codec.fromScene(scene, job), job);
    },
    rewrite: async (document, job, source) => withStageChecked(await codec.rewrite(document, job, source), job),
    async describe(document, job): Promise<Record<string, Json>> {
      const monkey = monkeyIn(document, job.path);
      return { ...(await codec.describe(document, job)), ...(monkey && { character: monkey.name }) };
    },
  };
}

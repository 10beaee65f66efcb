// Which model the game draws for a name, a goal, a banana, a bumper or a jamabar.
import { getOrCreate } from '../../../../core/collections.js';
import type { StageDocument, StageScenery } from '../../../../formats/gma/stage/document/types.js';
import type { StageJob } from '../../options.js';
import { backgroundOfStage } from '../rules/backgrounds.js';
import { digitsOf, gmaNames, modelNames, modelStemOf, naomiName } from '../rules/files.js';
import { type Model, modelNamed } from './mesh-assignments.js';
import { findBackground, findModelFile, guessBackground, type ModelFile } from './model-files.js';

/** A background's own goal and bumper have its prefix, such as "JUN_". */
const PREFIX_LENGTH = 4;
const COMMON_GMA = gmaNames('init/common').reverse();
const COMMON_NAOMI = [naomiName('init/common')];
const COMMON_GOAL = { paths: COMMON_NAOMI, common: 'GOAL_01' };

/** By the name of an object's node. */
const OBJECT_MODELS: Record<string, { themed?: string; paths: string[]; common: string; radius?: number }> = {
  goal: { themed: 'GOAL', ...COMMON_GOAL },
  goal_blue: { themed: 'GOAL', ...COMMON_GOAL },
  goal_green: { themed: 'GOAL_G', ...COMMON_GOAL },
  goal_red: { themed: 'GOAL_R', ...COMMON_GOAL },
  bumper: { themed: 'BUMPER_L1', paths: COMMON_GMA, common: 'mb_bumper' },
  jamabar: { paths: COMMON_GMA, common: 'mb_jamabar' },
  banana: { paths: COMMON_GMA, common: 'OBJ_BANANA_01_LOD150', radius: 0.75 },
  banana_bunch: { paths: COMMON_GMA, common: 'OBJ_BANANA_02_LOD100', radius: 1.125 },
};

export class ModelLookup {
  readonly #common = new Map<string[], Promise<ModelFile | undefined>>();
  readonly #objects = new Map<string, Promise<Model | undefined>>();

  private constructor(
    private readonly own: ModelFile | undefined,
    private readonly background: ModelFile | undefined,
    private readonly job: StageJob,
  ) {}

  /** `scenery` is what will be shown of it. */
  static async open({ groups }: StageDocument, scenery: StageScenery[], job: StageJob): Promise<ModelLookup> {
    const own = await findModelFile(job, modelNames(modelStemOf(job.path)), false);
    const wanted = scenery.map(({ name }) => name).filter((name) => !own?.models.has(name));
    const stem =
      backgroundOfStage(digitsOf(job.path)) ?? (wanted.length > 0 ? await guessBackground(job, wanted) : undefined);
    const isNeeded = wanted.length > 0 || groups.some(({ goals, bumpers }) => goals.length + bumpers.length > 0);
    return new ModelLookup(own, stem && isNeeded ? await findBackground(job, stem) : undefined, job);
  }

  get hasNaomiModels(): boolean {
    return this.own?.isNaomi === true;
  }

  named(name: string): Model | undefined {
    return modelNamed(name, [this.own, this.background]);
  }

  ofObject(nodeName: string): Promise<Model | undefined> {
    return getOrCreate(this.#objects, nodeName, async () => {
      if (!Object.hasOwn(OBJECT_MODELS, nodeName)) return undefined;
      const { themed, paths, common, radius } = OBJECT_MODELS[nodeName];
      const special = themed && this.#themed(themed);
      if (special) return special;
      const file = await getOrCreate(this.#common, paths, () => findModelFile(this.job, paths, true));
      const model = modelNamed(common, [file]);
      return model && { ...model, radius };
    });
  }

  /** The stage's GMA comes first; and in a file, the very name before one that only starts so. */
  #themed(wanted: string): Model | undefined {
    for (const file of [this.hasNaomiModels ? undefined : this.own, this.background]) {
      const alike = [...(file?.models.keys() ?? [])].filter((name) => name.startsWith(wanted, PREFIX_LENGTH));
      const name = alike.find(({ length }) => length === PREFIX_LENGTH + wanted.length) ?? alike.at(0);
      if (name) return modelNamed(name, [file]);
    }
    return undefined;
  }
}

// Which model the game draws for a name, a goal, a banana, a bumper, a jamabar, a switch or a wormhole.
import { getOrCreate } from '../../../../core/collections.js';
import { Reporter } from '../../../../core/diagnostics.js';
import type { StageDocument, StageScenery } from '../../../../formats/gma/stage/document/types.js';
import type { StageJob } from '../../options.js';
import { backgroundOfStage } from '../rules/backgrounds.js';
import { digitsOf, gmaNames, modelNames, modelStemOf, naomiName } from '../rules/files.js';
import { gameOf, type StageGame } from '../rules/games.js';
import { type Model, modelNamed } from './mesh-assignments.js';
import { findBackground, findModelFile, guessBackground, type ModelFile } from './model-files.js';

/** A background's own goal and bumper have its prefix, such as "JUN_". */
const PREFIX_LENGTH = 4;
const COMMON_GMA = gmaNames('init/common').reverse();
const COMMON_NAOMI = [naomiName('init/common')];
const SECOND_COMMON_GMA = gmaNames('init/common');

interface ObjectModel {
  /** What follows the prefix in the name of a stage's or a background's own; or else how that name ends. */
  themed?: string;
  ending?: string;
  /** The common file, and the name or the slot in it. */
  paths: string[];
  common: string | number;
  radius?: number;
}

const goals = (paths: string[], common: string | number): Record<string, ObjectModel> => ({
  goal: { themed: 'GOAL', paths, common },
  goal_blue: { themed: 'GOAL', paths, common },
  goal_green: { themed: 'GOAL_G', paths, common },
  goal_red: { themed: 'GOAL_R', paths, common },
});
const bananas = (paths: string[]): Record<string, ObjectModel> => ({
  banana: { paths, common: 'OBJ_BANANA_01_LOD150', radius: 0.75 },
  banana_bunch: { paths, common: 'OBJ_BANANA_02_LOD100', radius: 1.125 },
});
const button = (ending: string): ObjectModel => ({ ending, paths: SECOND_COMMON_GMA, common: 92 });

/** By the name of an object's node. */
const OBJECT_MODELS: Record<StageGame, Record<string, ObjectModel>> = {
  smb1: {
    ...goals(COMMON_NAOMI, 'GOAL_01'),
    ...bananas(COMMON_GMA),
    bumper: { themed: 'BUMPER_L1', paths: COMMON_GMA, common: 'mb_bumper' },
    jamabar: { paths: COMMON_GMA, common: 'mb_jamabar' },
  },
  smb2: {
    ...goals(SECOND_COMMON_GMA, 41),
    ...bananas(SECOND_COMMON_GMA),
    bumper: { themed: 'BUMPER_L1', paths: SECOND_COMMON_GMA, common: 100 },
    jamabar: { themed: 'JAMABAR', paths: SECOND_COMMON_GMA, common: 102 },
    switch_play: button('BUTTON_P'),
    switch_pause: button('BUTTON_S'),
    switch_reverse: button('BUTTON_R'),
    switch_fast: button('BUTTON_FF'),
    switch_rewind: button('BUTTON_FR'),
    wormhole: { ending: 'WORMHOLE', paths: SECOND_COMMON_GMA, common: 'WORMHOLE' },
  },
};

/** Mods of the second game give numbers other backgrounds, so there the names of the scenery can overrule the number. */
async function backgroundFor(stage: StageDocument, wanted: string[], job: StageJob): Promise<string | undefined> {
  const usual = backgroundOfStage(digitsOf(job.path), gameOf(stage));
  if (wanted.length === 0 || (usual && !stage.smb2)) return usual;
  const file = usual ? await findBackground({ ...job, report: new Reporter() }, usual) : undefined;
  return wanted.some((name) => file?.models.has(name)) ? usual : ((await guessBackground(job, wanted)) ?? usual);
}

export class ModelLookup {
  readonly #common = new Map<string[], Promise<ModelFile | undefined>>();
  readonly #objects = new Map<string, Promise<Model | undefined>>();

  /** `files` are in the order of the game's search, and start with the stage's own. */
  private constructor(
    readonly files: (ModelFile | undefined)[],
    private readonly game: StageGame,
    private readonly job: StageJob,
  ) {}

  /** `scenery` is what will be shown of it. */
  static async open(stage: StageDocument, scenery: StageScenery[], job: StageJob): Promise<ModelLookup> {
    const { groups, smb2 } = stage;
    const own = await findModelFile(job, modelNames(modelStemOf(job.path)), false);
    const lacking = (records: { name: string }[]): string[] =>
      records.map(({ name }) => name).filter((name) => !own?.models.has(name));
    const wanted = lacking(scenery);
    const isNeeded =
      wanted.length > 0 ||
      groups.some(({ goals, bumpers, jamabars, parts, switches = [], wormholes = [], instances = [] }) =>
        [goals, bumpers, ...(smb2 ? [jamabars, switches, wormholes, lacking([...parts, ...instances])] : [])].some(
          ({ length }) => length > 0,
        ),
      );
    const stem = isNeeded ? await backgroundFor(stage, wanted, job) : undefined;
    const background = stem ? await findBackground(job, stem) : undefined;
    if (!smb2) return new ModelLookup([own, background], 'smb1', job);
    const world =
      smb2.world > 0
        ? [await findModelFile(job, gmaNames(`world/wl${String(smb2.world).padStart(2, '0')}`), true)]
        : [];
    // That it is absent matters only once an object needs it.
    const common = await findModelFile({ ...job, report: new Reporter() }, SECOND_COMMON_GMA, true);
    return new ModelLookup(
      [own, ...world, background, common && { ...common, job: { ...common.job, report: job.report } }],
      'smb2',
      job,
    );
  }

  get hasNaomiModels(): boolean {
    return this.files[0]?.isNaomi === true;
  }

  named(name: string): Model | undefined {
    return modelNamed(name, this.files);
  }

  ofObject(nodeName: string): Promise<Model | undefined> {
    return getOrCreate(this.#objects, nodeName, async () => {
      if (!Object.hasOwn(OBJECT_MODELS[this.game], nodeName)) return undefined;
      const rule = OBJECT_MODELS[this.game][nodeName];
      const special = this.#themed(rule);
      if (special) return special;
      const { paths, common, radius } = rule;
      const opened = this.game === 'smb2' ? this.files.at(-1) : undefined;
      const file = opened ?? (await getOrCreate(this.#common, paths, () => findModelFile(this.job, paths, true)));
      const model = modelNamed(typeof common === 'string' ? common : (file?.document.entries[common]?.name ?? ''), [
        file,
      ]);
      return model && { ...model, radius };
    });
  }

  /** The stage's GMA comes first; and in a file, the very name before one that only starts so. */
  #themed({ themed, ending }: ObjectModel): Model | undefined {
    const fits = (name: string): boolean =>
      themed ? name.startsWith(themed, PREFIX_LENGTH) : ending !== undefined && name.endsWith(ending);
    for (const file of this.files.slice(this.hasNaomiModels ? 1 : 0)) {
      const alike = [...(file?.models.keys() ?? [])].filter(fits);
      const name = alike.find((each) => each.slice(PREFIX_LENGTH) === themed) ?? alike.at(0);
      if (name) return modelNamed(name, [file]);
    }
    return undefined;
  }
}

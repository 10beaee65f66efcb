// A scene's clips as the ANIMATIONs of the model that it replaces. No entry of a table ever goes.

import { quote } from '../../../core/diagnostics.js';
import { UniqueNames } from '../../../core/text/names.js';
import { isSameAfterBlender } from '../../../scene/blender-names.js';
import { SCENE } from '../../../scene/codes.js';
import type { Clip, Scene } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { ANIMATION } from '../document/records/animation.js';
import type { TableEntry } from '../document/records/lod.js';
import { symbolFromJson, symbolToJson } from '../document/symbols.js';
import { animationsInExtras } from '../extras.js';
import { type AnimationUse, animationUses, clipNameOf, tablesOf } from '../rules/models.js';
import type { ModelChanges } from './changes.js';
import type { SkeletonFit } from './skeleton-fit.js';
import { withMotion } from './tracks.js';

export interface PlacedClips {
  /** The id that each ANIMATION has after its change. */
  ids: Map<number, number>;
  added: TableEntry[];
}

/** By the extras; by name; by what Blender makes of a name; and last by a name that is a symbol of the table. */
function pairClips(
  clips: Clip[],
  uses: AnimationUse[],
  scene: Scene,
  { library }: ModelChanges,
): Map<Clip, AnimationUse> {
  const unique = new UniqueNames();
  const free = new Map(uses.map((use) => [use, unique.take(clipNameOf(use, library))]));
  const recorded = new Map(
    animationsInExtras(scene).animations.map(({ clip, name = '' }) => [clip, library.names.idOf(name)]),
  );
  const tests: ((clip: string, name: string, use: AnimationUse) => boolean)[] = [
    (clip, _, { animation }) => recorded.get(clip) === animation.id,
    (clip, name) => clip === name,
    (clip, name) =>
      isSameAfterBlender(clip, name) || scene.roots.some((root) => isSameAfterBlender(clip, `${name}_${root.name}`)),
    (clip, _, { symbols }) => symbols.includes(symbolFromJson(clip) ?? -1),
  ];
  const pairs = new Map<Clip, AnimationUse>();
  for (const test of tests) {
    for (const clip of clips.filter((each) => !pairs.has(each))) {
      const [use] = [...free].find(([each, name]) => test(clip.name, name, each)) ?? [];
      if (use && free.delete(use)) pairs.set(clip, use);
    }
  }
  return pairs;
}

function movesBones({ channels }: Clip, { byNode, parents }: SkeletonFit): boolean {
  const reaching = new Set(byNode.keys());
  for (const node of reaching) reaching.add(parents.get(node) ?? node);
  return channels.some(({ node }) => reaching.has(node));
}

/** `mayAdd` lets a clip that the model lacks join its table. */
export async function placeClips(
  scene: Scene,
  fit: SkeletonFit,
  mayAdd: boolean,
  changes: ModelChanges,
): Promise<PlacedClips> {
  const { library, model } = changes;
  const { job, made } = changes.archive;
  const label = library.label(model.top.id);
  const entries = model.owner ? tablesOf(model.owner, library).animations : [];
  const pairs = pairClips(scene.clips, animationUses(entries, library), scene, changes);
  const unread = entries
    .filter(({ id }) => library.find(id)?.type !== 'ANIMATION')
    .map(({ id }) => library.names.stemOf(id));
  const taken = new Set(entries.map(({ symbol }) => symbol));
  const wanted = new Set(scene.clips.map(({ name }) => symbolFromJson(name)));
  const placed: PlacedClips = { ids: new Map(), added: [] };
  for (const clip of scene.clips) {
    const animation = pairs.get(clip)?.animation;
    if (!fit.isKnown || !movesBones(clip, fit)) {
      job.report.add(SCENE.FEATURE_DROPPED, `${quote(clip.name)} moves no bone of a skeleton of ${label}.`);
    } else if (animation) {
      placed.ids.set(animation.id, await changes.store(animation, withMotion(animation.data, clip, fit, job)));
    } else if (unread.includes(clip.name)) {
      job.report.add(SCENE.FEATURE_DROPPED, `The ANIMATION of ${quote(clip.name)} cannot be read, and stays as it is.`);
    } else if (mayAdd) {
      let symbol = symbolFromJson(clip.name);
      if (symbol === undefined || taken.has(symbol))
        for (symbol = 0; taken.has(symbol) || wanted.has(symbol); ) symbol++;
      taken.add(symbol);
      const { id } = made.add(
        'ANIMATION',
        made.name('ANIMATION', clip.name),
        withMotion(ANIMATION.blank(), clip, fit, job),
      );
      placed.added.push({ symbol, id });
      job.report.add(TOTEM.CLIP_ADDED, `${quote(clip.name)} joins ${label} as ${symbolToJson(symbol)}.`);
    } else job.report.add(TOTEM.CLIP_NOT_IN_TABLE, `${label} has no clip ${quote(clip.name)}.`);
  }
  return placed;
}

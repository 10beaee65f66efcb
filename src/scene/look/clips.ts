// Clips that stand beside the file's own, and their marks.

import type { Reporter } from '../../core/diagnostics.js';
import { UniqueNames } from '../../core/text/names.js';
import { isSameAfterBlender } from '../blender-names.js';
import type { Clip, Scene } from '../types.js';
import { isMarked, removeMark, sceneLook, setMark } from './extras.js';

/** Records that these clips of the scene are the look's. */
export function markClips(scene: Scene, clips: Clip[], renamed: { from: string; to: string }[] = []): void {
  if (clips.length === 0) return;
  const earlier = sceneLook(scene);
  const renamedTo = new Map(renamed.map(({ from, to }) => [from, to]));
  setMark(scene, {
    clips: [...earlier.clips.map((name) => renamedTo.get(name) ?? name), ...clips.map(({ name }) => name)],
    renamed: [...earlier.renamed, ...renamed],
  });
}

/** The clips that are not the look's. */
export function ownClips(scene: Scene, report?: Reporter): Clip[] {
  if (!isMarked(scene)) return scene.clips;
  const marked = new Set(sceneLook(scene, report).clips);
  const present = new Set(scene.clips.map(({ name }) => name));
  const changed = [...marked].filter((name) => !present.has(name));
  return scene.clips.filter(({ name }) => !marked.has(name) && !changed.some((old) => isSameAfterBlender(name, old)));
}

/** Adds clips after the scene's. A clip of the scene that has one of their names gets another. */
export function appendClips(scene: Scene, added: Clip[], isFromGame: boolean): void {
  const taken = new Set(added.map(({ name }) => name));
  const names = new UniqueNames();
  for (const name of new Set([...taken, ...scene.clips.map((clip) => clip.name)])) names.take(name);
  const renamed: { from: string; to: string }[] = [];
  const kept = scene.clips.map((clip) => {
    if (!taken.has(clip.name)) return clip;
    const name = names.take(clip.name);
    renamed.push({ from: clip.name, to: name });
    return { ...clip, name };
  });
  scene.clips = [...kept, ...added];
  if (isFromGame) markClips(scene, added, renamed);
}

/** Takes the look's clips out, and gives the file's own their names again. Returns how many it took. */
export function restoreClips(scene: Scene, report: Reporter): number {
  if (!isMarked(scene)) return 0;
  const { length } = scene.clips;
  const { renamed } = sceneLook(scene);
  scene.clips = ownClips(scene, report).map((clip) => {
    const change = renamed.find(({ to }) => isSameAfterBlender(clip.name, to));
    return change ? { ...clip, name: change.from } : clip;
  });
  removeMark(scene);
  return length - scene.clips.length;
}

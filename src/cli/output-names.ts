import { groupBy } from '../core/collections.js';
import { UniqueNames } from '../core/names.js';
import { withoutExtension } from '../core/paths.js';
import { splitWrapper } from '../pipeline/detect.js';

/** Gives each path the new extension. Those that would then meet keep their old one too: "a.x.glb", "a.mpk.glb". */
export function nameOutputs(paths: string[], extension: string, taken = new UniqueNames()): string[] {
  const stemOf = (path: string): string => withoutExtension(splitWrapper(path).inner);
  const namesakes = groupBy(paths, (path) => stemOf(path).toLowerCase());
  return paths.map((path) => {
    const differs = namesakes
      .get(stemOf(path).toLowerCase())
      ?.some((other) => other.toLowerCase() !== path.toLowerCase());
    return taken.take(differs ? path : stemOf(path), extension);
  });
}

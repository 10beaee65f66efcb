// Names carry a mesh's behaviour and bind clips to bones, so they have to get through Blender whole.

import { groupBy } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { asciiName } from '../../../core/text/ascii.js';
import { UniqueNames } from '../../../core/text/names.js';
import { decodeLatin1, encodeLatin1 } from '../../../core/text/text.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import { isSameAfterBlender, isTooLongForBlender } from '../../../scene/blender-names.js';
import type { Extras, SceneNode } from '../../../scene/types.js';
import type { NodeExtras } from '../extras.js';
import { nodeExtras } from '../extras.js';

/** The meshes that only show an entity have names that start so, which they keep where extras are lost. */
export const SHOWN_MESH = 'entity:';

/** For each name, the extras that restore it if Blender or a writer would change it. */
export function nameExtras(names: string[]): Extras[] {
  const namesakes = groupBy(names, (name) => name.toLowerCase());
  return names.map((name) => {
    if (namesakes.get(name.toLowerCase())?.length !== 1) return { name, sharesName: true };
    return isTooLongForBlender(name) || asciiName(name) !== name ? { name } : {};
  });
}

/** The name in the extras where the node's own is what Blender makes of it; else the user has renamed the node. */
export function fullNameOf(node: SceneNode): string {
  const { name } = nodeExtras(node);
  return typeof name === 'string' && isSameAfterBlender(node.name, name) ? name : node.name;
}

/** Gives out names that differ and are ASCII, unless the game's own file had them otherwise. PainfulEngine drops other meshes. */
export class GameNames {
  readonly #names = new UniqueNames();

  constructor(private readonly report: Reporter) {}

  take(wanted: string, { name, sharesName }: NodeExtras = {}): string {
    const legal =
      name === wanted ? decodeLatin1(encodeLatin1(wanted.replaceAll('\0', '_'), this.report)) : asciiName(wanted);
    const unique = this.#names.take(legal);
    if (sharesName === true && name === legal) return legal;
    if (unique !== wanted) this.report.add(PAINKILLER.NAME_CHANGED, `${quote(wanted)} became ${quote(unique)}.`);
    return unique;
  }
}

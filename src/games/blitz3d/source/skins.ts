// The skins that a program puts on a model, as sets that are seen together, and as a recipe's options.

import { groupBy } from '../../../core/collections.js';
import { TEXTURE_FLAGS } from '../../../formats/b3d/rules/brushes.js';
import { EVERY_MATERIAL } from '../../../scene/edit-options.js';
import type { LookOptions } from '../../game-data.js';
import type { AppliedSkin, Mesh } from './findings.js';
import type { ModelFacts } from './model-facts.js';

const MOST_SETS = 256;

const isOnWhole = ({ route, surface }: AppliedSkin): boolean => route.length === 0 && surface === undefined;

/** The numbers of the surfaces that a skin on a child covers. */
function surfacesOfChild({ route, surface }: AppliedSkin, { findSurfaces }: ModelFacts): number[] {
  const numbers = findSurfaces?.(route) ?? [];
  return surface === undefined ? numbers : numbers.slice(surface, surface + 1);
}

/**
 * Each skin of the whole model is a set, with the skins that its parts always have. So are the first skins of all parts,
 * and those again with each later skin in its part's place. A set has its skin of the whole first.
 */
export function skinSetsOf(mesh: Mesh, facts: ModelFacts): AppliedSkin[][] {
  const all = [...mesh.skins.values()];
  const wholes = all.filter(isOnWhole);
  const onParts = all.filter((skin) =>
    skin.route.length > 0 ? surfacesOfChild(skin, facts).length : !isOnWhole(skin),
  );
  const parts = [...groupBy(onParts, ({ route, surface }) => JSON.stringify([route, surface])).values()];
  const firsts = parts.map(([first]) => first);
  const base = wholes.filter(({ isCertain }) => isCertain).slice(0, 1);
  // A loop that passes a part's skin on to its children is no less certain, though it may have no rounds.
  const certainImages = new Set(firsts.flatMap(({ isCertain, path }) => (isCertain ? path : [])));
  const certainParts = firsts.filter(({ path }) => certainImages.has(path));
  const changes = parts.flatMap(([, ...later], at) => later.map((skin) => ({ at, skin }))).slice(0, MOST_SETS);
  return [
    base.length === 0 ? certainParts : [],
    ...wholes.map((whole) => [whole, ...certainParts]),
    firsts.length > certainParts.length ? [...base, ...firsts] : [],
    ...changes.map(({ at, skin }) => [...base, ...firsts.with(at, skin)]),
  ].filter((set) => set.length > 0);
}

function imageOptions(skins: AppliedSkin[], facts: ModelFacts): LookOptions {
  const byMaterial: Record<string, string> = {};
  const surfaces: string[] = [];
  for (const skin of skins) {
    const { path, route, surface, isRootOnly } = skin;
    if (route.length > 0) for (const number of surfacesOfChild(skin, facts)) surfaces[number] = path;
    else if (surface !== undefined) byMaterial[`#${surface}`] = path;
    else if (isRootOnly && facts.rootSurfaces) surfaces.push(...Array<string>(facts.rootSurfaces).fill(path));
    else byMaterial[EVERY_MATERIAL] = path;
  }
  const targets = Object.keys(byMaterial);
  return {
    ...(targets.length > 0 && { texture: targets.join() === EVERY_MATERIAL ? byMaterial[EVERY_MATERIAL] : byMaterial }),
    // The last item serves the remaining surfaces.
    ...(surfaces.length > 0 && { surfaces: [...Array.from(surfaces, (path) => path ?? null), null] }),
  };
}

/** The options for a texture's flags hold for the whole model, so those of a skin on a child are left out. */
export function skinOptions(skins: AppliedSkin[], facts: ModelFacts): LookOptions {
  const options = imageOptions(skins, facts);
  const { flags = 0, isBrush = false } = skins.find(({ route }) => route.length === 0) ?? {};
  if (flags & TEXTURE_FLAGS.masked) options.colorKey = '000000';
  else if (flags & TEXTURE_FLAGS.alpha) options.alphaMode = 'brightness';
  const clamp = `${flags & TEXTURE_FLAGS.clampU ? 'u' : ''}${flags & TEXTURE_FLAGS.clampV ? 'v' : ''}`;
  if (clamp) options.clamp = clamp as 'u' | 'v' | 'uv';
  if (isBrush) options.tint = false;
  return options;
}

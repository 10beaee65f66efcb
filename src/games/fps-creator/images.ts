// Which images the engine binds for a texture's name and an effect.

import { extensionOf, fileNameOf, joinPath, withoutExtension } from '../../core/files/paths.js';
import type { LookOptions } from '../game-data.js';

/** The game's files, as one .fpe or .fps may name them. */
export interface FileScope {
  /** The folder that holds "entitybank" or "segments". */
  root: string;
  /** The path of the file, in any letter case. */
  find(path: string): Promise<string | undefined>;
  /** Whether a name may lead to this path. */
  reaches(path: string): boolean;
}

export async function findFirst(scope: FileScope, paths: string[]): Promise<string | undefined> {
  for (const path of paths) {
    const found = await scope.find(path);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The engine prefers a DDS of the same name, unless the name is a JPEG's or a PNG's. */
function spellingsOf(path: string): string[] {
  const dds = `${withoutExtension(path)}.dds`;
  return ['.jpg', '.png'].includes(extensionOf(path)) ? [path, dds] : [dds, path];
}

/** The images beside "wall_D2.tga" whose names end in another way, such as "wall_N.tga". */
function siblingsOf(path: string, scope: FileScope): (ending: string) => Promise<string | undefined> {
  const start = withoutExtension(path).slice(0, -'D2'.length);
  return (ending) => {
    // The skins of one character share its maps: "aiko_1_D2" finds "aiko_N".
    const isShared = ['N', 'S'].includes(ending) && fileNameOf(start).length > 2;
    const starts = isShared ? [start, start.slice(0, -2)] : [start];
    return findFirst(
      scope,
      starts.flatMap((each) => spellingsOf(each + ending + extensionOf(path))),
    );
  };
}

/** `effect` is the shader's file name in lower case. D is the colour without the shading that is baked into D2. */
async function mapsOf(path: string, effect: string, scope: FileScope): Promise<LookOptions> {
  const sibling = siblingsOf(path, scope);
  if (effect.startsWith('illumination')) {
    const emissiveMap = await sibling('I');
    return emissiveMap ? { emissiveMap, emissiveTimesColor: true } : {};
  }
  const plain = await sibling('D');
  const color = plain ? { texture: plain } : {};
  if (/^(wall|floor)_spec_ill/.test(effect)) {
    const map = await sibling('I');
    if (!map) return color;
    const tinted = effect.startsWith('wall') && { emissiveTimesColor: true };
    return { ...color, specularMap: map, emissiveMap: map, emissiveChannel: 'alpha', ...tinted };
  }
  const normalMap = await sibling('N');
  if (!normalMap) return effect.startsWith('bump') ? {} : color;
  const specularMap = ['bump.fx', 'bumpent.fx'].includes(effect) ? undefined : await sibling('S');
  // The game's own normal maps disagree on where green points.
  return { ...color, normalMap, normalGreen: 'auto', ...(specularMap && { specularMap }) };
}

/** The options that put the texture `name` on every surface. It is sought in `folders`, in their order. */
export async function imageOptions(
  name: string,
  folders: string[],
  effect: string,
  scope: FileScope,
): Promise<LookOptions> {
  if (name === '') return {};
  const paths = folders.map((folder) => joinPath(folder, name));
  const hasEffect = effect !== '' && (await scope.find(joinPath(scope.root, effect))) !== undefined;
  for (const path of paths) {
    const texture = await findFirst(scope, spellingsOf(path));
    const hasMaps = hasEffect && /d2$/i.test(withoutExtension(path));
    const maps = hasMaps ? await mapsOf(path, fileNameOf(effect).toLowerCase(), scope) : {};
    if (texture ?? maps.texture) return { texture, tint: false, ...maps };
  }
  // The name of a missing image is kept, so that the conversion reports it.
  const expected = /[\\/]/.test(name) ? joinPath(scope.root, name) : paths[0];
  return scope.reaches(expected) ? { texture: expected, tint: false } : {};
}

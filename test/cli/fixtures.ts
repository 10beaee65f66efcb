import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeImage, type FileSource, load, save } from '../../src/index.js';
import { allMaterials, createMaterial, createNode, createScene, createTexture } from '../../src/scene/index.js';
import { pixelsOf } from '../../src/scene/materials/images.js';
import { material, materials, square, texture, xFile } from '../formats/directx/fixtures.js';
import { filesIn } from '../support/command.js';
import { quad } from '../support/features.js';

/** Every image format holds these exactly. */
export const COLORS = { red: [255, 0, 0], green: [0, 255, 0], blue: [0, 0, 255], white: [255, 255, 255] };

export const imageFile = (color: string, format = 'png') =>
  encodeImage({ width: 4, height: 4, data: new Uint8Array(64).map((_, at) => COLORS[color][at % 4] ?? 255) }, format);

/** A .x file with a square for each texture. */
export const xNaming = (...names: string[]) =>
  xFile(names.map((name) => square(materials([0], material('1;1;1;1', texture(name))))).join('\n'));

/** A GLB that embeds one image, and has empty nodes of the given names. */
export async function glbShowing(color: string, name = '', empties: string[] = []) {
  const image = { name, bytes: await imageFile(color), alpha: 'opaque' };
  const part = quad(createMaterial('paint', { textures: { baseColor: createTexture(image) } }));
  const scene = createScene('a', { roots: [createNode('quad', { mesh: { name: 'quad', primitives: [part] } })] });
  scene.roots.push(...empties.map((each) => createNode(each)));
  return (await save(scene, 'a.glb')).files[0].bytes;
}

/** The colour of each material's texture, as a reader finds it. */
export async function colorsShown(path: string, files: FileSource) {
  const { scene } = await load(path, { files });
  const shown = allMaterials(scene).map(async ({ textures }) => {
    const data = (await pixelsOf(textures.baseColor.image))?.data;
    return Object.keys(COLORS).find((name) => COLORS[name].every((value, at) => data?.[at] === value)) ?? 'none';
  });
  return (await Promise.all(shown)).join();
}

export const contentsOf = (folder: string) =>
  Object.fromEntries(filesIn(folder).map((path) => [path, readFileSync(join(folder, path), 'base64')]));

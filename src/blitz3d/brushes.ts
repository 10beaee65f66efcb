import { getOrCreate } from '../core/collections.js';
import { fileNameOf } from '../core/paths.js';
import { scaled, vec3At } from '../core/vector.js';
import { type Floats, isObject, type ObjectIndex } from '../formats/directx/document/objects.js';
import type { XObject } from '../formats/directx/document/types.js';
import { isMissing } from '../scene/images.js';
import type { TextureContext } from '../scene/texture-finder.js';
import type { Brush } from './types.js';

/** A file's brushes. Equal ones are one object, so that they share a surface. */
export interface Brushes {
  plain: Brush;
  byMaterial: Map<XObject, Brush>;
}

/** Blitz3D compares what it would draw with: a material's name does not count, nor that of a missing image. */
function renderState({ color, alpha, texture }: Brush): string {
  return `${color} ${alpha} ${texture && !isMissing(texture) ? texture.path : ''}`;
}

/** `folders` are the places for textures, in order. Only the bare file name is looked for. */
export async function loadBrushes(index: ObjectIndex, folders: string[], context: TextureContext): Promise<Brushes> {
  const plain: Brush = { color: [255, 255, 255], alpha: 1 };
  const known = new Map<string, Brush>();
  const byMaterial = new Map<XObject, Brush>();
  const lists = index.objects.filter((object) => isObject(object, 'MeshMaterialList'));
  for (const material of new Set(lists.flatMap((list) => index.children(list, 'Material')))) {
    const faceColor = new Float32Array(material.members.faceColor as Floats);
    const brush: Brush = { color: scaled(vec3At(faceColor, 0), 255), alpha: faceColor[3] || 1 };
    const [named] = index.children(material, 'TextureFilename');
    if (named) brush.color = [255, 255, 255];
    const name = named && fileNameOf((named.members.filename as string).replace(/^[a-z]:/i, '').trim());
    if (name)
      brush.texture = await context.textures.find(
        context,
        name,
        folders.map((folder) => ({ folder, relative: name })),
      );
    byMaterial.set(
      material,
      getOrCreate(known, renderState(brush), () => brush),
    );
  }
  return { plain: known.get(renderState(plain)) ?? plain, byMaterial };
}

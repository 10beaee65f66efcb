import { scaled, vec3At } from '../../../core/math/vector.js';
import { type Floats, isObject, type ObjectIndex } from '../../../formats/directx/document/objects.js';
import type { XObject } from '../../../formats/directx/document/types.js';
import { brushMerger, findBrushTexture, type Loading, plainBrush } from '../loading.js';
import type { Brush } from '../types.js';

/** A file's brushes. Equal ones are one object. */
export interface Brushes {
  plain: Brush;
  byMaterial: Map<XObject, Brush>;
}

export async function loadBrushes(index: ObjectIndex, loading: Loading): Promise<Brushes> {
  const merged = brushMerger();
  const byMaterial = new Map<XObject, Brush>();
  const lists = index.objects.filter((object) => isObject(object, 'MeshMaterialList'));
  for (const material of new Set(lists.flatMap((list) => index.children(list, 'Material')))) {
    const faceColor = new Float32Array(material.members.faceColor as Floats);
    const brush: Brush = { color: scaled(vec3At(faceColor, 0), 255), alpha: faceColor[3] || 1 };
    const [named] = index.children(material, 'TextureFilename');
    if (named) brush.color = [255, 255, 255];
    const textureName = ((named?.members.filename ?? '') as string).trim();
    const texture = await findBrushTexture(textureName, loading);
    byMaterial.set(material, merged(texture ? { ...brush, texture, textureName } : brush));
  }
  return { plain: merged(plainBrush()), byMaterial };
}

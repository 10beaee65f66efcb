import type { Reporter } from '../../../core/diagnostics.js';
import { linearColor } from '../../../core/math/color.js';
import type { Vec3 } from '../../../core/math/vector.js';
import { alphaModeFor, createMaterial, createTexture } from '../../../scene/create.js';
import { roughnessOfPower } from '../../../scene/materials/highlights.js';
import { storedNameOf } from '../../../scene/materials/stored-names.js';
import type { LayerRole, Material, TextureSlot } from '../../../scene/types.js';
import { findTexture } from '../../../textures/finder.js';
import type { Job } from '../../format.js';
import { X } from '../codes.js';
import type { Floats, ObjectIndex } from '../document/objects.js';
import { describeObject } from '../document/read-values.js';
import type { XObject } from '../document/types.js';
import { type Effect, namesImage, readEffects, slotOfParameter } from '../rules/effects.js';

interface NamedTexture {
  name: string;
  /** Where it belongs, if no earlier texture is there. */
  slot?: TextureSlot;
  role?: LayerRole;
}

/** Children that exporters add with no standard template. */
export const NORMAL_MAP_TYPES = ['bumpmapfilename', 'normalmapfilename'];

function stringIn({ members, tokens = [] }: XObject): string {
  const values = [
    ...Object.values(members),
    ...tokens.filter(({ kind }) => kind === 'string').map(({ value }) => value),
  ];
  return values.find((value) => typeof value === 'string') ?? '';
}

/** MMD joins a texture and a sphere map with "*". A ".sph" multiplies the colour, and a ".spa" adds to it. */
function texturesInFilename(filename: string): NamedTexture[] {
  return filename.split('*').map((name) => {
    if (/\.sph\s*$/i.test(name)) return { name, role: 'reflection-multiply' };
    return /\.spa\s*$/i.test(name) ? { name, role: 'reflection' } : { name, slot: 'baseColor' };
  });
}

function listTextures(material: XObject, effects: Effect[], index: ObjectIndex): NamedTexture[] {
  const inline = material.children.filter((child) => child.kind === 'object');
  const parameters = effects.flatMap((effect) => effect.parameters);
  const all: NamedTexture[] = [
    ...index.children(material, 'TextureFilename').flatMap((child) => texturesInFilename(stringIn(child))),
    ...inline
      .filter(({ type }) => NORMAL_MAP_TYPES.includes(type.toLowerCase()))
      .map((child) => ({ name: stringIn(child), slot: 'normal' as const })),
    ...parameters.flatMap(({ name, value }) =>
      namesImage(value) ? [{ name: value, slot: slotOfParameter(name) }] : [],
    ),
  ];
  return all.map((texture) => ({ ...texture, name: texture.name.trim() })).filter(({ name }) => name !== '');
}

function convertColors(object: XObject, hasTexture: boolean, report: Reporter): Partial<Material> {
  const { faceColor, specularColor, emissiveColor } = object.members as Record<string, Floats>;
  const color = linearColor(faceColor);
  const emissive = linearColor(emissiveColor);
  const hidesTexture = hasTexture && [...color, ...emissive].every((value) => value === 0);
  if (hidesTexture)
    report.add(X.COLOR_ASSUMED, `${describeObject(object)} is black under its texture; it is made white.`);
  if (faceColor[3] === 0)
    report.add(X.COLOR_ASSUMED, `${describeObject(object)} has an alpha of 0; it is made opaque.`);
  return {
    baseColor: [...(hidesTexture ? ([1, 1, 1] as Vec3) : color), faceColor[3] || 1],
    emissive,
    specular: linearColor(specularColor),
    roughness: roughnessOfPower(object.members.power as number),
  };
}

/** Every Material of the file that a mesh lists. */
export async function convertMaterials(
  index: ObjectIndex,
  meshes: XObject[],
  job: Job,
): Promise<Map<XObject, Material>> {
  const lists = meshes.flatMap((mesh) => index.children(mesh, 'MeshMaterialList'));
  const materials = new Map<XObject, Material>();
  for (const object of new Set(lists.flatMap((list) => index.children(list, 'Material')))) {
    const effects = readEffects(object, index);
    const { textures, layers } = createMaterial('');
    for (const { name, slot, role = 'other' } of listTextures(object, effects, index)) {
      const found = await findTexture(job, name);
      const texture = createTexture(found, { storedAs: storedNameOf('x', name, found) });
      const isKnown = [...Object.values(textures), ...layers].some(({ image }) => image === texture.image);
      if (slot && !textures[slot]) textures[slot] = texture;
      else if (!isKnown) layers.push({ ...texture, role });
    }
    const material = createMaterial(object.name ?? '', {
      ...convertColors(object, 'baseColor' in textures, job.report),
      textures,
      layers,
    });
    material.alphaMode = alphaModeFor(material.baseColor[3], textures.baseColor?.image);
    // Direct3D multiplies emitted light by the texture too.
    if (material.emissive.some((value) => value > 0)) textures.emissive ??= textures.baseColor;
    else if (textures.emissive) material.emissive = [1, 1, 1];
    if (effects.length > 0) material.extras = { directx: { effects } };
    materials.set(object, material);
  }
  return materials;
}

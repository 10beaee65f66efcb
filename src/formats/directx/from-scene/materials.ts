import type { Reporter } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { linearToSrgb } from '../../../core/math/color.js';
import { clamp } from '../../../core/math/vector.js';
import { highlightColor } from '../../../scene/create.js';
import { powerOfRoughness } from '../../../scene/materials/highlights.js';
import { texturesOf } from '../../../scene/traverse.js';
import type { Material, SceneImage, Texture } from '../../../scene/types.js';
import type { TextureOutput } from '../../../textures/output.js';
import { createObject } from '../document/objects.js';
import type { XObject } from '../document/types.js';
import { materialExtras } from '../extras.js';
import { type EffectParameter, namesImage } from '../rules/effects.js';

const SHARPEST_POWER = 10_000;
// An alpha of 0 is read as opaque.
const FAINTEST_ALPHA = 0.001;

const displayColor = (color: number[]): number[] =>
  color.slice(0, 3).map((value) => Number(linearToSrgb(value).toFixed(6)));

function colorMembers(material: Material): XObject['members'] {
  const { baseColor, alphaMode, roughness, emissive, textures } = material;
  // Without its own map, emission would light up the whole surface.
  const isEmissionHeld = !textures.emissive || textures.emissive.image === textures.baseColor?.image;
  return {
    faceColor: [...displayColor(baseColor), alphaMode === 'opaque' ? 1 : Math.max(baseColor[3], FAINTEST_ALPHA)],
    power: Number(clamp(powerOfRoughness(roughness), 0, SHARPEST_POWER).toFixed(4)),
    specularColor: displayColor(highlightColor(material)),
    emissiveColor: displayColor(isEmissionHeld ? emissive : [0, 0, 0]),
  };
}

function parameterObject({ name: ParamName, value }: EffectParameter): XObject {
  if (Array.isArray(value)) return createObject('EffectParamFloats', { ParamName, Floats: value });
  return createObject(typeof value === 'string' ? 'EffectParamString' : 'EffectParamDWord', {
    ParamName,
    Value: value,
  });
}

export interface MaterialOutput {
  textures: TextureOutput;
  /** Receives the textures that an effect's parameters name, which a plain .x material has no place for. */
  stored: Set<Texture>;
  report: Reporter;
}

async function effectObjects(material: Material, { textures, stored, report }: MaterialOutput): Promise<XObject[]> {
  const byStem = new Map(texturesOf(material).map((each) => [stemOf(each.image.name).toLowerCase(), each]));
  const written = new Set<SceneImage>();
  const objects: XObject[] = [];
  for (const { file, parameters } of materialExtras(material, report).effects) {
    const children: XObject[] = [];
    for (const { name, value } of parameters) {
      const texture = namesImage(value)
        ? (texturesOf(material).find(({ storedAs }) => storedAs?.name === value) ??
          byStem.get(stemOf(value).toLowerCase()))
        : undefined;
      if (texture) written.add(texture.image);
      children.push(parameterObject({ name, value: texture ? textures.addTexture(texture, 'x') : value }));
    }
    objects.push(createObject('EffectInstance', { EffectFilename: file }, children));
  }
  for (const texture of texturesOf(material)) if (written.has(texture.image)) stored.add(texture);
  return objects;
}

export async function materialToObject(
  material: Material,
  name: string | undefined,
  output: MaterialOutput,
): Promise<XObject> {
  const members = colorMembers(material);
  const texture = material.textures.baseColor;
  const filename = texture
    ? [createObject('TextureFilename', { filename: output.textures.addTexture(texture, 'x') })]
    : [];
  return createObject('Material', members, [...filename, ...(await effectObjects(material, output))], name);
}

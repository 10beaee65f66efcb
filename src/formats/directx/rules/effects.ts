import type { TextureSlot } from '../../../scene/types.js';
import type { ObjectIndex } from '../document/objects.js';
import type { XObject } from '../document/types.js';

/** A number is an EffectParamDWord, and a list an EffectParamFloats. */
export type EffectParameter = { name: string; value: string | number | number[] };
export type Effect = { file: string; parameters: EffectParameter[] };

const SLOT_WORDS: [RegExp, TextureSlot | undefined][] = [
  [/norm|bump/i, 'normal'],
  [/emiss|glow|illum/i, 'emissive'],
  [/spec|gloss|env|cube|refl|height|light|detail|noise|mask|shadow/i, undefined],
  [/diff|albedo|base|colou?r|scene|tex/i, 'baseColor'],
];

/** Shaders name their parameters freely, so the slot is a guess from the usual words. */
export function slotOfParameter(name: string): TextureSlot | undefined {
  return SLOT_WORDS.find(([words]) => words.test(name))?.[1];
}

export function namesImage(value: unknown): value is string {
  return typeof value === 'string' && /\.(bmp|dds|jpe?g|png|tga|tiff?|dib|hdr|psd)$/i.test(value);
}

export function readEffects(material: XObject, index: ObjectIndex): Effect[] {
  return index.children(material, 'EffectInstance').map((effect) => ({
    file: effect.members.EffectFilename as string,
    parameters: effect.children.flatMap((child): EffectParameter[] => {
      const found = ['String', 'DWord', 'Floats']
        .map((kind) => index.resolve(child, `EffectParam${kind}`))
        .find(Boolean);
      if (!found) return [];
      const { ParamName, Value, Floats } = found.members;
      return [{ name: ParamName as string, value: (Value as string | number) ?? Array.from(Floats as Float32Array) }];
    }),
  }));
}

// EffectInstance: a shader's file name and its parameters. They travel in a material's extras.
import { isRecord } from '../../core/collections.js';
import type { Extras, TextureSlot } from '../../scene/types.js';
import type { ObjectIndex } from './objects.js';
import type { XObject } from './types.js';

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

function isParameter(parameter: unknown): parameter is EffectParameter {
  if (!isRecord(parameter) || typeof parameter.name !== 'string') return false;
  const { value } = parameter;
  return (
    typeof value === 'string' ||
    (value as number) >>> 0 === value ||
    (Array.isArray(value) && value.every(Number.isFinite))
  );
}

/** Users may have edited the extras, so only what has the right shape is taken. */
export function effectsInExtras(extras: Extras | undefined): Effect[] {
  const effects: unknown = isRecord(extras?.directx) && extras.directx.effects;
  return (Array.isArray(effects) ? effects.filter(isRecord) : []).flatMap(({ file, parameters }) =>
    typeof file === 'string' && Array.isArray(parameters) ? { file, parameters: parameters.filter(isParameter) } : [],
  );
}

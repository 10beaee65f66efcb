import { quote } from '../../../core/diagnostics.js';
import { extensionOf, fileNameOf, stemOf } from '../../../core/files/paths.js';
import { linearColor } from '../../../core/math/color.js';
import { clamp, lerp, scaled, type Vec2 } from '../../../core/math/vector.js';
import { alphaModeFor, createMaterial, createTexture } from '../../../scene/create.js';
import { transformUvs } from '../../../scene/geometry/bake.js';
import { roughnessOfPower } from '../../../scene/materials/highlights.js';
import { isMissing } from '../../../scene/materials/images.js';
import { PORTING } from '../../../scene/porting-codes.js';
import type { LayerRole, Material, SceneImage, Texture, UvTransform } from '../../../scene/types.js';
import { findTexture } from '../../../textures/finder.js';
import { longerStems } from '../../../textures/neighbours.js';
import type { Job } from '../../format.js';
import { MAX3DS } from '../codes.js';
import type { Max3dsChunk } from '../document.js';
import { colorIn, firstOf, type Outline } from '../rules/outline.js';
import { withOpacity } from './opacity.js';

const TILING = { mirror: 2, inverted: 8, none: 16, alphaSource: 64 };
const OTHER_MAPS = [
  'reflectionMap',
  'bumpMap',
  'specularMap',
  'secondMap',
  'shininessMap',
  'diffuseMask',
  'secondMask',
  'opacityMask',
  'bumpMask',
  'shininessMask',
  'specularMask',
  'selfIlluminationMask',
  'reflectionMask',
] as const;
const DOS_STEM = 8;
// Twelve bytes, with or without the NUL.
const CUT_LENGTHS = [11, 12];
// A highlight's exponent doubles with each tenth of shininess.
const POWER_DOUBLINGS = 10;

/** The percentage among these chunks, from 0 to 1. */
function shareIn(chunks: Max3dsChunk[] | undefined, usual = 0): number {
  const percent = firstOf(chunks, 'percent');
  return clamp(percent === undefined ? (firstOf(chunks, 'share') ?? usual) : percent / 100, 0, 1);
}

/** Exporters cut a name to 12 bytes, or its stem to 8. */
async function findImage(name: string, job: Job): Promise<SceneImage> {
  const stem = stemOf(name);
  const mayBeCut = stem.length === DOS_STEM || (stem === fileNameOf(name) && CUT_LENGTHS.includes(stem.length));
  const [whole, ...rivals] = mayBeCut ? await longerStems(job, stem) : [];
  if (whole === undefined) return findTexture(job, name);
  const image = await findTexture(job, whole + extensionOf(name));
  const message = `${quote(name)} is taken to be ${quote(image.name)}`;
  if (rivals.length > 0) job.report.add(PORTING.TEXTURE_AMBIGUOUS, `${message}, not ${quote(rivals[0])}.`);
  else job.report.add(MAX3DS.NAME_COMPLETED, `${message}.`);
  return image;
}

/** A map is moved, and then scaled and turned about its centre. Whole tiles of offset change nothing. */
function transformOf(map: Max3dsChunk[]): UvTransform | undefined {
  const scale: Vec2 = [firstOf(map, 'mapScaleU') || 1, firstOf(map, 'mapScaleV') || 1];
  const shift = [firstOf(map, 'mapOffsetU') ?? 0, firstOf(map, 'mapOffsetV') ?? 0];
  const rotation = ((firstOf(map, 'mapDegrees') ?? 0) * -Math.PI) / 180;
  const isUnmoved = scale.every((factor) => factor === 1) && rotation === 0 && shift.every(Number.isInteger);
  if (isUnmoved || ![...scale, ...shift, rotation].every(Number.isFinite)) return undefined;
  const [u, v] = transformUvs(Float32Array.of(0.5 + shift[0], 0.5 - shift[1]), { offset: [0, 0], rotation, scale });
  return { offset: [0.5 - u, 0.5 - v], rotation, scale };
}

async function textureOf(map: Max3dsChunk[] | undefined, file: Outline, job: Job): Promise<Texture | undefined> {
  const name = file.decode(firstOf(map, 'mapFile') ?? '').trim();
  if (!map || name === '') return undefined;
  const tiling = firstOf(map, 'mapTiling') ?? 0;
  const wrap = tiling & TILING.mirror ? 'mirror' : tiling & TILING.none ? 'clamp' : 'repeat';
  const transform = transformOf(map);
  return createTexture(await findImage(name, job), { wrapU: wrap, wrapV: wrap, ...(transform && { transform }) });
}

/** A layer is drawn at full strength, which would drown the colour under a faint reflection. */
function roleOf(tag: (typeof OTHER_MAPS)[number], strength: number): LayerRole {
  return tag === 'reflectionMap' && strength >= 0.5 ? 'reflection' : 'other';
}

async function applyOpacityMap(
  material: Material,
  map: Max3dsChunk[] | undefined,
  file: Outline,
  job: Job,
): Promise<void> {
  const texture = await textureOf(map, file, job);
  if (!texture) return;
  const base = material.textures.baseColor;
  const flags = firstOf(map, 'mapTiling') ?? 0;
  const isInverted = Boolean(flags & TILING.inverted);
  const strength = shareIn(map, 1);
  const usesAlpha = texture.image.alpha !== 'opaque' || Boolean(flags & TILING.alphaSource);
  if (strength === 0 || (texture.image === base?.image && usesAlpha && !isInverted)) return;
  const baked = await withOpacity(base, { texture, isInverted, strength, alpha: material.baseColor[3] }, job);
  if (baked) {
    material.textures.baseColor = baked;
    material.baseColor[3] = 1;
  } else material.layers.push({ ...texture, role: 'alpha-mask' });
  material.alphaMode = baked ? alphaModeFor(1, baked.image) : 'blend';
}

/** The map says where the surface glows, and in which colour. */
async function applyGlowMap(
  material: Material,
  map: Max3dsChunk[] | undefined,
  file: Outline,
  job: Job,
): Promise<void> {
  const texture = await textureOf(map, file, job);
  if (!texture) return;
  material.textures.emissive = texture;
  // Without its image, the whole surface would glow.
  material.emissive = scaled([1, 1, 1], isMissing(texture.image) ? 0 : shareIn(map, 1));
}

export async function materialOf(chunks: Max3dsChunk[], file: Outline, job: Job): Promise<Material> {
  const baseTag = firstOf(firstOf(chunks, 'diffuseMap'), 'mapFile') ? 'diffuseMap' : 'secondMap';
  const map = firstOf(chunks, baseTag);
  const base = await textureOf(map, file, job);
  // A map takes the colour's place, as far as its strength says.
  const color = linearColor(
    lerp(colorIn(firstOf(chunks, 'diffuse')) ?? [1, 1, 1], [1, 1, 1], base ? shareIn(map, 1) : 0),
  );
  const alpha = 1 - shareIn(firstOf(chunks, 'transparency'));
  const glow = shareIn(firstOf(chunks, 'selfIllumination'));
  const material = createMaterial(file.decode(firstOf(chunks, 'materialName') ?? ''), {
    baseColor: [...color, alpha],
    emissive: scaled(color, glow),
    specular: linearColor(
      scaled(colorIn(firstOf(chunks, 'specular')) ?? [0, 0, 0], shareIn(firstOf(chunks, 'shineStrength'), 1)),
    ),
    roughness: roughnessOfPower(2 ** (POWER_DOUBLINGS * shareIn(firstOf(chunks, 'shininess')))),
    alphaMode: alphaModeFor(alpha, base?.image),
    doubleSided: Boolean(firstOf(chunks, 'twoSided')),
    textures: { ...(base && { baseColor: base }), ...(base && glow > 0 && { emissive: base }) },
  });
  await applyOpacityMap(material, firstOf(chunks, 'opacityMap'), file, job);
  await applyGlowMap(material, firstOf(chunks, 'selfIlluminationMap'), file, job);
  // The flag says how a material is transparent, and does nothing to an opaque one.
  if (firstOf(chunks, 'additive') && (alpha < 1 || firstOf(chunks, 'opacityMap')))
    Object.assign(material, { additive: true, alphaMode: 'blend' });
  for (const tag of OTHER_MAPS.filter((other) => other !== baseTag)) {
    const texture = await textureOf(firstOf(chunks, tag), file, job);
    const role = roleOf(tag, shareIn(firstOf(chunks, tag), 1));
    if (!texture) continue;
    material.layers.push({ ...texture, role });
    if (role === 'other')
      job.report.add(
        MAX3DS.DATA_IGNORED,
        `The ${tag.replace(/[A-Z]/g, ' $&').toLowerCase()} of ${quote(material.name)} is kept, but not drawn.`,
      );
  }
  return material;
}

import { getOrCreate, maxOf } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { folderOf } from '../../../core/files/paths.js';
import { linearToSrgb } from '../../../core/math/color.js';
import { clamp, type Vec4 } from '../../../core/math/vector.js';
import { SCENE } from '../../../scene/codes.js';
import { powerOfRoughness } from '../../../scene/materials/highlights.js';
import { isMissing, pixelsOf } from '../../../scene/materials/images.js';
import { madeAlpha } from '../../../scene/materials/made-alpha.js';
import type { LayerRole, Material, SceneImage, Texture, TextureLayer } from '../../../scene/types.js';
import { TextureOutput } from '../../../textures/output.js';
import type { Job } from '../../format.js';
import { B3D } from '../codes.js';
import { type B3dBrush, type B3dChunk, type B3dTexture, MOST_LAYERS } from '../document.js';
import { materialExtras, type Slot } from '../extras.js';
import { BRUSH_BLEND, FX, SHARPEST_POWER, scaleAcrossTurn, TEXTURE_BLEND, TEXTURE_FLAGS } from '../rules/brushes.js';
import { roleOf } from '../rules/materials.js';

export const MOST_VERTICES = 65_535;
// Too small to see, and large enough to survive as a 32-bit float.
const COLOR_STEP = 2 ** -20;
const ALPHA_FLAGS = TEXTURE_FLAGS.alpha | TEXTURE_FLAGS.masked;
const SAMPLING_FLAGS = TEXTURE_FLAGS.clampU | TEXTURE_FLAGS.clampV | TEXTURE_FLAGS.secondUvs;
const USUAL = { flags: TEXTURE_FLAGS.color, blend: TEXTURE_BLEND.multiply };

const LAYER_SETTINGS: Partial<Record<LayerRole, Omit<Slot, 'use'>>> = {
  multiply: USUAL,
  add: { ...USUAL, blend: TEXTURE_BLEND.add },
  reflection: { flags: TEXTURE_FLAGS.color | TEXTURE_FLAGS.sphere, blend: TEXTURE_BLEND.add },
  'reflection-multiply': { ...USUAL, flags: TEXTURE_FLAGS.color | TEXTURE_FLAGS.sphere },
  other: { ...USUAL, blend: TEXTURE_BLEND.off },
};

type Filled = Slot & { texture: Texture };

const lightmapOf = ({ lightmapScale, textures }: Material): Texture | undefined =>
  lightmapScale === undefined ? undefined : textures.occlusion;

/** Which of a primitive's UV sets become the file's two. The base colour's must be the first. */
export function uvSetsOf(material: Material): [first: number, second: number] {
  const first = material.textures.baseColor?.uvSet ?? 0;
  const other = [lightmapOf(material), ...material.layers].find((texture) => texture && texture.uvSet !== first);
  return [first, other?.uvSet ?? Number(first === 0)];
}

/** A stored glTF may have a multiplying sphere map as `other`. */
const fitsSlot = (role: LayerRole, slot: Slot): boolean =>
  role === roleOf(slot) || (role === 'other' && roleOf(slot) === 'reflection-multiply');

/** The material's textures by slot: where they stood in the brush that it came from, and the others after those. */
function fillSlots(material: Material, remembered: (Slot | null)[], { report }: Job): (Filled | undefined)[] {
  const sets = uvSetsOf(material);
  const isHeld = ({ role, uvSet, image }: TextureLayer): boolean => {
    if (LAYER_SETTINGS[role] && sets.includes(uvSet)) return true;
    report.add(
      SCENE.FEATURE_DROPPED,
      `A B3D brush has no place for the ${role} layer ${quote(image.name)} on UV set ${uvSet}.`,
    );
    return false;
  };
  const waiting: Filled[] = [];
  const base = material.textures.baseColor;
  const lightmap = lightmapOf(material);
  if (base) waiting.push({ ...USUAL, use: 'baseColor', texture: base });
  if (lightmap) waiting.push({ ...USUAL, use: 'lightmap', texture: lightmap });
  for (const texture of material.layers.filter(isHeld))
    waiting.push({ ...USUAL, ...LAYER_SETTINGS[texture.role], use: 'layer', texture });

  const placed = remembered.map((slot) => {
    const at = waiting.findIndex(
      (next) => next.use === slot?.use && (slot.use !== 'layer' || fitsSlot(roleOf(next), slot)),
    );
    return at < 0 ? undefined : { ...waiting.splice(at, 1)[0], ...slot };
  });
  const slots =
    placed.length + waiting.length > MOST_LAYERS ? [...placed.filter(Boolean), ...waiting] : [...placed, ...waiting];
  const count = Math.max(0, slots.length - MOST_LAYERS);
  report.add(
    SCENE.FEATURE_DROPPED,
    `${quote(material.name)} has more than the ${MOST_LAYERS} textures of a B3D brush.`,
    { count },
  );
  const light = slots.find((slot) => slot?.use === 'lightmap');
  const isDoubled = slots.some((slot) => slot?.blend === TEXTURE_BLEND.double);
  if (light && !isDoubled && (material.lightmapScale ?? 1) >= 1.5) light.blend = TEXTURE_BLEND.double;
  return slots.slice(0, MOST_LAYERS);
}

/** Whether the image is clear just where it is black. */
async function isClearWhereBlack(image: SceneImage, { limits }: Job): Promise<boolean> {
  const { data } = (await pixelsOf(image, limits)) ?? { data: new Uint8Array() };
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] !== madeAlpha(data, at, 'black is clear')) return false;
  return true;
}

/** Blitz3D's mask cuts out black and not what is clear, so any other cut-out has to be blended. */
async function alphaFlagsOf(
  { texture: { image }, flags }: Filled,
  { alphaMode, name }: Material,
  job: Job,
): Promise<number> {
  if (alphaMode === 'opaque') return 0;
  if (isMissing(image)) return flags & ALPHA_FLAGS || (alphaMode === 'mask' ? TEXTURE_FLAGS.masked : 0);
  if (image.alpha === 'opaque') return flags & TEXTURE_FLAGS.masked;
  if (flags & TEXTURE_FLAGS.masked) return flags & ALPHA_FLAGS;
  if (alphaMode === 'blend') return TEXTURE_FLAGS.alpha;
  if (await isClearWhereBlack(image, job)) return TEXTURE_FLAGS.masked;
  job.report.add(B3D.LOOK_APPROXIMATED, `${quote(name)} is blended, since Blitz3D can cut out only black.`);
  return TEXTURE_FLAGS.alpha;
}

/** The file's textures and brushes, each once. */
export class BrushTable {
  private readonly output: TextureOutput;
  /** The lightmaps and layers that were written. */
  readonly stored = new Set<Texture>();
  readonly #textures = new Map<string, { number: number; texture: B3dTexture }>();
  readonly #brushes = new Map<string, { number: number; brush: B3dBrush }>();
  readonly #converted = new Map<Material, Promise<B3dBrush>>();
  /** By what Blitz3D would draw with: the vertices of its latest surface, and how many came before that. */
  readonly #surfaces = new Map<string, { vertices: number; step: number }>();

  constructor(
    private readonly job: Job,
    private readonly encode: (name: string) => string,
  ) {
    this.output = new TextureOutput(job, { folder: folderOf(job.path), format: job.options.imageFormat });
  }

  /** The brush for some vertices. Blitz3D joins all that have equal brushes, so past its limit the brush changes a little. */
  async numberOf(material: Material, vertices: number, hasColors: boolean): Promise<number> {
    const brush = { ...(await getOrCreate(this.#converted, material, () => this.#convert(material))) };
    if (hasColors) Object.assign(brush, { fx: brush.fx | FX.vertexColors, color: [1, 1, 1, brush.color[3]] });
    if (hasColors && material.alphaMode === 'blend' && !material.additive) brush.fx |= FX.blended;
    const surface = getOrCreate(this.#surfaces, JSON.stringify({ ...brush, name: '' }), () => ({
      vertices: 0,
      step: 0,
    }));
    surface.vertices += vertices;
    if (surface.vertices > MOST_VERTICES) Object.assign(surface, { vertices, step: surface.step + 1 });
    brush.color = brush.color.with(0, Math.abs(brush.color[0] - surface.step * COLOR_STEP)) as Vec4;
    return getOrCreate(this.#brushes, JSON.stringify(brush), () => ({ number: this.#brushes.size, brush })).number;
  }

  get chunks(): B3dChunk[] {
    const textures = [...this.#textures.values()].map(({ texture }) => texture);
    const layerCount = Math.max(
      1,
      maxOf(this.#brushes.values(), ({ brush }) => brush.textures.length),
    );
    const brushes = [...this.#brushes.values()].map(({ brush }) => ({
      ...brush,
      textures: Array.from({ length: layerCount }, (_, slot) => brush.textures[slot] ?? -1),
    }));
    return [
      ...(textures.length > 0 ? [{ tag: 'TEXS' as const, data: textures }] : []),
      ...(brushes.length > 0 ? [{ tag: 'BRUS' as const, data: { layerCount, brushes } }] : []),
    ];
  }

  async #convert(material: Material): Promise<B3dBrush> {
    const { baseColor, alphaMode, specular = [1, 1, 1], roughness } = material;
    const kept = materialExtras(material, this.job.report);
    const textures: number[] = [];
    for (const slot of fillSlots(material, kept.slots, this.job))
      textures.push(slot ? await this.#textureNumber(slot, material) : -1);
    const isKeptBlend = kept.blend === 0 || (kept.blend === BRUSH_BLEND.multiply && alphaMode === 'blend');
    const keptFx = kept.fx & (FX.flat | FX.noFog | (alphaMode === 'blend' ? FX.blended : 0));
    // A lightmap holds all the light, unless the brush that it came from said otherwise.
    const isPrelit = lightmapOf(material) && (kept.slots.length === 0 || kept.fx & FX.fullBright);
    return {
      name: this.encode(material.name),
      color: [...baseColor.slice(0, 3).map(linearToSrgb), alphaMode === 'blend' ? baseColor[3] : 1] as Vec4,
      // One number sets both how bright and how sharp a highlight is.
      shininess: clamp(powerOfRoughness(roughness) / SHARPEST_POWER, 0, linearToSrgb(Math.max(...specular))),
      blend: material.additive ? BRUSH_BLEND.add : isKeptBlend ? kept.blend : BRUSH_BLEND.normal,
      fx: keptFx | (material.unlit || isPrelit ? FX.fullBright : 0) | (material.doubleSided ? FX.doubleSided : 0),
      textures,
    };
  }

  async #textureNumber(slot: Filled, material: Material): Promise<number> {
    const { image, uvSet, wrapU, wrapV, transform } = slot.texture;
    let flags = slot.flags & ~SAMPLING_FLAGS;
    if (slot.use === 'baseColor') flags = (flags & ~ALPHA_FLAGS) | (await alphaFlagsOf(slot, material, this.job));
    if (wrapU === 'clamp') flags |= TEXTURE_FLAGS.clampU;
    if (wrapV === 'clamp') flags |= TEXTURE_FLAGS.clampV;
    if (uvSet !== uvSetsOf(material)[0]) flags |= TEXTURE_FLAGS.secondUvs;
    const { offset = [0, 0], rotation = 0, scale: given = [1, 1] } = transform ?? {};
    const { scale, isExact } = scaleAcrossTurn(given, rotation);
    if (!isExact)
      this.job.report.add(B3D.LOOK_APPROXIMATED, `${quote(image.name)} is both turned and unevenly scaled.`);
    if (slot.use !== 'baseColor') this.stored.add(slot.texture);
    const texture = {
      file: this.encode(this.output.addTexture(slot.texture, 'b3d')),
      flags,
      blend: slot.blend,
      position: offset,
      scale,
      rotation,
    };
    return getOrCreate(this.#textures, JSON.stringify(texture), () => ({ number: this.#textures.size, texture }))
      .number;
  }
}

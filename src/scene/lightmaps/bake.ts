// The option `lightmaps: 'bake'`: lightmapped materials become unlit ones, with their light in vertex colours.
import { getOrCreate, groupBy, maxOf, sumOf } from '../../core/collections.js';
import { quote } from '../../core/diagnostics.js';
import type { Mat4 } from '../../core/math/matrix.js';
import { clamp } from '../../core/math/vector.js';
import type { RgbaImage } from '../../image/rgba.js';
import { createMaterial } from '../create.js';
import { type DividedPart, divideFaces } from '../geometry/divide.js';
import { helperNodes } from '../geometry/helper-geometry.js';
import { triangleCount, withTriangles } from '../geometry/vertices.js';
import { brightenedImage, type DerivingContext } from '../materials/derived-images.js';
import { readablePixelsOf } from '../materials/unreadable-images.js';
import { allNodes, texturesOf, worldMatrices } from '../traverse.js';
import type { Material, Mesh, Primitive, Scene, SceneImage, Texture, TextureLayer } from '../types.js';
import { fitLight } from './fit.js';
import { LightHistogram } from './gain.js';
import { BLEND, CHANNELS, type DecodedTexture, LightField } from './light-field.js';

/** How many times as many triangles the lightmapped surfaces may have afterwards. */
const MOST_GROWTH = 8;
const BRIGHTEST_SCALE = 16;
/** A share of a texture below this is not seen. */
const LEAST_SHARE = 2 / 255;

/** How a lightmapped material is baked. */
interface Plan {
  material: Material;
  uvSet: number;
  field: LightField;
  blend?: TextureLayer;
  /** Those that the field does not hold. */
  layers: TextureLayer[];
}

interface Surface extends DividedPart {
  mesh: Mesh;
  original: Primitive;
  plan?: Plan;
}

/** Triangles of a baked surface with one texture. Their colours may still pass 1. */
interface Coat {
  surface: Surface;
  plan: Plan;
  kind: 'base' | 'blend' | 'overlay';
  primitive: Primitive;
}

const textureOf = ({ kind, plan }: Coat): Texture | undefined =>
  kind === 'base' ? plan.material.textures.baseColor : plan.blend;

class Baker {
  readonly #pixels = new Map<SceneImage, Promise<RgbaImage | undefined>>();
  readonly #plans = new Map<Material, Promise<Plan>>();
  readonly #light = new Map<SceneImage | undefined, LightHistogram>();
  readonly #gains = new Map<SceneImage | undefined, Promise<number>>();
  readonly #images = new Map<SceneImage, Map<boolean, Promise<SceneImage>>>();
  readonly #materials = new Map<Plan, Map<Coat['kind'], Promise<Material>>>();

  constructor(private readonly context: DerivingContext) {}

  async planOf(material: Material | undefined): Promise<Plan | undefined> {
    const lightmap = material?.lightmapScale !== undefined && material.textures.occlusion;
    return lightmap ? getOrCreate(this.#plans, material, () => this.#plan(material, lightmap)) : undefined;
  }

  async #decode(texture: Texture | undefined): Promise<DecodedTexture | undefined> {
    if (!texture) return undefined;
    const pixels = await getOrCreate(this.#pixels, texture.image, async () => {
      const decoded = await readablePixelsOf(texture.image, this.context);
      this.context.budget.spend(decoded?.data.length ?? 0, `The image ${quote(texture.image.name)}`);
      return decoded;
    });
    return pixels && { ...texture, pixels };
  }

  /** A lightmap that is missing leaves its surface at full brightness. */
  async #plan(material: Material, lightmap: Texture): Promise<Plan> {
    const { uvSet } = lightmap;
    const alongside = material.layers.filter((layer) => layer.uvSet === uvSet);
    const shades = alongside.filter(({ role }) => role === 'multiply' && uvSet !== material.textures.baseColor?.uvSet);
    const maskLayer = alongside.find(({ role }) => role === 'blend-mask');
    const blend = maskLayer && material.layers.find(({ role }) => role === 'blend');
    const mask = blend?.image.bytes || blend?.image.pixels ? await this.#decode(maskLayer) : undefined;
    const lights: (DecodedTexture | undefined)[] = [];
    for (const texture of [lightmap, ...shades]) lights.push(await this.#decode(texture));
    const scale = lights[0] ? clamp(material.lightmapScale ?? 1, 0, BRIGHTEST_SCALE) : 1;
    const found = lights.filter((light) => light !== undefined);
    const layers = material.layers.filter((layer) => ![...shades, maskLayer, blend].includes(layer));
    return { material, uvSet, field: new LightField(found, scale, mask), blend: mask && blend, layers };
  }

  /** A triangle that shows both textures of a blend is drawn twice: the second time with the mask as its alpha. */
  coatsOf(surface: Surface, plan: Plan): Coat[] {
    const { primitive } = surface;
    const { values, areas } = fitLight(primitive, plan.uvSet, plan.field);
    const indices: Record<Coat['kind'], number[]> = { base: [], blend: [], overlay: [] };
    for (let at = 0; at < primitive.indices.length; at += 3) {
      const corners = [0, 1, 2].map((corner) => primitive.indices[at + corner]);
      const shares = corners.map((vertex) => values[vertex * CHANNELS + BLEND]);
      const isAllBlend = Math.min(...shares) > 1 - LEAST_SHARE;
      indices[isAllBlend ? 'blend' : 'base'].push(...corners);
      if (!isAllBlend && Math.max(...shares) >= LEAST_SHARE) indices.overlay.push(...corners);
    }
    const kinds = (['base', 'blend', 'overlay'] as const).filter((kind) => indices[kind].length > 0);
    return kinds.map((kind) => {
      const [own, ...further] = primitive.colors;
      const tint = kind === 'base' ? plan.material.baseColor : [1, 1, 1];
      const colors = values.map(
        (value, at) => (own?.[at] ?? 1) * (at % 4 < 3 ? value * tint[at % 4] : kind === 'overlay' ? value : 1),
      );
      const whole = { ...primitive, colors: [colors, ...further] };
      const isWhole = indices[kind].length === primitive.indices.length;
      const coat = { surface, plan, kind, primitive: isWhole ? whole : withTriangles(whole, indices[kind]) };
      const light = getOrCreate(this.#light, textureOf(coat)?.image, () => new LightHistogram());
      for (const vertex of new Set(indices[kind]))
        for (let k = 0; k < 3; k++) light.add(colors[vertex * 4 + k], areas[vertex]);
      return coat;
    });
  }

  /** Call it once all coats are made, since those that share an image share its gain. */
  async finish(coat: Coat): Promise<Primitive> {
    const { plan, kind, primitive } = coat;
    const image = textureOf(coat)?.image;
    const gain = await getOrCreate(this.#gains, image, async () => {
      const light = this.#light.get(image);
      const pixels = image && light?.passesWhite && (await readablePixelsOf(image, this.context));
      return pixels ? light.gainFor(pixels) : 1;
    });
    const made = getOrCreate(this.#materials, plan, () => new Map());
    const material: Material = await getOrCreate(made, kind, () => this.#materialOf(coat, gain));
    const [light, ...further] = primitive.colors;
    const colors = [light.map((value, at) => Math.min(1, at % 4 < 3 ? value / gain : value)), ...further];
    const isUnread = plan.uvSet >= maxOf(texturesOf(material), ({ uvSet }) => uvSet + 1) && plan.uvSet > 0;
    const uvs = isUnread && plan.uvSet === primitive.uvs.length - 1 ? primitive.uvs.slice(0, -1) : primitive.uvs;
    return { ...primitive, uvs, colors, tangents: undefined, targets: withoutTangents(primitive), material };
  }

  async #materialOf(coat: Coat, gain: number): Promise<Material> {
    const { kind, plan } = coat;
    const { name, baseColor, alphaMode, alphaCutoff, doubleSided, additive, extras } = plan.material;
    const material = createMaterial(kind === 'base' ? name : `${name}_${kind}`, {
      baseColor: [1, 1, 1, kind === 'overlay' && alphaMode === 'opaque' ? 1 : baseColor[3]],
      alphaMode: kind === 'overlay' ? 'blend' : alphaMode,
      alphaCutoff,
      doubleSided,
      additive,
      unlit: true,
      layers: plan.layers,
      extras: kind === 'base' ? extras : undefined,
    });
    const texture = textureOf(coat);
    if (!texture) return material;
    const { role: _role, storedAs, ...sampling } = texture as TextureLayer;
    // An opaque material ignores its images' alpha, which must not start to show through the overlay.
    const losesAlpha = kind === 'overlay' && alphaMode === 'opaque' && texture.image.alpha !== 'opaque';
    const copies = getOrCreate(this.#images, texture.image, () => new Map());
    const image: SceneImage = await getOrCreate(copies, losesAlpha, () =>
      brightenedImage(texture.image, gain, losesAlpha, this.context),
    );
    material.textures.baseColor = image === texture.image ? { ...sampling, storedAs } : { ...sampling, image };
    return material;
  }
}

function withoutTangents({ targets }: Primitive): Primitive['targets'] {
  return targets?.map(({ positions, normals }) => ({ positions, normals }));
}

/** All that is drawn, since a surface with no lightmap is divided along the edges that it shares. */
async function surfacesOf(scene: Scene, baker: Baker): Promise<Surface[]> {
  const [helpers, worlds] = [helperNodes(scene), worldMatrices(scene)];
  const surfaces: Surface[] = [];
  for (const [mesh, nodes] of groupBy(allNodes(scene), (node) => node.mesh)) {
    const isDrawn = nodes.some((node) => !helpers.has(node));
    for (const primitive of mesh?.primitives ?? []) {
      const plan = await baker.planOf(primitive.material);
      if (!mesh || !(plan || isDrawn)) continue;
      const measure = plan && isDrawn && !plan.field.isEven ? plan : undefined;
      surfaces.push({
        mesh,
        plan,
        primitive,
        original: primitive,
        world: worlds.get(nodes[0]) as Mat4,
        cost: nodes.length * (plan?.blend ? 2 : 1),
        measure: measure && { uvSet: measure.uvSet, errorOf: measure.field.errorOf.bind(measure.field) },
      });
    }
  }
  return surfaces;
}

/** The scene must be repaired. A skinned mesh is not divided. */
export async function bakeLightmaps(scene: Scene, context: DerivingContext): Promise<void> {
  const baker = new Baker(context);
  const surfaces = await surfacesOf(scene, baker);
  const rigid = surfaces.filter(({ primitive }) => !primitive.influences);
  // Counted once however often its mesh is used, while each new triangle is counted at every use.
  const allowance = sumOf(rigid, ({ primitive, measure, plan }) =>
    measure ? triangleCount(primitive) * (MOST_GROWTH - (plan?.blend ? 2 : 1)) : 0,
  );
  if (allowance > 0) {
    for (const [i, primitive] of divideFaces(rigid, allowance, context.budget).entries())
      rigid[i].primitive = primitive;
  }
  const coats = groupBy(
    surfaces.flatMap((surface) => (surface.plan ? baker.coatsOf(surface, surface.plan) : [])),
    ({ surface }) => surface,
  );
  for (const [mesh, own] of groupBy(surfaces, (surface) => surface.mesh)) {
    const replacements = new Map<Primitive, Primitive[]>();
    for (const surface of own) {
      const made = surface.plan ? [] : [surface.primitive];
      for (const coat of coats.get(surface) ?? []) made.push(await baker.finish(coat));
      replacements.set(surface.original, made);
    }
    mesh.primitives = mesh.primitives.flatMap((primitive) => replacements.get(primitive) ?? primitive);
  }
}

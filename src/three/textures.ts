import {
  ClampToEdgeWrapping,
  type ColorSpace,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NearestMipmapLinearFilter,
  RepeatWrapping,
  type Wrapping,
} from 'three';
import { getOrCreate } from '../core/collections.js';
import type { Context } from '../core/context.js';
import { quote, type Reporter } from '../core/diagnostics.js';
import type { Vec2 } from '../core/math/vector.js';
import { readablePixelsOf } from '../scene/materials/unreadable-images.js';
import type { SceneImage, Texture, UvTransform, Wrap } from '../scene/types.js';
import { THREE } from './codes.js';
import { UV_ATTRIBUTES } from './geometry.js';

const WRAPPINGS: Record<Wrap, Wrapping> = {
  repeat: RepeatWrapping,
  clamp: ClampToEdgeWrapping,
  mirror: MirroredRepeatWrapping,
};

// Floors and walls are mostly seen at a slant.
const ANISOTROPY = 4;

/** One image's textures, by how they sample it. All are clones of `plain`, so that they share its pixels. */
interface ImageTextures {
  plain: DataTexture;
  variants: Map<string, DataTexture>;
}

function setTransform(texture: DataTexture, { offset, rotation, scale }: UvTransform): void {
  const [u, v] = scale;
  const cosine = Math.cos(rotation);
  const sine = Math.sin(rotation);
  texture.offset.fromArray(offset);
  texture.repeat.fromArray(scale);
  texture.matrix.set(cosine * u, sine * v, offset[0], -sine * u, cosine * v, offset[1], 0, 0, 1);
  // Left to itself, three.js would turn first and scale second.
  texture.matrixAutoUpdate = rotation === 0;
}

function withSampling(plain: DataTexture, texture: Texture, colorSpace: ColorSpace): DataTexture {
  const { image, uvSet, wrapU, wrapV, nearest, transform } = texture;
  const made = plain.clone();
  made.name = image.name;
  made.colorSpace = colorSpace;
  made.channel = uvSet;
  made.wrapS = WRAPPINGS[wrapU];
  made.wrapT = WRAPPINGS[wrapV];
  made.magFilter = nearest ? NearestFilter : LinearFilter;
  made.minFilter = nearest ? NearestMipmapLinearFilter : LinearMipmapLinearFilter;
  made.generateMipmaps = true;
  made.anisotropy = ANISOTROPY;
  if (transform) setTransform(made, transform);
  made.needsUpdate = true;
  return made;
}

/** A model's textures. Images are decoded by relicmesh, so this works without a DOM: in a worker, or in Node. */
export class TextureSet {
  readonly #images = new Map<SceneImage, ImageTextures>();
  readonly #scrolling = new Map<DataTexture, { offset: Vec2; speed: Vec2 }>();

  private constructor(private readonly report: Reporter) {}

  static async decode(images: SceneImage[], { limits, report }: Context): Promise<TextureSet> {
    const set = new TextureSet(report);
    for (const image of images) {
      const pixels = await readablePixelsOf(image, { limits, report });
      if (!pixels) continue;
      set.#images.set(image, { plain: new DataTexture(pixels.data, pixels.width, pixels.height), variants: new Map() });
    }
    return set;
  }

  /** Null, as three.js has it, for a texture that is absent or whose image is missing. */
  get(texture: Texture | undefined, colorSpace: ColorSpace, speed?: Vec2): DataTexture | null {
    const known = texture && this.#images.get(texture.image);
    if (!texture || !known) return null;
    const { image, uvSet, wrapU, wrapV, nearest, transform } = texture;
    if (uvSet >= UV_ATTRIBUTES.length) {
      this.report.add(THREE.UV_SET_UNUSABLE, `${quote(image.name)} reads UV set ${uvSet}.`);
      return null;
    }
    const key = JSON.stringify([colorSpace, uvSet, wrapU, wrapV, nearest, transform, speed]);
    const made = getOrCreate(known.variants, key, () => withSampling(known.plain, texture, colorSpace));
    if (speed) this.#scrolling.set(made, { offset: transform?.offset ?? [0, 0], speed });
    return made;
  }

  get scrolls(): boolean {
    return this.#scrolling.size > 0;
  }

  scrollTo(seconds: number): void {
    for (const [texture, { offset, speed }] of this.#scrolling) {
      const wraps = [texture.wrapS, texture.wrapT];
      // Large offsets lose precision on the GPU. A mirrored image repeats after two widths, and a clamped one never.
      const [u, v] = speed.map(
        (each, axis) => offset[axis] + ((each * seconds) % (wraps[axis] === ClampToEdgeWrapping ? Infinity : 2)),
      );
      texture.offset.set(u, v);
      // three.js updates the matrix of its own maps only, and not of a layer.
      texture.matrix.elements[6] = u;
      texture.matrix.elements[7] = v;
    }
  }

  dispose(): void {
    for (const { variants } of this.#images.values()) for (const texture of variants.values()) texture.dispose();
  }
}

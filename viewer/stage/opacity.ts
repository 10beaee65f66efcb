// Whether a ray is stopped where it meets a triangle, or passes through clear texels.
import type { Material, Primitive, Texture, Wrap } from 'relicmesh';
import { type Intersection, MathUtils } from 'three';

/** A blended surface that is fainter than this is not what a click was aimed at. */
const FAINTEST = 0.1;

const WRAPS: Record<Wrap, (place: number) => number> = {
  repeat: (place) => MathUtils.euclideanModulo(place, 1),
  clamp: (place) => MathUtils.clamp(place, 0, 1),
  mirror: (place) => MathUtils.pingpong(place),
};

/** RGBA from 0 to 1. White for an image that is missing. */
function texelAt({ image: { pixels }, transform, wrapU, wrapV }: Texture, [u, v]: number[]): number[] {
  if (!pixels) return [1, 1, 1, 1];
  const { offset = [0, 0], rotation = 0, scale = [1, 1] } = transform ?? {};
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  const across = WRAPS[wrapU](cosine * scale[0] * u + sine * scale[1] * v + offset[0]);
  const down = WRAPS[wrapV](cosine * scale[1] * v - sine * scale[0] * u + offset[1]);
  const { width, height, data } = pixels;
  const at = Math.min(height - 1, Math.floor(down * height)) * width + Math.min(width - 1, Math.floor(across * width));
  return Array.from(data.subarray(at * 4, at * 4 + 4), (value) => value / 255);
}

/** The textures' part, as `sceneToThree` combines them. Black adds nothing, so in a glow it is clear. */
function textureAlpha({ textures, layers, additive }: Material, sample: (texture: Texture) => number[]): number {
  const base = textures.baseColor ? sample(textures.baseColor) : [1, 1, 1, 1];
  const mask = layers.find(({ role }) => role === 'blend-mask');
  let alpha = base[3];
  for (const layer of layers) {
    if (layer.role === 'blend' && mask) alpha = MathUtils.lerp(alpha, sample(layer)[3], sample(mask)[3]);
    else if (layer.role === 'multiply') alpha *= sample(layer)[3];
    else if (layer.role === 'alpha-mask') alpha *= sample(layer)[0];
  }
  return additive ? alpha * Math.max(...base.slice(0, 3)) : alpha;
}

export function isSolidAt({ material, uvs, colors }: Primitive, { face, barycoord }: Intersection): boolean {
  if (!material || !face || !barycoord || (material.alphaMode === 'opaque' && !material.additive)) return true;
  const mixed = (values: Float32Array, width: number, part: number): number =>
    values[face.a * width + part] * barycoord.x +
    values[face.b * width + part] * barycoord.y +
    values[face.c * width + part] * barycoord.z;
  const sample = (texture: Texture): number[] => {
    const set = uvs[texture.uvSet];
    return texelAt(texture, set ? [mixed(set, 2, 0), mixed(set, 2, 1)] : [0, 0]);
  };
  const alpha = material.baseColor[3] * (colors[0] ? mixed(colors[0], 4, 3) : 1) * textureAlpha(material, sample);
  return alpha >= (material.alphaMode === 'mask' ? material.alphaCutoff : FAINTEST);
}

import { viewOf } from '../../../core/binary/bytes.js';
import { getOrCreate } from '../../../core/collections.js';
import { stemOf } from '../../../core/files/paths.js';
import { srgbToLinear } from '../../../core/math/color.js';
import { createMaterial, createNode, createPrimitive, createTexture } from '../../../scene/create.js';
import { mirrorZInPlace } from '../../../scene/geometry/handedness.js';
import { withNormals } from '../../../scene/geometry/normals.js';
import { reversedWinding } from '../../../scene/geometry/vertices.js';
import { withMadeAlpha } from '../../../scene/materials/made-alpha.js';
import { withoutStrays } from '../../../scene/repair/stray-triangles.js';
import type { Material, Primitive, SceneImage, SceneNode } from '../../../scene/types.js';
import { findTexture } from '../../../textures/finder.js';
import type { Job } from '../../format.js';
import { type RmeshSurface, TRANSPARENT, VERTEX_SIZE } from '../document.js';

const STARTS = { positions: 0, uvs: 12, lightmapUvs: 20, colors: 28 };
/** The game doubles the light on an opaque surface. */
const OPAQUE_GAIN = 2;

interface Look {
  color: string;
  lightmap: string;
  isTransparent: boolean;
}

function floatsOf(vertices: Uint8Array, start: number, width: number): Float32Array {
  const view = viewOf(vertices);
  const values = new Float32Array((vertices.length / VERTEX_SIZE) * width);
  return values.map((_, at) => view.getFloat32(Math.floor(at / width) * VERTEX_SIZE + start + (at % width) * 4, true));
}

/** None if they are all white. glTF has no colour brighter than that. */
function colorsOf(vertices: Uint8Array, gain: number): Float32Array[] {
  const levels = Float32Array.from({ length: 256 }, (_, level) => srgbToLinear(Math.min(1, (level / 255) * gain)));
  const colors = new Float32Array((vertices.length / VERTEX_SIZE) * 4).map((_, at) =>
    at % 4 === 3 ? 1 : levels[vertices[(at >> 2) * VERTEX_SIZE + STARTS.colors + (at % 4)]],
  );
  return colors.every((value) => value === 1) ? [] : [colors];
}

function primitiveOf(
  { vertices, triangles }: RmeshSurface,
  look: Look,
  material: Material,
  { report }: Job,
): Primitive {
  const indices = reversedWinding(withoutStrays(triangles, vertices.length / VERTEX_SIZE, material.name, report));
  return withNormals(
    createPrimitive(mirrorZInPlace(floatsOf(vertices, STARTS.positions, 3)), indices, {
      uvs: [STARTS.uvs, ...(look.lightmap ? [STARTS.lightmapUvs] : [])].map((start) => floatsOf(vertices, start, 2)),
      colors: colorsOf(vertices, look.lightmap || look.isTransparent ? 1 : OPAQUE_GAIN),
      material,
    }),
  );
}

export async function surfaceNodes(
  surfaces: RmeshSurface[],
  decode: (name: string) => string,
  job: Job,
): Promise<SceneNode[]> {
  const withAlpha = new Map<SceneImage, Promise<SceneImage>>();
  const imageOf = async ({ color, isTransparent }: Look): Promise<SceneImage> => {
    const image = await findTexture(job, color);
    return isTransparent ? getOrCreate(withAlpha, image, () => withMadeAlpha(image, 'brightness', job)) : image;
  };
  const materialOf = async (look: Look): Promise<Material> => {
    const { color, lightmap, isTransparent } = look;
    const material = createMaterial(stemOf(color) || 'surface', {
      specular: [0, 0, 0],
      alphaMode: isTransparent ? 'blend' : 'opaque',
      doubleSided: isTransparent,
      // Other viewers show a lightmap only as the occlusion of a lit material.
      unlit: !lightmap,
      textures: color ? { baseColor: createTexture(await imageOf(look)) } : {},
    });
    if (lightmap) {
      material.textures.occlusion = createTexture(await findTexture(job, lightmap), { uvSet: 1 });
      material.lightmapScale = isTransparent ? 1 : OPAQUE_GAIN;
    }
    return material;
  };
  const materials = new Map<string, Promise<Material>>();
  const nodes: SceneNode[] = [];
  for (const surface of surfaces) {
    const [lightmap, color] = surface.textures.map(({ file = '' }) => decode(file).trim());
    const look = { lightmap, color, isTransparent: surface.textures[1].kind === TRANSPARENT };
    const material = await getOrCreate(materials, JSON.stringify(look), () => materialOf(look));
    const { name } = material;
    nodes.push(createNode(name, { mesh: { name, primitives: [primitiveOf(surface, look, material, job)] } }));
  }
  return nodes;
}

// What a scene needs so that Blitz3D's reading of it is the right one.
import { getOrCreate } from '../../../core/collections.js';
import { plural, type Reporter } from '../../../core/diagnostics.js';
import { bindInOnePose, blendsJoints } from '../../../scene/animation/rig.js';
import { createMaterial } from '../../../scene/create.js';
import { withNormals } from '../../../scene/geometry/normals.js';
import { splitPrimitive } from '../../../scene/geometry/split.js';
import { removeMirrors } from '../../../scene/geometry/unmirror.js';
import { triangleCount, vertexCount } from '../../../scene/geometry/vertices.js';
import { isMissing } from '../../../scene/materials/images.js';
import { allNodes, allSkins } from '../../../scene/traverse.js';
import type { Material, Primitive, Scene } from '../../../scene/types.js';
import { X } from '../codes.js';

export const SURFACE_LIMITS = { maxVertices: 65_535, maxTriangles: 65_535 };

/** How many steps to add to a material's alpha, by which Blitz3D tells its brush from an equal one. */
export type BrushSteps = Map<Material, number>;

interface Surface {
  vertices: number;
  triangles: number;
  step: number;
}

/** A texture makes the colour white. Images go by name, as they are written. */
function brushKey({ textures: { baseColor: texture }, baseColor, alphaMode }: Material): string {
  const look = texture
    ? isMissing(texture.image)
      ? '1,1,1'
      : `/${texture.image.name.toLowerCase()}`
    : baseColor.slice(0, 3).join();
  return `${look} ${alphaMode === 'opaque' ? 1 : baseColor[3]}`;
}

/** LoadMesh joins all triangles of equal brushes, so pieces stay apart only if their brushes differ. */
function keepSurfacesSmall(scene: Scene): BrushSteps {
  const surfaces = new Map<string, Surface>();
  const variants = new Map<Material, Material[]>();
  const steps: BrushSteps = new Map();
  const plain = createMaterial('');
  const place = (piece: Primitive): Primitive => {
    const material = piece.material ?? plain;
    const surface = getOrCreate(surfaces, brushKey(material), () => ({ vertices: 0, triangles: 0, step: 0 }));
    surface.vertices += vertexCount(piece);
    surface.triangles += triangleCount(piece);
    if (surface.vertices > SURFACE_LIMITS.maxVertices || surface.triangles > SURFACE_LIMITS.maxTriangles) {
      Object.assign(surface, { vertices: vertexCount(piece), triangles: triangleCount(piece), step: surface.step + 1 });
    }
    const known = getOrCreate(variants, material, () => [material]);
    known[surface.step] ??= { ...material };
    steps.set(known[surface.step], surface.step);
    return { ...piece, material: known[surface.step] };
  };
  for (const node of allNodes(scene)) {
    const pieces = node.mesh?.primitives.flatMap((part) => splitPrimitive(withNormals(part), SURFACE_LIMITS)) ?? [];
    node.mesh &&= { ...node.mesh, primitives: pieces.map(place) };
  }
  return steps;
}

export function prepareForBlitz3d(scene: Scene, report: Reporter): BrushSteps {
  const { length: count } = allSkins(scene);
  report.add(X.BLITZ3D_SKIN, `The model has ${plural(count, 'skin')}, which will stay in the bind pose.`, { count });
  // Blitz3D loses the mirroring of a frame.
  removeMirrors(scene);
  // It draws a skinned mesh as it is stored.
  bindInOnePose(scene, allNodes(scene).filter(blendsJoints));
  return keepSurfacesSmall(scene);
}

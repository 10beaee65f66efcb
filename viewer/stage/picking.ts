// What lies under the pointer.
import type { Material, Primitive, SceneNode } from 'relicmesh';
import { Box3, type Mesh, type Object3D, type Ray, type Raycaster, SkinnedMesh, Vector3 } from 'three';
import { isShown, nearestWith } from './framing.js';
import { isSolidAt } from './opacity.js';
import { isSky } from './scenery.js';

/** A node, or only those of its triangles that have one material. */
export interface Picked {
  node: SceneNode;
  material?: Material;
}

export interface Hit extends Picked {
  point: Vector3;
}

/** What a mesh was made of. */
export interface Origin {
  node: SceneNode;
  primitive: Primitive;
}

/** An entity's box is picked as what is drawn is, unless the camera is inside it. */
function isBoxAhead(mesh: Mesh, { origin }: Ray): boolean {
  return Boolean(mesh.userData.entity) && !new Box3().setFromObject(mesh).containsPoint(origin);
}

/** What is drawn goes before helper geometry, which often surrounds it. */
export function pickSurface(origins: ReadonlyMap<Mesh, Origin>, caster: Raycaster): Hit | undefined {
  const meshes = [...origins.keys()].filter((mesh) => isShown(mesh) && !isSky(mesh));
  for (const mesh of meshes) {
    if (!(mesh instanceof SkinnedMesh)) continue;
    mesh.computeBoundingBox();
    mesh.computeBoundingSphere();
  }
  const originOf = (mesh: Mesh): Origin => origins.get(mesh) as Origin;
  const hits = caster.intersectObjects<Mesh>(meshes, false);
  const hit =
    hits.find((each) =>
      nearestWith(each.object, 'helper')
        ? isBoxAhead(each.object, caster.ray)
        : isSolidAt(originOf(each.object).primitive, each),
    ) ?? hits.at(0);
  if (!hit) return undefined;
  const { node, primitive } = originOf(hit.object);
  return { node, material: primitive.material, point: hit.point };
}

/** The node whose dot is nearest to the ray, and within the angle `slack` of it. */
export function pickDot(dots: ReadonlyMap<SceneNode, Object3D>, ray: Ray, slack: number): Hit | undefined {
  const hits = [...dots].map(([node, object]) => {
    const point = object.getWorldPosition(new Vector3());
    return { node, point, angle: point.clone().sub(ray.origin).angleTo(ray.direction) };
  });
  const [nearest] = hits.filter(({ angle }) => angle <= slack).sort((a, b) => a.angle - b.angle);
  return nearest && { node: nearest.node, point: nearest.point };
}

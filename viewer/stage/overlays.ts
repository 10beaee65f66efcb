// What is drawn over a model. An overlay is a child of its mesh and is skinned and morphed alike, so it follows every clip.

import { gather, sequence } from 'relicmesh/toolkit';
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  type Material,
  Mesh,
  MeshBasicMaterial,
  SkinnedMesh,
  Vector3,
} from 'three';

export const ACCENT = 0xffa62b;
// Halfway between dark and light, so that it shows on both.
const WIRE_COLOR = 0x5470ff;

/** One kind of overlay, on any set of meshes. */
class Overlay {
  #twins: Mesh[] = [];
  #ownGeometries: BufferGeometry[] = [];

  constructor(
    private readonly material: Material,
    /** By default an overlay shares its mesh's geometry. */
    private readonly createGeometry?: (mesh: Mesh) => BufferGeometry,
  ) {}

  /** On these meshes, and no longer on any other. */
  showOn(meshes: Mesh[]): void {
    for (const twin of this.#twins) twin.removeFromParent();
    for (const geometry of this.#ownGeometries) geometry.dispose();
    this.#twins = meshes.map((mesh) => this.#addTwin(mesh));
    this.#ownGeometries = this.createGeometry ? this.#twins.map(({ geometry }) => geometry) : [];
  }

  dispose(): void {
    this.showOn([]);
    this.material.dispose();
  }

  #addTwin(mesh: Mesh): Mesh {
    const geometry = this.createGeometry?.(mesh) ?? mesh.geometry;
    const twin = new (mesh instanceof SkinnedMesh ? SkinnedMesh : Mesh)(geometry, this.material);
    if (mesh instanceof SkinnedMesh && twin instanceof SkinnedMesh) twin.bind(mesh.skeleton, mesh.bindMatrix);
    twin.morphTargetInfluences = mesh.morphTargetInfluences;
    twin.frustumCulled = mesh.frustumCulled;
    twin.renderOrder = 1;
    mesh.add(twin);
    return twin;
  }
}

/** How much larger than stored a mesh is drawn. A skinned one is placed by its joints. */
function scaleOf(mesh: Mesh): number {
  if (!(mesh instanceof SkinnedMesh)) return mesh.matrixWorld.getMaxScaleOnAxis() || 1;
  const { bones, boneInverses } = mesh.skeleton;
  return bones[0].matrixWorld.clone().multiply(boneInverses[0]).getMaxScaleOnAxis() || 1;
}

/** Only meshes can be skinned, so each normal is a triangle with no width, to be drawn as a wireframe. */
function normalLines(mesh: Mesh, worldLength: number): BufferGeometry {
  const { position, normal, skinIndex, skinWeight } = mesh.geometry.attributes;
  const count = normal?.count ?? 0;
  const eachTwice = sequence(count * 2).map((i) => i >> 1);
  const doubled = (values: ArrayLike<number>, width: number): BufferAttribute =>
    new BufferAttribute(gather(Float32Array.from(values), width, eachTwice), width);
  const length = worldLength / scaleOf(mesh);

  const ends = doubled(position.array, 3);
  const tip = new Vector3();
  const direction = new Vector3();
  for (let vertex = 0; vertex < count; vertex++) {
    tip.fromBufferAttribute(position, vertex).addScaledVector(direction.fromBufferAttribute(normal, vertex), length);
    ends.setXYZ(vertex * 2 + 1, tip.x, tip.y, tip.z);
  }
  const indices = sequence(count * 3).map((i) => Math.floor(i / 3) * 2 + Math.sign(i % 3));
  const lines = new BufferGeometry().setAttribute('position', ends).setIndex(new BufferAttribute(indices, 1));
  const targets = mesh.geometry.morphAttributes.position;
  if (targets) lines.morphAttributes.position = targets.map(({ array }) => doubled(array, 3));
  lines.morphTargetsRelative = mesh.geometry.morphTargetsRelative;
  if (skinIndex) lines.setAttribute('skinIndex', doubled(skinIndex.array, 4));
  if (skinWeight) lines.setAttribute('skinWeight', doubled(skinWeight.array, 4));
  return lines;
}

const lineMaterial = (color: number, opacity: number): Material =>
  new MeshBasicMaterial({ color, opacity, wireframe: true, transparent: true, depthWrite: false, fog: false });

export function tintMaterial(color: number, opacity: number): Material {
  const aboveSurface = { polygonOffset: true, polygonOffsetFactor: -2, polygonOffsetUnits: -2 };
  return new MeshBasicMaterial({
    color,
    opacity,
    transparent: true,
    depthWrite: false,
    fog: false,
    side: DoubleSide,
    ...aboveSurface,
  });
}

export function createOverlays(modelRadius: number): Record<'wireframe' | 'normals' | 'selection', Overlay> {
  return {
    wireframe: new Overlay(lineMaterial(WIRE_COLOR, 0.9)),
    normals: new Overlay(lineMaterial(0x19c2ff, 0.9), (mesh) => normalLines(mesh, modelRadius / 18)),
    selection: new Overlay(tintMaterial(ACCENT, 0.4)),
  };
}

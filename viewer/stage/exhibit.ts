// One model on the stage, with all that can be switched on it.

import type { Material, Scene, SceneNode } from 'relicmesh';
import { helperNodes, nodesUnder } from 'relicmesh/scene';
import type { ThreeModel } from 'relicmesh/three';
import { groupBy } from 'relicmesh/toolkit';
import {
  Bone,
  Box3,
  GridHelper,
  Group,
  type Mesh,
  MeshBasicMaterial,
  type Object3D,
  type Raycaster,
  SkinnedMesh,
  type Texture,
  Vector3,
} from 'three';
import { isShown, meshesUnder, radiusOf, samplePoints } from './framing.js';
import { switchOffOwnLights } from './lamps.js';
import { Markers } from './markers.js';
import { ACCENT, createOverlays, tintMaterial } from './overlays.js';
import { Player } from './player.js';
import { movesOnlyScenery, subjectOf } from './scenery.js';

export type Feature = 'wireframe' | 'normals' | 'skeleton' | 'lightmaps' | 'helpers' | 'grid';

/** A node, or only those of its triangles that have one material. */
export interface Picked {
  node: SceneNode;
  material?: Material;
}

const GRID_CELLS = 16;

/** Just below the model, so that it does not fight with a floor. */
function createGrid(bounds: Box3): GridHelper {
  const grid = new GridHelper(radiusOf(bounds) * 3, GRID_CELLS, 0x808894, 0x808894);
  Object.assign(grid.material, { transparent: true, opacity: 0.25, depthWrite: false });
  bounds.getCenter(grid.position).setY(bounds.isEmpty() ? 0 : bounds.min.y - radiusOf(bounds) / 200);
  grid.renderOrder = -1;
  return grid;
}

export class Exhibit {
  readonly root = new Group();
  readonly player: Player;
  readonly #radius: number;
  /** The model's own meshes, with what they were made of. */
  readonly #nodes = new Map<Mesh, Picked>();
  readonly #lightmaps = new Map<MeshBasicMaterial, Texture>();
  readonly #helperMaterial = tintMaterial(0xe056c8, 0.16);
  readonly #helpers: Set<SceneNode>;
  readonly #joints: Object3D[];
  readonly #overlays: ReturnType<typeof createOverlays>;
  readonly #skeleton: Markers;
  readonly #grid: GridHelper;
  #selection?: Picked & { marker: Markers };
  /** The nodes that the user has shown or hidden one by one. */
  readonly #switched = new Set<SceneNode>();

  constructor(
    private readonly source: Scene,
    private readonly model: ThreeModel,
    private readonly onChange: () => void,
  ) {
    switchOffOwnLights(model.scene);
    this.#helpers = helperNodes(source);
    this.#sortMeshes();
    this.#joints = this.#findJoints();
    const ambient = model.animations.filter((_, i) => movesOnlyScenery(source, source.clips[i]));
    this.player = new Player(model.scene, model.animations, onChange, ambient);
    const bounds = new Box3().setFromPoints(this.#pointsUnder(subjectOf(source)));
    this.#radius = radiusOf(bounds);
    this.#overlays = createOverlays(this.#radius);
    this.#skeleton = new Markers(this.#joints, 0x2fe08a, 6);
    this.#grid = createGrid(bounds);
    this.root.add(model.scene, this.#skeleton, this.#grid);
  }

  get selection(): Picked | undefined {
    return this.#selection;
  }

  /** Shows and hides what the user did in another reading of the same model, by the nodes' names. */
  takeOver(other: Exhibit): void {
    const [before, now] = [other, this].map(({ source }) => groupBy(nodesUnder(source.roots), ({ name }) => name));
    for (const old of other.#switched) {
      const node = now.get(old.name)?.[before.get(old.name)?.indexOf(old) ?? 0];
      if (node) this.setVisible(node, other.isVisible(old));
    }
  }

  /** Whether the model has anything for a feature to show. */
  has(feature: Feature): boolean {
    if (feature === 'skeleton') return this.#joints.length > 0;
    if (feature === 'lightmaps') return this.#lightmaps.size > 0;
    return feature === 'helpers' ? this.#helpers.size > 0 : true;
  }

  show(feature: Feature, isOn: boolean): void {
    if (feature === 'skeleton') this.#skeleton.visible = isOn || this.#nodes.size === 0;
    else if (feature === 'grid') this.#grid.visible = isOn;
    else if (feature === 'helpers')
      for (const node of this.#helpers) this.#objectOf(node).visible = isOn || !node.helper;
    else if (feature === 'lightmaps') {
      for (const [material, lightMap] of this.#lightmaps) {
        material.lightMap = isOn ? lightMap : null;
        material.needsUpdate = true;
      }
    } else this.#overlays[feature].showOn(isOn ? [...this.#nodes.keys()] : []);
    this.onChange();
  }

  isVisible(node: SceneNode): boolean {
    return this.#objectOf(node).visible;
  }

  setVisible(node: SceneNode, isVisible: boolean): void {
    this.#objectOf(node).visible = isVisible;
    this.#switched.add(node);
    this.onChange();
  }

  /** A node with no mesh below it is shown by a dot. */
  select(picked: Picked | undefined): void {
    const isPicked = (mesh: Mesh): boolean => !picked?.material || this.#nodes.get(mesh)?.material === picked.material;
    const meshes = picked ? this.#meshesUnder([picked.node]).filter(isPicked) : [];
    this.#overlays.selection.showOn(meshes);
    this.#selection?.marker.discard();
    this.#selection = picked && {
      ...picked,
      marker: new Markers(meshes.length > 0 ? [] : [this.#objectOf(picked.node)], ACCENT, 12),
    };
    if (this.#selection) this.root.add(this.#selection.marker);
    this.onChange();
  }

  /** Points of all that there is, scenery included. */
  extent(): Vector3[] {
    return this.#pointsUnder(this.source.roots);
  }

  /** Points to frame: of the selection, or else of the whole model, as posed now. */
  outline(): Vector3[] {
    const points = this.#pointsUnder(this.#selection ? [this.#selection.node] : subjectOf(this.source));
    const [first = new Vector3()] = points;
    if (points.some((point) => !point.equals(first))) return points;
    // A lone point is shown with some of what surrounds it.
    return [-1, 1].map((side) => first.clone().addScalar((side * this.#radius) / 6));
  }

  /** What is drawn goes before helper geometry, which often surrounds it. */
  pick(ray: Raycaster): Picked | undefined {
    const meshes = [...this.#nodes.keys()].filter(isShown);
    for (const mesh of meshes) {
      if (!(mesh instanceof SkinnedMesh)) continue;
      mesh.computeBoundingBox();
      mesh.computeBoundingSphere();
    }
    const hits = ray.intersectObjects(meshes, false).flatMap(({ object }) => this.#nodes.get(object as Mesh) ?? []);
    return hits.find(({ node }) => !this.#helpers.has(node)) ?? hits[0];
  }

  advance(seconds: number): void {
    this.player.advance(seconds);
    this.root.updateMatrixWorld();
    if (this.#skeleton.visible) this.#skeleton.follow();
    this.#selection?.marker.follow();
  }

  dispose(): void {
    this.root.removeFromParent();
    this.#skeleton.discard();
    this.#selection?.marker.discard();
    for (const part of [...Object.values(this.#overlays), this.#grid, this.#helperMaterial, this.model]) part.dispose();
  }

  #objectOf(node: SceneNode): Object3D {
    return this.model.objects.get(node) as Object3D;
  }

  /** Without a skin, a rig is a tree of plain nodes. */
  #findJoints(): Object3D[] {
    const bones = [...this.model.objects.values()].filter((object) => object instanceof Bone);
    if (bones.length > 0) return bones;
    const frames = nodesUnder(this.source.roots.filter(({ children }) => children.length > 0));
    return frames.filter((node) => !this.#helpers.has(node)).map((node) => this.#objectOf(node));
  }

  #sortMeshes(): void {
    const counts = new Map<SceneNode, number>();
    const owners = new Map<Object3D | null, SceneNode>([...this.model.objects].map(([node, object]) => [object, node]));
    for (const mesh of meshesUnder(this.model.scene)) {
      const node = (owners.get(mesh) ?? owners.get(mesh.parent)) as SceneNode;
      const index = counts.get(node) ?? 0;
      counts.set(node, index + 1);
      this.#nodes.set(mesh, { node, material: node.mesh?.primitives[index].material });
      // Its own material is made to be invisible.
      if (this.#helpers.has(node)) mesh.material = this.#helperMaterial;
      const { material } = mesh;
      if (material instanceof MeshBasicMaterial && material.lightMap) this.#lightmaps.set(material, material.lightMap);
    }
  }

  #meshesUnder(roots: SceneNode[]): Mesh[] {
    const nodes = new Set(nodesUnder(roots));
    return [...this.#nodes].filter(([, { node }]) => nodes.has(node)).map(([mesh]) => mesh);
  }

  /** Where there is no mesh, the places of the nodes themselves. */
  #pointsUnder(roots: SceneNode[]): Vector3[] {
    const points = samplePoints(this.#meshesUnder(roots));
    return points.length > 0
      ? points
      : nodesUnder(roots).map((node) => this.#objectOf(node).getWorldPosition(new Vector3()));
  }
}

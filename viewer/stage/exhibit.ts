// One model on the stage, with all that can be switched on it.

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
import { nodesUnder } from '../../src/core/collections.js';
import { helperNodes } from '../../src/scene/helper-geometry.js';
import type { Scene, SceneNode } from '../../src/scene/types.js';
import type { ThreeModel } from '../../src/three/index.js';
import { isShown, meshesUnder, radiusOf, samplePoints } from './framing.js';
import { switchOffOwnLights } from './lamps.js';
import { Markers } from './markers.js';
import { ACCENT, createOverlays, tintMaterial } from './overlays.js';
import { Player } from './player.js';

export type Feature = 'wireframe' | 'normals' | 'skeleton' | 'lightmaps' | 'helpers' | 'grid';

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
  /** The model's own meshes, with their nodes. */
  readonly #nodes = new Map<Mesh, SceneNode>();
  readonly #lightmaps = new Map<MeshBasicMaterial, Texture>();
  readonly #helperMaterial = tintMaterial(0xe056c8, 0.16);
  readonly #helpers: Set<SceneNode>;
  readonly #joints: Object3D[];
  readonly #overlays: ReturnType<typeof createOverlays>;
  readonly #skeleton: Markers;
  readonly #grid: GridHelper;
  #selection?: { node: SceneNode; marker: Markers };

  constructor(
    private readonly source: Scene,
    private readonly model: ThreeModel,
    private readonly onChange: () => void,
  ) {
    switchOffOwnLights(model.scene);
    this.#helpers = helperNodes(source);
    this.#sortMeshes();
    this.#joints = [...model.objects.values()].filter((object) => object instanceof Bone);
    this.player = new Player(model.scene, model.animations, onChange);
    const bounds = new Box3().setFromPoints(this.#pointsUnder(source.roots));
    this.#radius = radiusOf(bounds);
    this.#overlays = createOverlays(this.#radius);
    this.#skeleton = new Markers(this.#joints, 0x2fe08a, 6);
    this.#grid = createGrid(bounds);
    this.root.add(model.scene, this.#skeleton, this.#grid);
  }

  /** Whether the model has anything for a feature to show. */
  has(feature: Feature): boolean {
    if (feature === 'skeleton') return this.#joints.length > 0;
    if (feature === 'lightmaps') return this.#lightmaps.size > 0;
    return feature === 'helpers' ? this.#helpers.size > 0 : true;
  }

  show(feature: Feature, isOn: boolean): void {
    if (feature === 'skeleton') this.#skeleton.visible = isOn;
    else if (feature === 'grid') this.#grid.visible = isOn;
    else if (feature === 'helpers') for (const node of this.#helpers) this.setVisible(node, isOn || !node.helper);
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
    this.onChange();
  }

  /** A node with no mesh below it is shown by a dot. */
  select(node: SceneNode | undefined): void {
    const meshes = node ? this.#meshesUnder([node]) : [];
    this.#overlays.selection.showOn(meshes);
    this.#selection?.marker.discard();
    this.#selection = node && {
      node,
      marker: new Markers(meshes.length > 0 ? [] : [this.#objectOf(node)], ACCENT, 12),
    };
    if (this.#selection) this.root.add(this.#selection.marker);
    this.onChange();
  }

  /** Points to frame: of the selection, or else of the whole model, as posed now. */
  outline(): Vector3[] {
    const points = this.#pointsUnder(this.#selection ? [this.#selection.node] : this.source.roots);
    const [first = new Vector3()] = points;
    if (points.some((point) => !point.equals(first))) return points;
    // A lone point is shown with some of what surrounds it.
    return [-1, 1].map((side) => first.clone().addScalar((side * this.#radius) / 6));
  }

  /** What is drawn goes before helper geometry, which often surrounds it. */
  pick(ray: Raycaster): SceneNode | undefined {
    const meshes = [...this.#nodes.keys()].filter(isShown);
    for (const mesh of meshes) {
      if (!(mesh instanceof SkinnedMesh)) continue;
      mesh.computeBoundingBox();
      mesh.computeBoundingSphere();
    }
    const hits = ray.intersectObjects(meshes, false).flatMap(({ object }) => this.#nodes.get(object as Mesh) ?? []);
    return hits.find((node) => !this.#helpers.has(node)) ?? hits[0];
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

  #sortMeshes(): void {
    const owners = new Map<Object3D | null, SceneNode>([...this.model.objects].map(([node, object]) => [object, node]));
    for (const mesh of meshesUnder(this.model.scene)) {
      const node = (owners.get(mesh) ?? owners.get(mesh.parent)) as SceneNode;
      this.#nodes.set(mesh, node);
      // Its own material is made to be invisible.
      if (this.#helpers.has(node)) mesh.material = this.#helperMaterial;
      const { material } = mesh;
      if (material instanceof MeshBasicMaterial && material.lightMap) this.#lightmaps.set(material, material.lightMap);
    }
  }

  #meshesUnder(roots: SceneNode[]): Mesh[] {
    const nodes = new Set(nodesUnder(roots));
    return [...this.#nodes].filter(([, node]) => nodes.has(node)).map(([mesh]) => mesh);
  }

  /** Where no mesh is shown, the places of the nodes themselves. */
  #pointsUnder(roots: SceneNode[]): Vector3[] {
    const points = samplePoints(this.#meshesUnder(roots));
    return points.length > 0
      ? points
      : nodesUnder(roots).map((node) => this.#objectOf(node).getWorldPosition(new Vector3()));
  }
}

// One model on the stage, with all that can be switched on it.

import type { Json, Scene, SceneNode } from 'relicmesh';
import { allNodes, helperNodes, nodesUnder } from 'relicmesh/scene';
import type { ThreeModel } from 'relicmesh/three';
import {
  Bone,
  Box3,
  GridHelper,
  Group,
  type Mesh,
  MeshBasicMaterial,
  type Object3D,
  type Raycaster,
  type Texture,
  Vector3,
} from 'three';
import { Atmosphere } from './atmosphere.js';
import { nodeFinder, pickedIn } from './counterparts.js';
import { firstDirection, meshesUnder, radiusOf, samplePoints } from './framing.js';
import { Markers } from './markers.js';
import { ACCENT, createOverlays, tintMaterial } from './overlays.js';
import { type Hit, type Origin, type Picked, pickDot, pickSurface } from './picking.js';
import { Player } from './player.js';
import { isScenery, isSky, sceneryClips, sceneryInTheWay, subjectOf } from './scenery.js';
import { Visibility } from './visibility.js';

export type Feature =
  'wireframe' | 'normals' | 'skeleton' | 'lightmaps' | 'helpers' | 'grid' | 'scenery' | 'fog' | 'lights';

/** As `sceneToThree` leaves it in an object's `userData`. */
export interface PlacedEntity {
  kind: string;
  values: Record<string, Json | undefined>;
}

const IN_THE_WAY = 'in the way';
const HELPER_COLOR = 0xe056c8;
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
  readonly atmosphere: Atmosphere;
  /** Of the model without its scenery, as it is first posed. */
  readonly bounds: Box3;
  /** Scenery has been hidden or shown again for the camera's sake. */
  onSceneryChange?: () => void;
  /** The model's own meshes. */
  readonly #origins = new Map<Mesh, Origin>();
  readonly #lightmaps = new Map<MeshBasicMaterial, Texture>();
  readonly #helperMaterial = tintMaterial(HELPER_COLOR, 0.16);
  readonly #helpers: Set<SceneNode>;
  /** The nodes that a feature shows and hides. */
  readonly #nodesOf: Record<'helpers' | 'scenery', SceneNode[]>;
  /** The entities that have nothing to draw, such as lights and spawn points. They are shown with the helpers. */
  readonly #bareEntities: Map<SceneNode, Object3D>;
  readonly #dots: Markers;
  readonly #joints: Object3D[];
  readonly #overlays: ReturnType<typeof createOverlays>;
  readonly #skeleton: Markers;
  readonly #grid: GridHelper;
  readonly #visibility: Visibility;
  #selection?: Picked & { marker: Markers };

  constructor(
    private readonly source: Scene,
    readonly model: ThreeModel,
    private readonly onChange: () => void,
  ) {
    const nodes = allNodes(source);
    const isBackdrop = ({ userData }: Object3D): boolean => userData.sky || userData.scenery;
    const isBare = (node: SceneNode): boolean => !nodesUnder([node]).some(({ mesh }) => mesh);
    this.#helpers = helperNodes(source);
    this.#nodesOf = {
      helpers: nodes.filter(({ helper }) => helper),
      scenery: nodes.filter((node) => isBackdrop(this.#objectOf(node))),
    };
    this.#bareEntities = new Map([...model.objects].filter(([node]) => this.entityOf(node) && isBare(node)));
    this.#visibility = new Visibility(model.objects);
    this.#visibility.hide('helpers', this.#nodesOf.helpers);
    this.#sortMeshes();
    this.#joints = this.#findJoints();
    this.player = new Player(model, onChange, sceneryClips(source, model));
    this.bounds = new Box3().setFromPoints(this.#pointsOf(subjectOf(this.#meshes), source.roots));
    this.atmosphere = new Atmosphere(model, this.bounds);
    this.#overlays = createOverlays(radiusOf(this.bounds));
    this.#skeleton = new Markers(this.#joints, 0x2fe08a, 6);
    this.#dots = new Markers([...this.#bareEntities.values()], HELPER_COLOR, 9);
    this.#grid = createGrid(this.bounds);
    this.root.add(model.scene, this.#skeleton, this.#dots, this.#grid);
  }

  get selection(): Picked | undefined {
    return this.#selection;
  }

  get #meshes(): Mesh[] {
    return [...this.#origins.keys()];
  }

  /** Shows, hides and selects what the user did in another reading of the same model. */
  takeOver(other: Exhibit): void {
    const find = nodeFinder(other.source, this.source);
    this.#visibility.hide(
      IN_THE_WAY,
      other.#visibility.hiddenFor(IN_THE_WAY).flatMap((node) => find(node) ?? []),
    );
    for (const [old, isVisible] of other.#visibility.choices) {
      const node = find(old);
      if (node) this.setVisible(node, isVisible);
    }
    const selected = other.selection && find(other.selection.node);
    if (other.selection && selected) this.select(pickedIn(selected, other.selection));
  }

  entityOf(node: SceneNode): PlacedEntity | undefined {
    return this.#objectOf(node).userData.entity;
  }

  /** Whether the model has anything for a feature to show. */
  has(feature: Feature): boolean {
    if (feature === 'skeleton') return this.#joints.length > 0;
    if (feature === 'lightmaps') return this.#lightmaps.size > 0;
    if (feature === 'scenery') return this.#nodesOf.scenery.length > 0;
    if (feature === 'fog' || feature === 'lights') return this.atmosphere.has(feature);
    return feature === 'helpers' ? this.#helpers.size + this.#bareEntities.size > 0 : true;
  }

  show(feature: Feature, isOn: boolean): void {
    if (feature === 'skeleton') this.#skeleton.visible = isOn || this.#origins.size === 0;
    else if (feature === 'grid') this.#grid.visible = isOn;
    else if (feature === 'fog' || feature === 'lights') this.atmosphere.isOn[feature] = isOn;
    else if (feature === 'helpers' || feature === 'scenery') {
      this.#visibility.hide(feature, isOn ? [] : this.#nodesOf[feature]);
      if (feature === 'helpers') this.#dots.visible = isOn;
      else this.restoreScenery();
    } else if (feature === 'lightmaps') {
      for (const [material, lightMap] of this.#lightmaps) {
        material.lightMap = isOn ? lightMap : null;
        material.needsUpdate = true;
      }
    } else this.#overlays[feature].showOn(isOn ? this.#meshes.filter((mesh) => !isSky(mesh)) : []);
    this.onChange();
  }

  isVisible(node: SceneNode): boolean {
    return this.#objectOf(node).visible;
  }

  setVisible(node: SceneNode, isVisible: boolean): void {
    this.#visibility.choose(node, isVisible);
    this.onChange();
  }

  /** Hides the scenery that lies between the camera and what it has framed, unless that is scenery too. */
  clearSight(eye: Vector3, framed: Vector3[]): void {
    this.restoreScenery();
    if (this.#selection && isScenery(this.#objectOf(this.#selection.node))) return;
    const nodes = sceneryInTheWay(this.#meshes, eye, framed).map((mesh) => (this.#origins.get(mesh) as Origin).node);
    this.#visibility.hide(IN_THE_WAY, nodes);
    this.onSceneryChange?.();
  }

  restoreScenery(): void {
    this.#visibility.hide(IN_THE_WAY, []);
    this.onSceneryChange?.();
  }

  /** A node with no mesh below it is shown by a dot. */
  select(picked: Picked | undefined): void {
    const isPicked = (mesh: Mesh): boolean =>
      !isSky(mesh) && (!picked?.material || this.#origins.get(mesh)?.primitive.material === picked.material);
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
    return this.#pointsOf(this.#meshes, this.source.roots);
  }

  /** From the model towards where the camera first stands. */
  firstDirection(): Vector3 {
    return firstDirection(subjectOf(this.#meshes), this.model.front);
  }

  /** Points to frame: of the selection, or else of the whole model, as posed now. */
  outline(): Vector3[] {
    const roots = this.#selection ? [this.#selection.node] : this.source.roots;
    const points = this.#pointsOf(subjectOf(this.#meshesUnder(roots)), roots);
    const [first = new Vector3()] = points;
    if (points.some((point) => !point.equals(first))) return points;
    // A lone point is shown with some of what surrounds it.
    return [-1, 1].map((side) => first.clone().addScalar((side * radiusOf(this.bounds)) / 6));
  }

  /** `slack` is the angle by which a click may miss a dot. */
  pick(caster: Raycaster, slack: number): Hit | undefined {
    const dot = this.#dots.visible ? pickDot(this.#bareEntities, caster.ray, slack) : undefined;
    return dot ?? pickSurface(this.#origins, caster);
  }

  advance(seconds: number, eye: Vector3): void {
    this.player.advance(seconds);
    this.root.updateMatrixWorld();
    this.atmosphere.follow(eye);
    for (const markers of [this.#skeleton, this.#dots, this.#selection?.marker]) if (markers?.visible) markers.follow();
  }

  dispose(): void {
    this.root.removeFromParent();
    for (const markers of [this.#skeleton, this.#dots, this.#selection?.marker]) markers?.discard();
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
      if (node.mesh) this.#origins.set(mesh, { node, primitive: node.mesh.primitives[index] });
      // Its own material is made to be invisible.
      if (this.#helpers.has(node)) mesh.material = this.#helperMaterial;
      const { material } = mesh;
      if (material instanceof MeshBasicMaterial && material.lightMap) this.#lightmaps.set(material, material.lightMap);
    }
  }

  #meshesUnder(roots: SceneNode[]): Mesh[] {
    const nodes = new Set(nodesUnder(roots));
    return [...this.#origins].filter(([, { node }]) => nodes.has(node)).map(([mesh]) => mesh);
  }

  /** Where there is no mesh, the places of the nodes themselves. */
  #pointsOf(meshes: Mesh[], roots: SceneNode[]): Vector3[] {
    const points = samplePoints(meshes);
    return points.length > 0
      ? points
      : nodesUnder(roots).map((node) => this.#objectOf(node).getWorldPosition(new Vector3()));
  }
}

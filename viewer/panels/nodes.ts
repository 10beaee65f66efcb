import type { Material, Scene, SceneNode } from 'relicmesh';
import { allNodes, allSkins, triangleCount } from 'relicmesh/scene';
import { parentsOf, plural, sumOf } from 'relicmesh/toolkit';
import type { Exhibit } from '../stage/exhibit.js';
import type { Picked } from '../stage/picking.js';
import { button, type Child, facts, fill, h, icon, note } from '../ui/dom.js';
import type { IconName } from '../ui/icons.js';
import { countText, jsonText, numbersText } from '../ui/text.js';
import { Tree } from '../ui/tree.js';
import { describeEntity } from './entity.js';
import { textureButtons } from './materials.js';

// A larger tree starts with only its top open.
const MOST_NODES_UNFOLDED = 100;

const nameOf = (node: SceneNode): string => node.name || '(no name)';
const trianglesOf = (node: SceneNode): number => sumOf(node.mesh?.primitives ?? [], triangleCount);

interface Actions {
  frame(): void;
  showMaterial(material: Material): void;
}

/** `entity` tells the values of the entity that the node is or belongs to, which say more than its extras. */
function describeNode({ node, material: clicked }: Picked, entity: Child, { showMaterial }: Actions): Child[] {
  const linkTo = (material: Material): HTMLElement =>
    button(material.name || '(no name)', () => showMaterial(material), { kind: 'link' });
  const materials = [...new Set(node.mesh?.primitives.flatMap(({ material }) => material ?? []))];
  const rows = facts([
    ['Position', numbersText(node.translation)],
    ['Rotation', numbersText(node.rotation)],
    ['Scale', numbersText(node.scale)],
    ['Triangles', node.mesh && countText(trianglesOf(node))],
    ['Materials', materials.length > 0 && h('span', 'links', materials.map(linkTo))],
    ['Skin', node.skin && plural(node.skin.joints.length, 'joint')],
    ['Light', node.light?.type],
    ['Camera', node.camera?.type],
    [
      'Extras',
      !entity &&
        Object.values(node.extras ?? {})
          .map(jsonText)
          .join('\n'),
    ],
  ]);
  const surface = clicked ? [facts([['Clicked on', linkTo(clicked)]]), ...textureButtons(clicked)] : [];
  return [h('h4', {}, nameOf(node)), entity, ...surface, rows];
}

/** The node tree, and the facts of the selected node. */
export class NodesPanel {
  readonly element: HTMLElement;
  readonly #details = h('div', 'details');
  readonly #tree: Tree<SceneNode>;
  readonly #parents: Map<SceneNode, SceneNode>;
  readonly #joints: Set<SceneNode>;

  constructor(
    scene: Scene,
    private readonly exhibit: Exhibit,
    private readonly actions: Actions,
  ) {
    this.#parents = parentsOf(scene);
    this.#joints = new Set(allSkins(scene).flatMap((skin) => skin.joints));
    this.#tree = new Tree<SceneNode>({
      label: 'Nodes',
      className: 'nodes',
      rowHeight: 28,
      childrenOf: ({ children }) => (children.length > 0 ? children : undefined),
      render: (node) => this.#render(node),
      onSelect: (node) => this.select({ node }),
      onToggle: (node) => this.#toggle(node),
    });
    this.#tree.element.ondblclick = ({ target }): void => {
      if (target instanceof Element && target.role === 'treeitem') actions.frame();
    };
    const nodes = allNodes(scene);
    for (const node of nodes.length > MOST_NODES_UNFOLDED ? scene.roots : nodes) this.#tree.expanded.add(node);
    this.#tree.setRoots(scene.roots);
    this.element = h('div', 'split', this.#tree.element, this.#details);
    exhibit.onSceneryChange = (): void => this.refresh();
    this.select(exhibit.selection);
  }

  select(picked: Picked | undefined): void {
    const node = picked?.node;
    for (let above = node && this.#parents.get(node); above; above = this.#parents.get(above))
      this.#tree.expanded.add(above);
    this.#tree.refresh();
    fill(
      this.#details,
      picked
        ? describeNode(picked, this.#describeEntityAt(picked.node), this.actions)
        : note('Select a node here, or click on the model.'),
    );
    this.#tree.selected = node;
    this.exhibit.select(picked);
  }

  /** After nodes were shown or hidden from elsewhere. */
  refresh(): void {
    this.#tree.redraw();
  }

  #describeEntityAt(node: SceneNode): Child {
    let owner: SceneNode | undefined = node;
    while (owner && !this.exhibit.entityOf(owner)) owner = this.#parents.get(owner);
    const entity = owner && this.exhibit.entityOf(owner);
    if (!owner || !entity) return undefined;
    const link = button(nameOf(owner), () => this.select({ node: owner }), { kind: 'link' });
    return describeEntity(entity, owner === node ? undefined : link);
  }

  #toggle(node: SceneNode): void {
    this.exhibit.setVisible(node, !this.exhibit.isVisible(node));
    this.#tree.redraw(node);
    this.#tree.element.focus();
  }

  #signOf(node: SceneNode): IconName {
    if (node.helper) return 'helpers';
    if (node.mesh) return 'cube';
    if (node.light) return 'lightmaps';
    if (node.camera) return 'camera';
    return this.#joints.has(node) ? 'skeleton' : 'node';
  }

  #render(node: SceneNode): Child[] {
    const isVisible = this.exhibit.isVisible(node);
    const state = isVisible ? 'shown' : 'hidden';
    const eye = button(isVisible ? 'Hide' : 'Show', () => this.#toggle(node), {
      icon: state,
      kind: `icon ${state}`,
      key: 'Space',
    });
    eye.tabIndex = -1;
    return [icon(this.#signOf(node)), h('span', `name ${state}`, nameOf(node)), eye];
  }
}

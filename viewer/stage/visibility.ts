import type { SceneNode } from 'relicmesh';
import type { Object3D } from 'three';

/** Which nodes are drawn. The user's choice for one node wins over the toolbar's for its kind. */
export class Visibility {
  /** What the user has chosen for single nodes, where that differs from what they would have. */
  readonly choices = new Map<SceneNode, boolean>();
  readonly #hidden = new Map<string, ReadonlySet<SceneNode>>();

  constructor(private readonly objects: ReadonlyMap<SceneNode, Object3D>) {}

  choose(node: SceneNode, isVisible: boolean): void {
    if (isVisible === this.#isVisibleByDefault(node)) this.choices.delete(node);
    else this.choices.set(node, isVisible);
    this.#apply(node);
  }

  /** Hides these nodes, in place of those that were hidden for the same reason. What the user hid stays hidden. */
  hide(reason: string, nodes: SceneNode[]): void {
    const before = this.hiddenFor(reason);
    this.#hidden.set(reason, new Set(nodes));
    for (const node of [...before, ...nodes]) {
      if (this.choices.get(node)) this.choices.delete(node);
      this.#apply(node);
    }
  }

  hiddenFor(reason: string): SceneNode[] {
    return [...(this.#hidden.get(reason) ?? [])];
  }

  #isVisibleByDefault(node: SceneNode): boolean {
    return ![...this.#hidden.values()].some((nodes) => nodes.has(node));
  }

  #apply(node: SceneNode): void {
    (this.objects.get(node) as Object3D).visible = this.choices.get(node) ?? this.#isVisibleByDefault(node);
  }
}

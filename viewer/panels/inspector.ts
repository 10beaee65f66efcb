import type { SceneNode } from '../../src/scene/types.js';
import type { Exhibit } from '../stage/exhibit.js';
import { h } from '../ui/dom.js';
import { Tabs } from '../ui/tabs.js';
import type { WorkerClient } from '../worker/client.js';
import type { OpenedModel } from '../worker/service.js';
import { diagnosticsPanel } from './diagnostics.js';
import { documentPanel } from './document.js';
import { MaterialsPanel } from './materials.js';
import { NodesPanel } from './nodes.js';
import { overviewPanel } from './overview.js';

interface Actions {
  frame(): void;
  addFiles(): void;
  playClip(index: number): void;
}

const NODES = 'Nodes';

/** The panels beside the stage. */
export class Inspector {
  readonly #tabs = new Tabs();
  readonly element = h('aside', { className: 'inspector', ariaLabel: 'Inspector' }, this.#tabs.parts);
  #nodes?: NodesPanel;

  constructor(
    private readonly worker: WorkerClient,
    private readonly actions: Actions,
  ) {}

  show(model: OpenedModel, exhibit: Exhibit, path: string): void {
    const { scene, diagnostics } = model;
    const nodes = new NodesPanel(scene, exhibit, this.actions.frame);
    this.#nodes = nodes;
    this.#tabs.setTabs([
      { title: 'Info', render: () => overviewPanel(model, path, this.actions.playClip) },
      { title: NODES, render: () => nodes.element },
      { title: 'Materials', render: () => new MaterialsPanel(scene).element },
      { title: 'Document', render: () => documentPanel(this.worker) },
      {
        title: 'Issues',
        badge: diagnostics.filter(({ severity }) => severity !== 'info').length,
        render: () => diagnosticsPanel(scene, diagnostics, this.actions.addFiles),
      },
    ]);
  }

  clear(): void {
    this.#nodes = undefined;
    this.#tabs.setTabs([]);
  }

  select(node: SceneNode | undefined): void {
    if (node) this.#tabs.show(NODES);
    this.#nodes?.select(node);
  }

  refreshVisibility(): void {
    this.#nodes?.refresh();
  }
}

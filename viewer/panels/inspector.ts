import type { Exhibit } from '../stage/exhibit.js';
import type { Picked } from '../stage/picking.js';
import { h } from '../ui/dom.js';
import { type Tab, Tabs } from '../ui/tabs.js';
import type { WorkerClient } from '../worker/client.js';
import type { OpenedModel } from '../worker/service.js';
import { diagnosticsPanel } from './diagnostics.js';
import { documentPanel } from './document.js';
import { MaterialsPanel } from './materials.js';
import { NodesPanel } from './nodes.js';
import { overviewPanel } from './overview.js';
import { type RecipeState, recipePanel } from './recipe.js';
import type { RecipeActions } from './recipe-controls.js';

interface Actions extends RecipeActions {
  frame(): void;
  addFiles(): void;
}

interface Showing extends RecipeState {
  path: string;
  /** It is the model that was shown before, read again. */
  isSame: boolean;
}

const NODES = 'Nodes';
const MATERIALS = 'Materials';

/** The panels beside the stage. */
export class Inspector {
  readonly #tabs = new Tabs();
  readonly element = h('aside', { className: 'inspector', ariaLabel: 'Inspector' }, this.#tabs.parts);
  readonly #document: Tab = { title: 'Document', render: () => documentPanel(this.worker) };
  #nodes?: NodesPanel;
  #materials?: MaterialsPanel;

  constructor(
    private readonly worker: WorkerClient,
    private readonly actions: Actions,
  ) {}

  show(model: OpenedModel, exhibit: Exhibit, showing: Showing): void {
    const { scene, diagnostics, lacks } = model;
    const { actions } = this;
    const materials = new MaterialsPanel(scene, actions.chooseImage, showing.isSame ? this.#materials?.number : 0);
    const nodes = new NodesPanel(scene, exhibit, {
      frame: actions.frame,
      showMaterial: (material) => {
        this.#tabs.show(MATERIALS);
        materials.select(material);
      },
    });
    this.#nodes = nodes;
    this.#materials = materials;
    this.#tabs.setTabs([
      { title: 'Info', render: () => overviewPanel(model, showing.path, actions.playClip) },
      { title: NODES, render: () => nodes.element },
      { title: MATERIALS, render: () => materials.element },
      { title: 'Recipe', render: () => recipePanel(model, showing, actions) },
      this.#document,
      {
        title: 'Issues',
        badge: diagnostics.filter(({ severity }) => severity !== 'info').length,
        render: () => diagnosticsPanel(lacks, diagnostics, actions.addFiles),
      },
    ]);
  }

  /** A file that gives no model still has its bytes, and the fields that could be read. */
  showFileAlone(): void {
    this.#tabs.setTabs([this.#document]);
  }

  clear(): void {
    this.#nodes = undefined;
    this.#materials = undefined;
    this.#tabs.setTabs([]);
  }

  select(picked: Picked | undefined): void {
    if (picked && this.#tabs.title !== MATERIALS) this.#tabs.show(NODES);
    this.#nodes?.select(picked);
    if (picked?.material) this.#materials?.select(picked.material);
  }

  refreshVisibility(): void {
    this.#nodes?.refresh();
  }
}

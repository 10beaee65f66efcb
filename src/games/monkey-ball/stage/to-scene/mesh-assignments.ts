// Nodes are laid out first and get their meshes afterwards, so that each file is asked once, for just what is shown.
import { getOrCreate, groupBy } from '../../../../core/collections.js';
import { plural, quote } from '../../../../core/diagnostics.js';
import { compose } from '../../../../core/math/matrix.js';
import type { GmaJob } from '../../../../formats/gma/options.js';
import { type NamedModel, textOfName } from '../../../../formats/gma/rules/names.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { moveVertices } from '../../../../scene/geometry/bake.js';
import { nodesByName } from '../../../../scene/traverse.js';
import type { Extras, Mesh, SceneNode } from '../../../../scene/types.js';
import { drawModels, type ModelFile } from './model-files.js';

export interface Model {
  file: ModelFile;
  named: NamedModel;
  /** The game scales it to this bounding radius. */
  radius?: number;
}

/** The game searches the files in turn, and the last that has the name wins. */
export function modelNamed(name: string, files: (ModelFile | undefined)[]): Model | undefined {
  const file = files.findLast((each) => each?.models.has(name));
  return file && { file, named: file.models.get(name) as NamedModel };
}

export function reportUnresolved(names: string[], job: GmaJob): void {
  const distinct = [...new Set(names)];
  if (distinct.length === 0) return;
  const message = `No model was found for ${plural(distinct.length, 'name')}, such as ${quote(textOfName(distinct[0], job))}.`;
  job.report.add(STAGE.NAMES_WITHOUT_MODEL, message, { count: distinct.length });
}

/** A model's bones never move in a stage. */
function stillMesh({ primitives }: Mesh, { named, radius, file }: Model): Mesh {
  const factor = radius && named.model.sphere[3] > 0 ? radius / named.model.sphere[3] : 1;
  const scaling = compose({ translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [factor, factor, factor] });
  return {
    name: textOfName(named.entry.name, file.job),
    primitives: primitives.map((part) => moveVertices({ ...part, influences: undefined }, scaling)),
  };
}

export class MeshAssignments {
  readonly models = new Map<SceneNode, Model>();

  assign(node: SceneNode, model: Model | undefined): SceneNode {
    if (model) this.models.set(node, model);
    return node;
  }

  /** Gives each node its mesh. The stage's own models keep their extras, and those of their file are returned. */
  async fill(): Promise<Extras | undefined> {
    let ownExtras: Extras | undefined;
    for (const [file, uses] of groupBy(this.models, ([, model]) => model.file)) {
      const scene = await drawModels(file, new Set(uses.map(([, { named }]) => named)));
      const drawn = nodesByName({ ...scene, roots: scene.roots.filter(({ extras }) => extras) });
      const meshes = new Map<NamedModel, Mesh | undefined>();
      for (const [node, model] of uses) {
        const { mesh, extras } = drawn.get(model.named.name) as SceneNode;
        node.mesh = getOrCreate(meshes, model.named, () => mesh && stillMesh(mesh, model));
        if (!file.isShared) node.extras = { ...node.extras, ...extras };
      }
      if (!file.isShared) ownExtras = scene.extras;
    }
    return ownExtras;
  }
}

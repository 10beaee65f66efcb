// Which nodes of a scene become models, of what kind, and with what geometry.
import { plural, quote } from '../../../core/diagnostics.js';
import { innerNodeOf } from '../../../scene/animation/shear.js';
import { SCENE } from '../../../scene/codes.js';
import { flattenScene } from '../../../scene/geometry/bake.js';
import { parentsOf, worldMatrices } from '../../../scene/traverse.js';
import type { Primitive, Scene, SceneNode } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import type { ModelKind } from '../document/layout.js';
import { modelExtrasOf } from '../extras.js';
import type { GmaJob } from '../options.js';
import type { ModelSource } from './model.js';
import { oneBoneRig, rigOf, type SceneTree } from './skins.js';
import type { Candidate } from './slots.js';

const MOST_SMB1_BONES = 30;

function kindFor({ name, node, kept }: Candidate, { options, report }: GmaJob): ModelKind {
  const rigid = kept.kind === 'effective' ? 'effective' : 'basic';
  const own = !node.mesh ? (kept.kind ?? rigid) : !node.skin ? rigid : kept.kind === 'stitching' ? kept.kind : 'skin';
  const asked = (node.mesh && options.gmaModel) || own;
  const isRefused = asked === 'skin' && options.game === 'smb1';
  const kind = isRefused ? 'stitching' : asked;
  if (isRefused && node.skin) report.add(GMA.SKIN_STITCHED, `${quote(name)} is a stitching model.`);
  return kind === 'stitching' && node.mesh && !node.skin ? rigid : kind;
}

export class SceneModels {
  /** Every node with a mesh, and every one that was a model with no shapes. */
  readonly candidates: Candidate[];
  readonly #tree: SceneTree;
  readonly #placed: Map<SceneNode, Primitive[]>;

  constructor(
    scene: Scene,
    private readonly job: GmaJob,
  ) {
    const worlds = worldMatrices(scene);
    this.#tree = { worlds, parents: parentsOf(scene) };
    this.#placed = new Map(flattenScene(scene, worlds).map(({ node, primitives }) => [node, primitives]));
    const inner = new Set([...worlds.keys()].map(innerNodeOf));
    this.candidates = [...worlds.keys()].flatMap((outer): Candidate | [] => {
      const node = innerNodeOf(outer) ?? outer;
      const kept = modelExtrasOf(outer, job.report);
      if (inner.has(outer) || (!node.mesh && kept.slot === undefined)) return [];
      return { name: outer.name || (node.mesh?.name ?? ''), node, kept };
    });
  }

  sourceOf(candidate: Candidate): ModelSource {
    const { name, node, kept } = candidate;
    const { mesh, skin } = node;
    const { options, report } = this.job;
    const kind = kindFor(candidate, this.job);
    const primitives = (this.#placed.get(node) ?? []).map((part): Primitive => ({ ...part, influences: undefined }));
    if (kind !== 'skin' && kind !== 'stitching') {
      if (skin) report.add(SCENE.FEATURE_DROPPED, `A ${kind} model cannot hold the skin of ${quote(name)}.`);
      return { name, kind, kept, primitives };
    }
    if (!skin || !mesh) return { name, kind, kept, ...oneBoneRig(primitives) };
    const rig = rigOf({ name, skin, primitives: mesh.primitives, kept }, kind === 'stitching', this.#tree, report);
    if (options.game === 'smb1' && rig.bones.length > MOST_SMB1_BONES)
      report.add(GMA.TOO_MANY_BONES, `${quote(name)} has ${plural(rig.bones.length, 'bone')}.`);
    return { name, kind, kept, ...rig };
  }
}

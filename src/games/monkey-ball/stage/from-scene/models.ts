// Which meshes go into the stage's GMA, and under what names. A part has no transform, so a moved one is baked.
import { getOrCreate } from '../../../../core/collections.js';
import { quote, Reporter } from '../../../../core/diagnostics.js';
import { identityMatrix, type Mat4 } from '../../../../core/math/matrix.js';
import { UniqueNames } from '../../../../core/text/names.js';
import { modelExtrasOf } from '../../../../formats/gma/extras.js';
import type { GmaJob } from '../../../../formats/gma/options.js';
import { storedNameOf, textOfName } from '../../../../formats/gma/rules/names.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { createNode } from '../../../../scene/create.js';
import { transformPrimitive } from '../../../../scene/geometry/bake.js';
import type { Mesh, SceneNode } from '../../../../scene/types.js';
import { isUnmoved } from '../rules/places.js';
import { shapeChecksum } from '../rules/shapes.js';
import type { RoleNode } from './roles.js';

/** A model of the stage's GMA. */
export interface OwnModel {
  node: SceneNode;
  storedName: string;
}

interface Use {
  item: RoleNode;
  mesh: Mesh;
  /** Undefined for a mesh that is stored as it is. */
  baking?: Mat4;
  /** The part or piece of scenery that is to name it. */
  record?: { name: string };
}

export class StageModels {
  readonly #uses: Use[] = [];
  readonly #checksums = new Map<Mesh, number>();

  /** `isPort` says that the stage goes to the other game, which has other backgrounds. */
  constructor(
    private readonly job: GmaJob,
    private readonly isPort: boolean,
  ) {}

  checksumOf(mesh: Mesh): number {
    return getOrCreate(this.#checksums, mesh, () => shapeChecksum(mesh.primitives));
  }

  /** `finish` gives the record its name, unless it can go on naming a model of the background. */
  add(record: { name: string }, item: RoleNode, mesh: Mesh, matrix = identityMatrix()): void {
    const baking = isUnmoved(matrix) ? undefined : matrix;
    const { name, shared } = item.kept;
    const isShared = name !== undefined && shared !== undefined && !this.isPort;
    // The background's model would win over a copy of the same name.
    record.name = isShared ? name : '';
    if (!isShared || baking || shared !== this.checksumOf(mesh)) this.#uses.push({ item, mesh, baking, record });
  }

  /** The game chooses the model of a goal or the like, which can be edited only if it is the stage's own. */
  addObject(item: RoleNode & { mesh?: Mesh }): void {
    const { node, mesh, kept } = item;
    if (!mesh || item.tag) return;
    if (node.extras?.gma) this.#uses.push({ item, mesh });
    else if (kept.shared === undefined ? !kept.role : kept.shared !== this.checksumOf(mesh))
      this.job.report.add(STAGE.EDIT_IGNORED, `The game draws its own model for ${quote(node.name)}, not that mesh.`);
  }

  #copiedName({ kept }: RoleNode): string | undefined {
    return this.isPort && kept.shared !== undefined ? kept.name : undefined;
  }

  #newName(item: RoleNode, mesh: Mesh): string {
    const { node } = item;
    const copied = this.#copiedName(item);
    if (copied !== undefined) return textOfName(copied, this.job);
    // As the add-on names the model of a tagged object.
    return (node.name.includes('[') ? node.name.replaceAll(' ', '_') : node.name) || mesh.name || 'model';
  }

  /** `reserved` are the stored names that mean something else. */
  finish(reserved: string[]): OwnModel[] {
    const { job } = this;
    const quiet = new Reporter();
    const uses = this.#uses.map((use) => ({ ...use, kept: modelExtrasOf(use.item.node, quiet) }));
    const unique = new UniqueNames();
    // A model that a port copies from the background serves all the records that name it.
    const copied = new Set(uses.map(({ item }) => this.#copiedName(item)));
    for (const name of new Set([
      ...reserved.filter((stored) => !copied.has(stored)).map((stored) => textOfName(stored, job)),
      ...uses.flatMap(({ kept }) => kept.name ?? []),
    ]))
      unique.take(name);
    const claimed = new Set<string>();
    const unbaked = new Map<Mesh, OwnModel>();
    const models: OwnModel[] = [];
    // Of the nodes that came from one model, one that is still in its place keeps the name.
    for (const { item, mesh, baking, record, kept } of uses.toSorted(
      (a, b) => Number(!!a.baking) - Number(!!b.baking),
    )) {
      let model = baking ? undefined : unbaked.get(mesh);
      const ownName = kept.name !== undefined && !claimed.has(kept.name) ? kept.name : undefined;
      if (!model && (record || ownName !== undefined)) {
        const name = ownName ?? unique.take(this.#newName(item, mesh));
        const primitives = mesh.primitives.map((part) => transformPrimitive(part, baking ?? identityMatrix()));
        const extras = ownName === undefined ? undefined : { gma: item.node.extras?.gma };
        const storedName = (extras && kept.storedName) || storedNameOf(name, job);
        model = { node: createNode(name, { mesh: { name, primitives }, extras }), storedName };
        claimed.add(name);
        models.push(model);
        if (!baking) unbaked.set(mesh, model);
      }
      if (record && model) record.name = model.storedName;
    }
    return models;
  }
}

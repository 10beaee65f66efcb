// The parts that a stage had, each with its collision, and the nodes that came from them.

import { getOrCreate } from '../../../../core/collections.js';
import { inverseOf, type Mat4, multiply } from '../../../../core/math/matrix.js';
import { isNameKept } from '../../../../formats/gma/extras.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { drawsNameTables, isDrawn, isInstanceShown } from '../../../../formats/gma/stage/document/layout.js';
import type { StageGroup, StageInstance, StageMirror } from '../../../../formats/gma/stage/document/types.js';
import { spendOnMeshes } from '../../../../scene/cost.js';
import { transformPrimitive } from '../../../../scene/geometry/bake.js';
import type { Mesh, Primitive } from '../../../../scene/types.js';
import type { StageJob } from '../../options.js';
import { cornersOf } from '../rules/collision.js';
import type { FormerMeshes } from '../rules/former-meshes.js';
import { isNamedNotSolid, reshapedSolids, type Solid, solidsOfParts } from '../rules/part-collision.js';
import { isAlike, matrixOf } from '../rules/places.js';
import { shapeChecksum, trianglesOf } from '../rules/shapes.js';
import { ANGLE_SLACK, type PlacedNode } from './build-context.js';
import type { StageModels } from './models.js';

export interface FormerPart {
  name: string;
  group: StageGroup;
  primitives: Primitive[];
  checksum: number;
  /** For an instance, which counts as a part whose mesh has been put in its place. */
  instance?: StageInstance;
}

/** Light that is added to what lies behind it is nothing to stand on. */
const canBeSolid = ({ material }: Primitive): boolean => !material?.additive;

export class FormerParts {
  readonly #parts = new Map<StageGroup | undefined, FormerPart[]>();
  readonly #solids = new Map<StageGroup, Solid[][]>();

  /** `drawn` has the checksums of each group's parts, where the scene's extras give them. */
  constructor(
    groups: StageGroup[],
    drawn: Map<StageGroup | undefined, number[] | undefined>,
    meshes: FormerMeshes,
    loneMirrors: Set<StageMirror>,
    members: PlacedNode[],
    private readonly models: StageModels,
    private readonly job: StageJob,
  ) {
    const usesTables = drawsNameTables(groups);
    for (const group of groups) {
      const checksums = drawn.get(group);
      const names = [
        ...(usesTables ? group.nameTable : group.parts.filter(isDrawn).map(({ name }) => name)),
        ...group.mirrors.filter((mirror) => loneMirrors.has(mirror)).map(({ name }) => name),
      ];
      const parts = [...new Set(names)].flatMap((name): FormerPart | [] => {
        const stored = meshes(name);
        const shown = members.filter(({ kept }) => kept.name === name).flatMap(({ mesh }) => mesh ?? []);
        for (const primitives of [...(stored ? [[stored]] : []), ...shown.map((mesh) => mesh.primitives)]) {
          const checksum = shapeChecksum(primitives);
          if (checksums?.includes(checksum) ?? primitives[0] === stored) return { name, group, primitives, checksum };
        }
        return [];
      });
      // Only the extras tell which node an instance has become.
      this.#parts.set(group, [...parts, ...(checksums ? this.#instancesOf(group, meshes) : [])]);
      if (group.triangles.length > 0 && checksums?.some((sum) => parts.every(({ checksum }) => checksum !== sum)))
        job.report.add(
          STAGE.SHAPE_UNKNOWN,
          `A changed part of group ${groups.indexOf(group)} leaves its collision behind.`,
        );
    }
  }

  of(group: StageGroup | undefined): FormerPart[] {
    return this.#parts.get(group) ?? [];
  }

  /** An instance's node as that of a part, for its collision to follow it. `shift` is how the group's records move. */
  asPart(member: PlacedNode, group: StageGroup | undefined, shift: Mat4): PlacedNode {
    const { role, kept, mesh } = member;
    if (role !== 'instance' || !mesh) return member;
    const isOrigin = ({ instance, group: own }: FormerPart): boolean =>
      instance !== undefined && instance.name === kept.name && own.instances?.[kept.number ?? -1] === instance;
    const origin = this.of(group).find(isOrigin) ?? [...this.#parts.values()].flat().find(isOrigin);
    if (!origin?.instance) return member;
    const place = matrixOf(origin.instance);
    const isInPlace = isAlike(multiply(shift, place), member.matrix, ANGLE_SLACK);
    return {
      ...member,
      role: 'part',
      kept: { name: origin.name },
      mesh: { ...mesh, primitives: this.#placed(mesh.primitives, place) },
      matrix: isInPlace ? shift : multiply(member.matrix, inverseOf(place)),
    };
  }

  /** The part that a node came from: one of `group`, or else of a group that it was taken out of. */
  originOf({ node, kept }: PlacedNode, group: StageGroup | undefined): FormerPart | undefined {
    const all = [...this.of(group), ...[...this.#parts.values()].flat()];
    if (kept.name !== undefined) return all.find(({ name }) => name === kept.name);
    return all.find(({ name }) => name === node.name) ?? all.find(({ name }) => isNameKept(node.name, name));
  }

  /** Its mesh is the same, and its name has not been changed to say that it is not solid. */
  isUnedited(member: PlacedNode, origin: FormerPart): boolean {
    return !this.#isTurnedOff(member, origin) && this.models.checksumOf(member.mesh as Mesh) === origin.checksum;
  }

  solidsOf(part: FormerPart): Solid[] {
    const parts = this.of(part.group);
    const solids = getOrCreate(this.#solids, part.group, () =>
      solidsOfParts(
        part.group.triangles.map(cornersOf),
        parts.map(({ name, primitives }) => ({ name, triangles: trianglesOf(primitives) })),
        this.job.budget,
      ),
    );
    return solids[parts.indexOf(part)];
  }

  /** All that a node draws, unless it is not meant to be solid or was not. */
  drawnSolids(member: PlacedNode, origin: FormerPart | undefined): Primitive[] {
    const isSolid = !this.#isTurnedOff(member, origin) && (!origin || this.solidsOf(origin).length > 0);
    return isSolid ? (member.mesh as Mesh).primitives.filter(canBeSolid) : [];
  }

  /** The collision of a node that came from a part, in the space of its mesh. */
  followingSolids(member: PlacedNode, origin: FormerPart): Solid[] {
    if (this.#isTurnedOff(member, origin)) return [];
    if (this.isUnedited(member, origin)) return this.solidsOf(origin);
    const { primitives } = member.mesh as Mesh;
    const plain = trianglesOf(primitives.filter(canBeSolid));
    const after = [...plain, ...trianglesOf(primitives.filter((each) => !canBeSolid(each)))];
    const solid = new Set(plain);
    const before = trianglesOf(origin.primitives);
    return reshapedSolids(this.solidsOf(origin), before, after, (corners) => solid.has(corners), this.job.budget);
  }

  #placed(primitives: Primitive[], matrix: Mat4): Primitive[] {
    spendOnMeshes([{ name: '', primitives }], this.job.budget);
    return primitives.map((part) => transformPrimitive(part, matrix));
  }

  /** Each gets a name that no model can have. */
  #instancesOf(group: StageGroup, meshes: FormerMeshes): FormerPart[] {
    return (group.triangles.length > 0 ? (group.instances ?? []) : []).flatMap((instance, number) => {
      const stored = isInstanceShown(instance) && meshes(instance.name);
      if (!stored) return [];
      const primitives = this.#placed([stored], matrixOf(instance));
      const name = [instance.name, this.#parts.size, number].join('\0');
      return { name, group, primitives, checksum: shapeChecksum(primitives), instance };
    });
  }

  #isTurnedOff({ node }: PlacedNode, origin: FormerPart | undefined): boolean {
    return isNamedNotSolid(node.name) && !isNamedNotSolid(origin?.name ?? '');
  }
}

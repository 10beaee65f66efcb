// The weights of a SKIN, which belong to the stored positions of its parts.

import { getOrCreate, maxOf } from '../../core/collections.js';
import { plural } from '../../core/diagnostics.js';
import type { Budget } from '../../core/limits.js';
import { anchorUnweighted, BYTES_PER_WEIGHT, buildInfluences } from '../../scene/influences.js';
import type { Primitive } from '../../scene/types.js';
import { TOTEM } from './codes.js';
import type { Library } from './library.js';
import type { SourcedPrimitive } from './to-mesh.js';
import type { TypedResource } from './types.js';

type WeightsByPosition = Map<number, { joint: number; weight: number }[]>;

/** The joints are the bones that the skin names, and after them one for the vertices that have no weight. */
export class SkinWeights {
  readonly bones: number[];
  /** Whether any vertex needs that last joint. */
  needsAnchor = false;
  readonly #byPart = new Map<number, WeightsByPosition>();

  constructor(
    private readonly skin: TypedResource<'SKIN'>,
    private readonly library: Library,
    private readonly budget: Budget,
  ) {
    const joints = new Map<number, number>();
    for (const { bone, sections } of skin.data.groups) {
      const joint = getOrCreate(joints, bone, () => joints.size);
      for (const { part, positions } of sections) {
        const weights = getOrCreate(this.#byPart, part, (): WeightsByPosition => new Map());
        for (const { index, weight } of positions) {
          if (weight > 0 && weight < Infinity) getOrCreate(weights, index, () => []).push({ joint, weight });
        }
      }
    }
    this.bones = [...joints.keys()];
    const count = [...this.#byPart.keys()].filter((part) => part >= skin.data.parts.length).length;
    const message = `${library.label(skin.id)} has weights for ${plural(count, 'part')} that it lacks.`;
    library.context.report.add(TOTEM.DATA_IGNORED, message, { count });
  }

  /** A primitive of one of the skin's parts, with its influences. */
  apply(part: number, { primitive, sources }: SourcedPrimitive): Primitive {
    const lists = Array.from(sources, (position) => this.#byPart.get(part)?.get(position) ?? []);
    // Sorting each vertex's weights takes the square of their number.
    const width = 4 + maxOf(lists, ({ length }) => length);
    this.budget.spend(primitive.indices.byteLength + lists.length * width * (BYTES_PER_WEIGHT + width), 'The scene');
    const influences = buildInfluences(lists.length, (add) => {
      for (const [vertex, list] of lists.entries()) for (const { joint, weight } of list) add(vertex, joint, weight);
    });
    const count = anchorUnweighted(influences, this.bones.length);
    const message = `${this.library.label(this.skin.id)} has no weight for ${plural(count, 'vertex', 'vertices')}.`;
    this.library.context.report.add(TOTEM.VERTICES_UNWEIGHTED, message, { count });
    this.needsAnchor ||= count > 0;
    return { ...primitive, influences };
  }
}

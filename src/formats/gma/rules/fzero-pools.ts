// GxUtils, with which F-Zero's modders open a GMA, takes pools only as that game has them.
import { maxOf } from '../../../core/collections.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { GMA } from '../codes.js';
import { kindOf, MODEL_FLAG } from '../document/layout.js';
import type { GmaDocument, GmaModel, GmaPool } from '../document/types.js';

/** Its weights and parents are empty sections at the pool's end; and there the 16-bit flag means a 16-bit pool. */
function withStatedOffsets(model: GmaModel, pool: GmaPool): GmaModel {
  const flags = pool.layout === 'short' ? model.flags : (model.flags & ~MODEL_FLAG.SIXTEEN_BIT) >>> 0;
  return { ...model, flags, pool: { ...pool, weights: pool.weights ?? [], parents: pool.parents ?? new Int16Array() } };
}

/** GxUtils takes the parent table to end with the last bone that has a weight. */
function withoutLastUnusedBones(model: GmaModel, pool: GmaPool, name: string, report: Reporter): GmaModel {
  const count = maxOf(pool.weights ?? [], ({ matrix, secondMatrix }) => Math.max(matrix, secondMatrix) + 1);
  const unused = model.matrices.length - count;
  if (unused <= 0 || count === 0 || pool.layout === 'words-first') return model;
  report.add(GMA.BONES_TRIMMED, `${quote(name)} loses ${plural(unused, 'bone')} at the end of its list.`);
  const all = pool.parents;
  const keptAncestor = (bone: number): number => {
    let above = bone;
    for (let steps = 0; above >= count; steps++) above = steps > unused ? -1 : (all?.[above] ?? -1);
    return above;
  };
  return {
    ...model,
    matrices: model.matrices.slice(0, count),
    gapAfterHeader: undefined,
    pool: { ...pool, parents: all?.slice(0, count).map(keptAncestor) ?? null, gapAfterParents: undefined },
  };
}

export function withFzeroPools(document: GmaDocument, report: Reporter): GmaDocument {
  const entries = document.entries.map((entry) => {
    const { name, model } = entry;
    if (!model?.pool) return entry;
    return kindOf(model) === 'skin'
      ? { ...entry, model: withoutLastUnusedBones(model, model.pool, name, report) }
      : { ...entry, model: withStatedOffsets(model, model.pool) };
  });
  return { ...document, entries };
}

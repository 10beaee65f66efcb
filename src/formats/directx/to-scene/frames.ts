// The tree of frames, with references followed.

import { CORE } from '../../../core/codes.js';
import { getOrCreate } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { plural, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { checkDepth } from '../../../core/limits.js';
import { hasShear } from '../../../core/math/decompose.js';
import { determinant, identityMatrix } from '../../../core/math/matrix.js';
import { createFrameNodes, type FrameNodes } from '../../../scene/animation/shear.js';
import { mirrorMatrix } from '../../../scene/geometry/handedness.js';
import type { SceneNode } from '../../../scene/types.js';
import { X } from '../codes.js';
import { descendantsOf, type Floats, isObject, type ObjectIndex } from '../document/objects.js';
import type { XObject } from '../document/types.js';

// Frames that each use the next twice would double the tree at every level.
const MOST_COPIES = 100_000;

/** One use of a Mesh. */
export interface MeshUse {
  mesh: XObject;
  /** Undefined at the top of the file. */
  holder?: SceneNode;
  isMirrored: boolean;
}

export interface FrameTree {
  roots: SceneNode[];
  /** A frame that is used by reference has nodes for each use. */
  nodes: Map<XObject, FrameNodes[]>;
  /** In file order. */
  meshUses: MeshUse[];
}

interface Visit {
  frame: XObject;
  siblings: SceneNode[];
  isMirrored: boolean;
  depth: number;
  parent?: Visit;
}

function isWithin(visit: Visit | undefined, frame: XObject): boolean {
  for (let above = visit; above; above = above.parent) if (above.frame === frame) return true;
  return false;
}

/** What a frame uses by reference is a definition, and is not drawn where it stands as well. */
function findReferenced(index: ObjectIndex): Set<XObject | undefined> {
  const frames = index.objects.filter((object) => isObject(object, 'Frame'));
  const references = frames.flatMap((frame) => frame.children.filter((child) => child.kind === 'reference'));
  return new Set(
    references.flatMap((reference) => [index.resolve(reference, 'Mesh') ?? index.resolve(reference, 'Frame')]),
  );
}

export function buildFrameTree(
  top: XObject[],
  index: ObjectIndex,
  shearedByKeys: Set<unknown>,
  { limits, report }: Context,
): FrameTree {
  const tree: FrameTree = { roots: [], nodes: new Map(), meshUses: [] };
  let budget = descendantsOf(top).length + MOST_COPIES;

  const expand = (visit: Visit): (Visit | MeshUse)[] => {
    const { frame, depth } = visit;
    checkDepth(depth, limits);
    budget -= frame.children.length;
    if (budget < 0)
      throw new RelicmeshError(
        CORE.LIMIT_EXCEEDED,
        `References make over ${plural(MOST_COPIES, 'copy', 'copies')} of frames.`,
      );
    const stored = index.children(frame, 'FrameTransformMatrix').at(-1);
    const matrix = stored ? mirrorMatrix(stored.members.frameMatrix as Floats) : identityMatrix();
    const nodes = createFrameNodes(frame.name ?? '', matrix, hasShear(matrix) || shearedByKeys.has(frame));
    visit.siblings.push(nodes.outer);
    getOrCreate(tree.nodes, frame, () => []).push(nodes);
    const isMirrored = visit.isMirrored !== determinant(matrix) < 0;
    return frame.children.flatMap((child): (Visit | MeshUse)[] => {
      const mesh = index.resolve(child, 'Mesh');
      const inner = index.resolve(child, 'Frame');
      if (mesh) return [{ mesh, holder: nodes.inner, isMirrored }];
      if (inner && (inner === child || !isWithin(visit, inner))) {
        return [{ frame: inner, siblings: nodes.inner.children, isMirrored, depth: depth + 1, parent: visit }];
      }
      if (child.kind === 'reference' && !index.resolve(child, 'FrameTransformMatrix')) {
        report.add(
          X.REFERENCE_UNRESOLVED,
          `${quote(frame.name ?? '')} refers to ${quote(child.name ?? child.guid ?? '')}.`,
        );
      }
      return [];
    });
  };
  const place = (object: XObject): void => {
    if (isObject(object, 'Mesh')) tree.meshUses.push({ mesh: object, isMirrored: false });
    if (!isObject(object, 'Frame')) return;
    const pending: (Visit | MeshUse)[] = [{ frame: object, siblings: tree.roots, isMirrored: false, depth: 1 }];
    for (let visit = pending.pop(); visit; visit = pending.pop()) {
      if ('mesh' in visit) tree.meshUses.push(visit);
      else for (const next of expand(visit).reverse()) pending.push(next);
    }
  };

  const referenced = findReferenced(index);
  for (const object of top) if (!referenced.has(object)) place(object);
  // Frames that only refer to each other are still there.
  for (const object of top) if (isObject(object, 'Frame') && !tree.nodes.has(object)) place(object);
  return tree;
}

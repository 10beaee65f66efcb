import { quote, type Reporter } from '../../../core/diagnostics.js';
import { hasShear } from '../../../core/math/decompose.js';
import { determinant, matrixAt } from '../../../core/math/matrix.js';
import { type Floats, isObject, topObjects, type XChild } from '../../../formats/directx/document/objects.js';
import type { XDocument, XObject } from '../../../formats/directx/document/types.js';
import { BLITZ3D } from '../codes.js';
import { createEntity, setLocalMatrix } from '../entity.js';
import type { LoaderMatrix } from '../loader-matrix.js';
import type { Entity } from '../types.js';

export interface Frames {
  /** Unnamed. It holds the meshes that are outside any frame. */
  root: Entity;
  /** In file order. */
  entities: Map<XObject, Entity>;
  meshes: Map<Entity, XObject[]>;
}

function applyMatrix(entity: Entity, stored: XObject, loaderMatrix: LoaderMatrix, report: Reporter): void {
  const matrix = loaderMatrix.frame(matrixAt(stored.members.frameMatrix as Floats));
  if (determinant(matrix) < 0) report.add(BLITZ3D.TRANSFORM_CHANGED, `The frame ${quote(entity.name)} mirrors.`);
  else if (hasShear(matrix)) report.add(BLITZ3D.TRANSFORM_CHANGED, `The frame ${quote(entity.name)} is skewed.`);
  setLocalMatrix(entity, matrix);
}

/** Only what stands inline in a frame counts; its references are not followed. */
export function readFrames(document: XDocument, loaderMatrix: LoaderMatrix, report: Reporter): Frames {
  const frames: Frames = { root: createEntity(''), entities: new Map(), meshes: new Map() };
  const pending: { frame: XObject; parent: Entity }[] = [];
  const fill = (entity: Entity, children: XChild[]): void => {
    frames.meshes.set(
      entity,
      children.filter((child) => isObject(child, 'Mesh')),
    );
    for (const frame of children.filter((child) => isObject(child, 'Frame')).reverse())
      pending.push({ frame, parent: entity });
    const { length: count } = children.filter((child) => child.kind === 'reference');
    report.add(BLITZ3D.DATA_IGNORED, `The frame ${quote(entity.name)} has references.`, { count });
  };
  fill(frames.root, topObjects(document));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { frame, parent } = next;
    const entity = createEntity(frame.name ?? '', parent);
    frames.entities.set(frame, entity);
    const stored = frame.children.findLast((child) => isObject(child, 'FrameTransformMatrix'));
    if (stored) applyMatrix(entity, stored, loaderMatrix, report);
    fill(entity, frame.children);
  }
  return frames;
}

import { stemOf } from '../../../core/files/paths.js';
import { nameDecoder } from '../../../core/text/stored-names.js';
import { createNode, createPrimitive, createScene } from '../../../scene/create.js';
import { mirrorZ } from '../../../scene/geometry/handedness.js';
import { createHelperGroup, createHelperMaterial } from '../../../scene/geometry/helper-geometry.js';
import { reversedWinding } from '../../../scene/geometry/vertices.js';
import { withoutStrays } from '../../../scene/repair/stray-triangles.js';
import type { Primitive, Scene, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import type { RmeshDocument, RmeshSolid } from '../document.js';
import { entityNode } from './entities.js';
import { surfaceNodes } from './surfaces.js';

function storedNames({ surfaces, triggers = [], entities }: RmeshDocument): string[] {
  return [
    ...surfaces.flatMap(({ textures }) => textures.flatMap(({ file }) => file ?? [])),
    ...triggers.map(({ name }) => name),
    ...entities.flatMap((entity) => ('file' in entity ? entity.file : 'image' in entity ? entity.image : [])),
  ];
}

function helperNodes(
  { solids, triggers = [] }: RmeshDocument,
  decode: (name: string) => string,
  { report }: Job,
): SceneNode[] {
  const material = createHelperMaterial();
  const nodeOf = (name: string, kind: string, own: RmeshSolid[]): SceneNode => {
    const primitiveOf = ({ positions, triangles }: RmeshSolid): Primitive =>
      createPrimitive(
        mirrorZ(positions),
        reversedWinding(withoutStrays(triangles, positions.length / 3, name, report)),
        { material },
      );
    return createNode(name, { mesh: { name, primitives: own.map(primitiveOf) }, extras: { rmesh: { class: kind } } });
  };
  return [
    ...(solids.length > 0 ? [nodeOf('collision', 'collision', solids)] : []),
    ...triggers.map((trigger) => nodeOf(decode(trigger.name), 'trigger', trigger.solids)),
  ];
}

export async function rmeshToScene(document: RmeshDocument, job: Job): Promise<Scene> {
  const { decode } = nameDecoder(storedNames(document), job.options.textEncoding, job.report);
  const surfaces = await surfaceNodes(document.surfaces, decode, job);
  const entities = document.entities.map((entity) => entityNode(entity, decode));
  const groups = [
    createNode('surfaces', { children: surfaces }),
    createNode('entities', { children: entities }),
    createHelperGroup(helperNodes(document, decode, job)),
  ];
  return createScene(stemOf(job.path), { roots: groups.filter(({ children }) => children.length > 0) });
}

// From the nodes of entities to their files.
import { foldPath } from '../../../../core/files/paths.js';
import { transformPoint } from '../../../../core/math/matrix.js';
import { recover } from '../../../../core/recover.js';
import { encodeLatin1 } from '../../../../core/text/text.js';
import type { Job } from '../../../../formats/format.js';
import { type EntityDocument, readEntity, writeEntity } from '../../../../formats/painkiller/document/entity.js';
import { ownValuesOf, withValues } from '../../../../formats/painkiller/document/entity-values.js';
import type { Light } from '../../../../scene/types.js';
import type { EntityExtras } from '../extras.js';
import type { StoredEntity } from '../folders/level-folder.js';
import type { Templates } from '../folders/templates.js';
import { defaultsOf, isBoxClass, textAt } from '../rules/classes.js';
import { lightOf } from '../rules/lights.js';
import { EntityEditor } from './entity-editor.js';
import type { EntityNode, PlacedNode } from './nodes.js';

/** Blender's "Standard" lighting mode multiplies by this on export and divides on import; its "Unitless" does neither. */
const LUMENS_PER_WATT = 683;

/** The file as the scene had it. */
export function sourceOf({ source }: Pick<EntityExtras, 'source'>, job: Job): EntityDocument | undefined {
  return source === undefined ? undefined : recover(() => readEntity(encodeLatin1(source), job));
}

/** What all intensities were multiplied by, if the scene was imported in one of Blender's modes and exported in the other. */
export function intensityFactorOf(lights: [given: PlacedNode['shine'], stored: Light | undefined][]): number {
  const ratios = lights.flatMap(([given, stored]) =>
    given && stored?.intensity ? given.light.intensity / stored.intensity : [],
  );
  const fits = (factor: number): boolean => ratios.some((ratio) => Math.abs(ratio / factor - 1) < 1e-3);
  return [1, LUMENS_PER_WATT, 1 / LUMENS_PER_WATT].find(fits) ?? 1;
}

export interface OpenEntity extends EntityNode {
  editor: EntityEditor;
  /** The file that it replaces. */
  existing?: StoredEntity;
  /** Whether the node alone says what it is, and no file of the game. */
  isNew: boolean;
}

/** The entity's file with the values of its extras: the one that is there, else the one that the scene had, else a new one. */
export async function openEntity(
  entity: EntityNode,
  {
    existing: all,
    templates,
    mapScale,
  }: { existing: Map<string, StoredEntity>; templates: Templates; mapScale: number },
  job: Job,
): Promise<OpenEntity> {
  const { name, className, extras } = entity;
  const existing = all.get(foldPath(entity.file));
  const source = sourceOf(extras, job);
  const before = source ? ownValuesOf(source, extras.name ?? name) : {};
  for (const each of source?.assignments ?? []) if (name !== extras.name && each.root === extras.name) each.root = 'o';
  const document = (existing && structuredClone(existing.document)) ?? source ?? { assignments: [] };
  const values = extras.values ?? before;
  const base = extras.inherited
    ? withValues(defaultsOf(className), extras.inherited)
    : (await templates.baseOf({ ...ownValuesOf(document, name), ...values }, className)).object;
  const editor = new EntityEditor(document, name, base, mapScale);
  editor.takeValues(values, before);
  const isNew = !existing && !source;
  if (isNew && !('BaseObj' in values)) editor.set('BaseObj', className);
  return { ...entity, file: existing?.file ?? entity.file, editor, existing, isNew };
}

export const storedLightOf = ({ editor, className, isNew }: OpenEntity): Light | undefined =>
  className === 'CLight' && !isNew ? lightOf(editor.object, editor.mapScale) : undefined;

/** `renamed` has the new names of renamed entities, by their old ones. */
export function writeEntityNode(
  entity: OpenEntity,
  renamed: Map<string, string>,
  intensityFactor: number,
  job: Job,
): Uint8Array {
  const { node, world, shine, className, editor, isNew, extras } = entity;
  if (className === 'CArea') editor.placeArea([world, ...entity.points.map((point) => point.world)], isNew);
  else if (isBoxClass(className)) editor.placeBox(className, world, node.mesh, isNew);
  else {
    editor.move(transformPoint(world, [0, 0, 0]), isNew);
    if (className !== 'CLight') editor.turn(className, world, isNew);
    editor.resize(className, world, node.mesh !== undefined);
  }
  if (className === 'CLight' && shine) {
    const light = { ...shine.light, intensity: shine.light.intensity / intensityFactor };
    editor.setLight(light, shine.world, isNew || (extras.source === undefined && extras.name === undefined));
  }
  const target = renamed.get(textAt(editor.object, 'DestPoint.AName'));
  if (target) editor.set('DestPoint.AName', target);
  return writeEntity(editor.document, job);
}

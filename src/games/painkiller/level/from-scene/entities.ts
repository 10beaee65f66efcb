// From the nodes of entities to their files.
import { foldPath } from '../../../../core/files/paths.js';
import { transformPoint } from '../../../../core/math/matrix.js';
import { recover } from '../../../../core/recover.js';
import { encodeLatin1 } from '../../../../core/text/text.js';
import type { Job } from '../../../../formats/format.js';
import { type EntityDocument, readEntity, writeEntity } from '../../../../formats/painkiller/document/entity.js';
import { type OwnValues, ownValuesOf, withValues } from '../../../../formats/painkiller/document/entity-values.js';
import type { Light } from '../../../../scene/types.js';
import type { StoredEntity } from '../folders/level-folder.js';
import type { Templates } from '../folders/templates.js';
import { defaultsOf, isBoxClass, textAt } from '../rules/classes.js';
import { lightOf } from '../rules/lights.js';
import { EntityEditor } from './entity-editor.js';
import type { EntityNode } from './nodes.js';

/** Blender's "Standard" lighting mode multiplies by this on export and divides on import; its "Unitless" does neither. */
const LUMENS_PER_WATT = 683;

/** The file that the scene was made from, and its values. Its object was then called `formerName`, and is now `name`. */
export function sourceOf(
  text: string | undefined,
  formerName: string,
  name: string,
  job: Job,
): { source?: EntityDocument; before: OwnValues } {
  const source = text === undefined ? undefined : recover(() => readEntity(encodeLatin1(text), job));
  for (const each of source?.assignments ?? []) if (name !== formerName && each.root === formerName) each.root = 'o';
  return { source, before: source ? ownValuesOf(source, formerName) : {} };
}

/** What all intensities were multiplied by, if the scene was imported in one of Blender's modes and exported in the other. */
export function intensityFactorOf(sun: [given?: Light, stored?: Light], entities: OpenEntity[]): number {
  const lights = entities.map(({ placedLight, className, isNew, editor }) => [
    placedLight?.light,
    className === 'CLight' && !isNew ? lightOf(editor.object, editor.mapScale) : undefined,
  ]);
  const ratios = [sun, ...lights].flatMap(([given, stored]) =>
    given && stored?.intensity ? given.intensity / stored.intensity : [],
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
  const { source, before } = sourceOf(extras.source, extras.name ?? name, name, job);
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

export const dimmed = (light: Light, factor: number): Light => ({ ...light, intensity: light.intensity / factor });

/** `renamed` has the new names of renamed entities, by their old ones. */
export function writeEntityNode(
  entity: OpenEntity,
  renamed: Map<string, string>,
  intensityFactor: number,
  job: Job,
): Uint8Array {
  const { node, world, placedLight, className, editor, isNew, extras } = entity;
  if (className === 'CArea') editor.placeArea([world, ...entity.points.map((point) => point.world)], isNew);
  else if (isBoxClass(className)) editor.placeBox(className, world, node.mesh, isNew);
  else {
    editor.move(transformPoint(world, [0, 0, 0]), isNew);
    if (className !== 'CLight') editor.turn(className, world, isNew);
    editor.resize(className, world, node.mesh !== undefined);
  }
  if (className === 'CLight' && placedLight) {
    const light = dimmed(placedLight.light, intensityFactor);
    editor.setLight(light, placedLight.world, isNew || (extras.source === undefined && extras.name === undefined));
  }
  const target = renamed.get(textAt(editor.object, 'DestPoint.AName'));
  if (target) editor.set('DestPoint.AName', target);
  return writeEntity(editor.document, job);
}

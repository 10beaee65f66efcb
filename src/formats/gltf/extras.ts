// extras.relicmesh is one JSON string, because Blender mangles nested custom properties. See docs/reference/extras.md.
import { isRecord } from '../../core/collections.js';
import { quote, type Reporter } from '../../core/diagnostics.js';
import type { Extras, Properties } from '../../scene/types.js';
import { GLTF } from './codes.js';

const EXTRAS_VERSION = 1;

export function packExtras(extras: Extras | undefined): { relicmesh: string } | undefined {
  if (!extras || Object.values(extras).every((value) => value === undefined)) return undefined;
  return { relicmesh: JSON.stringify({ version: EXTRAS_VERSION, ...extras }) };
}

/** What a scene or a node has in glTF's `extras`. */
export function packWithProperties(
  extras: Extras | undefined,
  properties: Properties | undefined,
): Properties | undefined {
  return properties ? { ...properties, ...packExtras(extras) } : packExtras(extras);
}

export function propertiesIn(gltfExtras: unknown): { properties?: Properties } {
  const { relicmesh: _own, ...properties } = isRecord(gltfExtras) ? gltfExtras : {};
  return Object.keys(properties).length > 0 ? { properties: properties as Properties } : {};
}

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The schema is only ever extended, so a later version is read for the keys that are known. */
export function unpackExtras(gltfExtras: unknown, owner: string, report: Reporter): Extras {
  if (!isRecord(gltfExtras)) return {};
  const { relicmesh, ...foreign } = gltfExtras;
  if (Object.keys(foreign).length > 0) report.add(GLTF.EXTRAS_DROPPED, `${quote(owner)} has other custom properties.`);
  if (relicmesh === undefined) return {};
  const parsed = typeof relicmesh === 'string' ? tryParse(relicmesh) : relicmesh;
  if (!isRecord(parsed)) {
    report.add(GLTF.EXTRAS_UNREADABLE, `The extras of ${quote(owner)} are not a JSON object.`);
    return {};
  }
  const { version: _version, ...extras } = parsed;
  return extras as Extras;
}

export function unlessEmpty(extras: Extras): Extras | undefined {
  return Object.keys(extras).length > 0 ? extras : undefined;
}

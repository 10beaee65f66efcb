import { toRecord } from '../../../src/formats/totemtech/document/write.js';
import { readDgc } from '../../../src/formats/totemtech/index.js';
import { convert, load, memoryFiles } from '../../../src/index.js';
import { allNodes } from '../../../src/scene/traverse.js';
import { expectValidGlb } from '../../support/gltf.js';
import { archive, BONES, idOf, nameTable, type SpeltRecord } from './bytes.js';

export const filesOf = (records: SpeltRecord[], others = {}) =>
  memoryFiles({ 'L.DGC': archive(records), 'L.NGC': nameTable(records, ...BONES), ...others });

export const resourcesIn = (document) => document.chunks.flatMap((chunk) => chunk.resources);
export const resourceNamed = (document, name: string) => resourcesIn(document).find(({ id }) => id === idOf(name));
export const nodeNamed = (scene, name: string) => allNodes(scene).find((node) => node.name === name);
export const problemsOf = (diagnostics) => diagnostics.filter(({ severity }) => severity !== 'info');
export const messagesOf = (diagnostics, code: string) =>
  diagnostics.filter((found) => found.code === code).flatMap(({ message, others }) => [message, ...others]);

/** Converts an archive to a valid GLB, and gives the scene as read back from that. */
export async function throughGlb(files, options = {}, path = 'L.DGC') {
  const { files: made, diagnostics } = await convert(path, 'out.glb', { ...options, files });
  const json = await expectValidGlb(made[0].bytes);
  return { scene: (await load(made[0].bytes)).scene, json, diagnostics };
}

/** The ids of the records that are new or different in the second archive. */
export function changedRecords(before: Uint8Array, after: Uint8Array) {
  const payloads = (bytes) => {
    const document = readDgc(bytes);
    return new Map(
      resourcesIn(document).map((each) => [each.id, Buffer.from(toRecord(each, document.byteOrder).payload)]),
    );
  };
  const [old, now] = [payloads(before), payloads(after)];
  return [...new Set([...old.keys(), ...now.keys()])].filter(
    (id) => !(now.has(id) && old.get(id)?.equals(now.get(id))),
  );
}

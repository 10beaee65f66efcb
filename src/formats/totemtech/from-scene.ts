import { quote } from '../../core/diagnostics.js';
import type { OutputFile } from '../../core/file-source.js';
import { fileNameOf, stemOf } from '../../core/paths.js';
import { type Feature, reportLosses } from '../../scene/losses.js';
import { allPrimitives } from '../../scene/traverse.js';
import type { Scene } from '../../scene/types.js';
import type { Job } from '../format.js';
import { TOTEM } from './codes.js';
import { BANNER, byteOrderOfPath } from './container.js';
import { AnimationMaker } from './from-clips.js';
import { makeMaterials } from './from-material.js';
import { ModelMaker } from './from-model.js';
import { makeNodes } from './from-nodes.js';
import { createNameTable, writeNgc } from './name-table.js';
import { Names } from './names.js';
import { folderNamed, NewResources } from './new-resources.js';
import { archiveFiles } from './output.js';
import type { DgcDocument } from './types.js';

/** What neither a MESH nor a MATERIAL has a place for. */
export const MESH_LACKS: Feature[] = [
  'tangents',
  'vertexColors',
  'secondUvSet',
  'metal',
  'normalMap',
  'occlusionMap',
  'emissiveMap',
  'unlit',
];

export async function dgcFromScene(scene: Scene, job: Job): Promise<OutputFile[]> {
  const { report, path } = job;
  reportLosses(scene, 'A new TotemTech archive', [...MESH_LACKS, 'lights', 'cameras'], report);
  const made = new NewResources(new Names(), folderNamed(stemOf(path)), report);
  const materials = await makeMaterials(allPrimitives(scene), made, job);
  const animations = new AnimationMaker(scene, made);
  makeNodes(scene, new ModelMaker(scene, materials, animations, made), made);
  animations.range.check();
  report.add(TOTEM.NOT_PLAYABLE, `${quote(fileNameOf(path))} is not a playable level.`);
  const junk = new Uint8Array();
  const document: DgcDocument = {
    byteOrder: byteOrderOfPath(path) ?? 'big',
    banner: BANNER,
    chunkSize: 0,
    junk,
    chunks: made.resources.length > 0 ? [{ resources: made.resources, junk }] : [],
  };
  return archiveFiles(document, writeNgc(createNameTable(made.names.entered), job), job);
}

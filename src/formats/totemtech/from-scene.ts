import { quote } from '../../core/diagnostics.js';
import { fileNameOf, stemOf } from '../../core/paths.js';
import { allPrimitives } from '../../scene/traverse.js';
import type { Scene } from '../../scene/types.js';
import type { Job, WrittenFiles } from '../format.js';
import { TOTEM } from './codes.js';
import { BANNER, byteOrderOfPath } from './container.js';
import { AnimationMaker } from './from-clips.js';
import { makeMaterials, reflectionLayers } from './from-material.js';
import { ModelMaker } from './from-model.js';
import { makeNodes } from './from-nodes.js';
import { createNameTable, writeNgc } from './name-table.js';
import { Names } from './names.js';
import { folderNamed, NewResources } from './new-resources.js';
import { archiveFiles } from './output.js';
import type { DgcDocument } from './types.js';

export async function sceneToDgc(scene: Scene, job: Job): Promise<WrittenFiles> {
  const { report, path } = job;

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
  const [archive, ...rest] = archiveFiles(document, writeNgc(createNameTable(made.names.entered), job), job);
  return [{ ...archive, stored: reflectionLayers(scene) }, ...rest];
}

// Taking a changed PNG, JSON, WAV or GLB into its record.

import { areEqual } from '../../../core/collections.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { extensionOf } from '../../../core/files/paths.js';
import { parseJsonFile } from '../../../core/json.js';
import { decodeImage } from '../../../image/codec.js';
import { spendOnScene } from '../../../scene/cost.js';
import type { Feature } from '../../../scene/features.js';
import { flattenScene } from '../../../scene/geometry/bake.js';
import { bakeUnheld, reportLosses } from '../../../scene/losses.js';
import { equalPixels, pixelsOf } from '../../../scene/materials/images.js';
import type { Material, Primitive, Scene } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { TOTEM } from '../codes.js';
import { typeNameOf } from '../document/records/index.js';
import { type Lod, withConsistentFlags } from '../document/records/lod.js';
import type { Sound } from '../document/records/media.js';
import type { Mesh } from '../document/records/mesh.js';
import type { Resource, TypedResource } from '../document/types.js';
import { materialExtras } from '../extras.js';
import { imageToBitmap } from '../from-scene/bitmaps.js';
import { type MaterialResources, makeMaterials, reflectionLayers } from '../from-scene/materials.js';
import { batchToMesh, MOST_ITEMS, toBatches, withStoredUvs } from '../from-scene/meshes.js';
import type { NewResources } from '../from-scene/new-resources.js';
import { MESH_HOLDS } from '../options.js';
import type { Library } from '../rules/library.js';
import { lodFromJson } from '../rules/lod-json.js';
import { decodeBitmap, decodeSamples } from '../rules/media.js';
import { skinnedMeshIds } from '../rules/models.js';
import { refuseEdit } from '../write-back/changes.js';
import { encodeSound } from './adpcm.js';
import { readWav } from './wav.js';

/** A changed file, and where new materials and bitmaps go. */
export interface Edit {
  path: string;
  bytes: Uint8Array;
  library: Library;
  made: NewResources;
  job: Job;
}

function editLod(original: Lod, { path, bytes, library, job }: Edit): Lod {
  const given = lodFromJson(parseJsonFile(bytes, path), original, library.names, path);
  const lod = withConsistentFlags(given);
  if (lod.flags !== given.flags || lod.header.subtype !== given.header.subtype) {
    job.report.add(TOTEM.LOD_FLAGS_SET, `${quote(path)} gets subtype ${lod.header.subtype} and flags ${lod.flags}.`);
  }
  return lod;
}

/** Whether the GLB gives a material another picture than its MATERIAL has. */
async function isRepainted(
  { textures }: Material,
  { data }: TypedResource<'MATERIAL'>,
  { library, job }: Edit,
): Promise<boolean> {
  const given = textures.baseColor && (await pixelsOf(textures.baseColor.image, job.limits));
  const bitmap = library.find(data.texture);
  const stored = given && bitmap?.type === 'BITMAP' && decodeBitmap(bitmap, library);
  return given !== undefined && !(stored && equalPixels(given, stored));
}

/**
 * The MATERIALs that the primitives' materials were extracted from, by their extras or else by their names. One that
 * was repainted is left out, and so becomes a new one: other meshes may show the old.
 */
async function findMaterials(primitives: Primitive[], mesh: Mesh, edit: Edit): Promise<MaterialResources> {
  const { library, job } = edit;
  const { names } = library;
  const found: MaterialResources = new Map();
  for (const material of new Set(primitives.flatMap((primitive) => primitive.material ?? []))) {
    const name = materialExtras(material, job.report).name;
    const candidates = name === undefined ? mesh.materials : [names.idOf(name), ...mesh.materials];
    const resource = library.find(candidates.find((id) => names.stemOf(id) === material.name) ?? 0);
    if (resource?.type !== 'MATERIAL' || (await isRepainted(material, resource, edit))) continue;
    found.set(material, resource);
    job.report.add(TOTEM.MATERIAL_KEPT, `${quote(material.name)} stays ${library.label(resource.id)}.`);
  }
  return found;
}

/** The scene of a changed GLB. What it has and the record does not hold is reported. */
export async function sceneOf({ bytes, path, job }: Edit, title: string, holds: Feature[]): Promise<Scene> {
  const scene = await job.glb.fromGlb(bytes, path, job);
  spendOnScene(scene, false, job.budget);
  bakeUnheld(scene, title, holds, job.report);
  reportLosses(scene, title, holds, job.report, reflectionLayers(scene));
  return scene;
}

function editSound(original: Sound, { path, bytes, library, job }: Edit): Sound {
  const wave = readWav(bytes);
  if (wave.sampleRate === original.sampleRate && areEqual(wave.samples, decodeSamples(original))) return original;
  if (wave.samples.length === 0) refuseEdit('It has no samples.');
  if (library.archives[0].byteOrder === 'little') refuseEdit("Only the GameCube's sounds can be written.");
  if (wave.channels > 1) job.report.add(TOTEM.SOUND_MIXED, `${quote(path)} has ${wave.channels} channels.`);
  return encodeSound(wave, original);
}

async function editMesh({ id, data }: TypedResource<'MESH'>, edit: Edit): Promise<Mesh> {
  const { job, library } = edit;
  if (skinnedMeshIds(library).has(id))
    refuseEdit(`${library.label(id)} is skinned, and only a static mesh can be replaced.`);
  const scene = await sceneOf(edit, 'A TotemTech MESH', MESH_HOLDS);
  const primitives = flattenScene(scene).flatMap((placed) => placed.primitives);
  const known = await findMaterials(primitives, data, edit);
  const batches = toBatches(primitives.map((part) => ({ ...withStoredUvs(part, known), influences: undefined })));
  if (batches.length === 0) refuseEdit('It has no triangles.');
  if (batches.length > 1)
    refuseEdit(`A MESH holds at most ${plural(MOST_ITEMS, 'vertex', 'vertices')} and as many triangles.`);
  const unknown = primitives.filter(({ material }) => !known.has(material));
  const mesh = batchToMesh(batches[0], new Map([...known, ...(await makeMaterials(unknown, edit.made, job))])).data;
  return { ...mesh, header: { ...mesh.header, subtype: data.header.subtype }, collision: data.collision };
}

export async function applyEdit(resource: Resource, edit: Edit): Promise<Resource> {
  const { path, bytes, job } = edit;
  const extension = extensionOf(path);
  if (resource.type === 'LOD' && extension === '.json') return { ...resource, data: editLod(resource.data, edit) };
  if (resource.type === 'MESH' && extension === '.glb') return { ...resource, data: await editMesh(resource, edit) };
  if (resource.type === 'SOUND' && extension === '.wav') return { ...resource, data: editSound(resource.data, edit) };
  if (resource.type === 'BITMAP' && extension === '.png') {
    return { ...resource, data: imageToBitmap(await decodeImage(bytes, job.limits), path, job, resource.data) };
  }
  return refuseEdit(`A ${typeNameOf(resource)} cannot be made from this file; only its raw record can be changed.`);
}

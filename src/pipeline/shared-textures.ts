// One folder of images for many glTF files. Names are settled after a model is made, since workers cannot agree on them.

import { contentKey } from '../core/binary/bytes.js';
import { createContext } from '../core/context.js';
import { Reporter } from '../core/diagnostics.js';
import type { FileSource } from '../core/files/file-source.js';
import { decodeUriPath, encodeUriPath, fileNameOf, joinPath, stemOf } from '../core/files/paths.js';
import type { Limits } from '../core/limits.js';
import { AWAITED, type Draft, type OutputPlan } from '../core/output-plan.js';
import { readGltf } from '../formats/gltf/document/read.js';
import { withJson } from '../formats/gltf/document/write.js';
import { TextureOutput } from '../textures/output.js';
import type { OutputSite } from '../textures/site.js';

/** A missing image must not be given a name under which another model's image stands. */
function awaitedName(name: string, folder: string, site: OutputSite): string {
  const isTaken = site.plan.namesakesOf(joinPath(folder, name)).some(({ content }) => content !== AWAITED);
  if (isTaken) return awaitedName(name.replace(/(?=\.\w+$)/, '_missing'), folder, site);
  site.kept.push({ path: joinPath(folder, name), content: AWAITED });
  return name;
}

/** A glTF that was written with `texturesTo`, with each image that the folder has or will have referred to once. */
export async function shareTextures(
  { files: [model, ...others] }: Draft,
  folder: string,
  plan: OutputPlan,
  { files, limits }: { files: FileSource; limits?: Partial<Limits> },
): Promise<Draft> {
  const site: OutputSite = { plan, kept: [], userOf: async () => 'others' };
  // The glTF's URI is all that names such a file, so another name is no news.
  const context = { ...createContext({ limits, report: new Reporter() }), files, site };
  const output = new TextureOutput(context, { folder, folderIs: 'shared' });
  const names = new Map<string, string>();
  const byContent = new Map<string, string>();
  for (const { path, bytes } of others.filter(({ attached }) => !attached)) {
    const content = contentKey(bytes);
    const known = byContent.get(content) ?? plan.withContent(folder, content)?.path;
    const name = fileNameOf(known ?? (await output.add({ name: fileNameOf(path), bytes, alpha: 'opaque' })));
    byContent.set(content, name);
    names.set(stemOf(path), name);
  }
  const { json } = readGltf(model.bytes);
  for (const image of json.images ?? []) {
    const wanted = fileNameOf(decodeUriPath(image.uri as string));
    const name = names.get(stemOf(wanted)) ?? awaitedName(wanted, folder, site);
    image.uri = image.uri?.replace(/[^/]*$/, () => encodeUriPath(name));
  }
  const relinked = { ...model, bytes: withJson(model.bytes, json) };
  return { files: [relinked, ...others.filter(({ attached }) => attached), ...output.files], kept: site.kept };
}

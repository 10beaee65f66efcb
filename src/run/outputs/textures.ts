// Gives a draft's textures their names, and makes the model refer to them by those.

import { contentKey } from '../../core/binary/bytes.js';
import { getOrCreate } from '../../core/collections.js';
import { quote, Reporter } from '../../core/diagnostics.js';
import { bytesOfContent, describePath, type OutputFile } from '../../core/files/file-source.js';
import { decodeUriPath, encodeUriPath, fileNameOf } from '../../core/files/paths.js';
import { OUTPUT } from '../../pipeline/output-codes.js';
import type { Draft, SaveResult } from '../../pipeline/save.js';
import type { TextureName, TextureWish } from '../../textures/output.js';
import { ModelsAround } from './models-around.js';
import { assignNames, type Candidate, type TextureToName } from './names.js';
import { type PlannedFile, plannedFiles, type Site } from './plan.js';
import { surveyTexture } from './survey.js';

export interface NamedOutput extends SaveResult, Pick<Draft, 'isUntextured'> {
  /** The textures that the model refers to, and does not write. */
  reused: PlannedFile[];
}

/** A glTF is not written again for other names, since only its URIs change. */
async function relinked(model: OutputFile, wishes: TextureWish[], names: TextureName[]): Promise<OutputFile> {
  const renamed = new Map(wishes.map(({ path }, i) => [fileNameOf(path), names[i].name]));
  if ([...renamed].every(([wanted, name]) => wanted === name)) return model;
  const { readGltf } = await import('../../formats/gltf/document/read.js');
  const { withJson } = await import('../../formats/gltf/document/write.js');
  const { json } = readGltf(model.bytes);
  for (const image of json.images ?? []) {
    image.uri = image.uri?.replace(/[^/]*$/, (name) =>
      encodeUriPath(renamed.get(decodeUriPath(name)) ?? decodeUriPath(name)),
    );
  }
  return { ...model, bytes: withJson(model.bytes, json) };
}

/** Images of equal content in a shared folder are one file, so they get one survey. */
async function surveyAll(wishes: TextureWish[], site: Site): Promise<TextureToName[]> {
  const surveys: TextureToName[] = [];
  const byHash = new Map<unknown, Promise<TextureToName>>();
  const models = new ModelsAround(site, wishes);
  for (const wish of wishes) {
    const key = wish.folderIs === 'shared' && wish.content ? contentKey(await bytesOfContent(wish.content)) : wish;
    surveys.push(await getOrCreate(byHash, key, () => surveyTexture(wish, site, models)));
  }
  return surveys;
}

const differs = ({ told }: TextureWish, { name, isWritten }: TextureName): boolean =>
  told !== undefined && (told.name !== name || (told.isWritten ?? isWritten) !== isWritten);

/**
 * The model's files with its textures. `redraft` writes the model once more, with the names given. If the model
 * `mayMove`, the result is undefined where it is better written into a folder of its own.
 */
export async function withTextures(
  draft: Draft,
  site: Site,
  redraft: (names: TextureName[]) => Promise<Draft>,
  mayMove = false,
): Promise<NamedOutput | undefined> {
  const { wishes } = draft;
  const surveys = await surveyAll(wishes, site);
  const collides = mayMove && site.plan.collisionAmong(plannedFiles(draft.files)) !== undefined;
  const { textures, wantsSubfolder } = assignNames(surveys, collides);
  if (mayMove && wantsSubfolder) return undefined;

  const names = textures.map((chosen, i): TextureName => {
    const { path, identical, name }: Partial<Candidate> = chosen ?? {};
    return { name: name ?? fileNameOf(identical?.path ?? path ?? wishes[i].path), isWritten: !identical };
  });
  const { files, diagnostics } = wishes.some((wish, i) => differs(wish, names[i])) ? await redraft(names) : draft;
  const isLinked = files.length > 0 && wishes.some(({ folderIs }) => folderIs === 'shared');
  const output: NamedOutput = {
    files: isLinked ? [await relinked(files[0], wishes, names), ...files.slice(1)] : [...files],
    reused: [],
    diagnostics,
    isUntextured: draft.isUntextured,
  };
  const report = new Reporter();
  for (const [i, chosen] of files.length > 0 ? textures.entries() : []) {
    const { image, content } = wishes[i];
    if (!chosen) {
      const [other] = surveys[i].candidates[0].others;
      const message = other
        ? `${quote(describePath(site.files, other.path))} is not the model's ${quote(image.name)}.`
        : `A model beside the output names another ${quote(image.name)}.`;
      report.add(OUTPUT.TEXTURE_NOT_COPIED, message, { subjects: [image.name] });
    } else if (textures.indexOf(chosen) < i) continue;
    else if (chosen.identical) output.reused.push(chosen.identical);
    else if (!output.files.some(({ path }) => path === chosen.path))
      output.files.push({ path: chosen.path, bytes: await bytesOfContent(content as Uint8Array) });
  }
  return { ...output, diagnostics: [...diagnostics, ...report.diagnostics] };
}

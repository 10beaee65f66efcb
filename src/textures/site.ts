// What is there already where a model's textures are to go, and who relies on it.

import { contentKey } from '../core/binary/bytes.js';
import { areEqual } from '../core/collections.js';
import type { Context } from '../core/context.js';
import { RelicmeshError } from '../core/diagnostics.js';
import { type FileSource, spellingsOf } from '../core/files/file-source.js';
import { extensionOf, foldPath, joinPath } from '../core/files/paths.js';
import { OutputPlan, type PlannedFile } from '../core/output-plan.js';
import { decodeImage } from '../image/codec.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';
import { fillUnusedAlpha } from '../image/rgba.js';
import { equalPixels, pixelsOf } from '../scene/materials/images.js';
import type { SceneImage } from '../scene/types.js';

/** `output` is the file that the model being written will replace, and no model beside it. */
export type TextureUser = 'output' | 'others' | 'nobody';

/** The place of one model in the plan of a run. */
export interface OutputSite {
  plan: OutputPlan;
  /** The same files as listed earlier in the run. The plan knows what has come since, so no model lists a folder anew. */
  listed?: FileSource;
  /** The output folder, if the model stands in it as it stood in the input's. */
  tree?: string;
  /** Receives the textures that the model refers to, and that are left alone. */
  kept: PlannedFile[];
  /** Receives the images because of which a texture file could not keep its name. */
  rivals?: string[];
  /** Which of the models in the output's folder name a texture with this stem. */
  userOf(stem: string): Promise<TextureUser>;
}

/** What only the command knows of a site. */
export type Surroundings = Pick<OutputSite, 'listed' | 'tree'>;

export interface SiteContext extends Context {
  /** What is there already. */
  files: FileSource;
  site?: OutputSite;
}

export function siteOf({ site }: SiteContext): OutputSite {
  return site ?? { plan: new OutputPlan('one model'), kept: [], userOf: async () => 'nobody' };
}

/** An image file that is there, or that the plan has promised. */
export interface Namesake extends PlannedFile {
  /** Absent until it is written. */
  bytes?: Uint8Array;
}

/** The image files with a stem, in any letter case: those with the `preferred` extensions first, in that order. */
export async function namesakesIn(
  context: SiteContext,
  folder: string,
  stem: string,
  preferred: string[],
): Promise<Namesake[]> {
  const { files } = context;
  const { plan, listed = files } = siteOf(context);
  const namesakes: Namesake[] = [];
  for (const extension of new Set([...preferred, ...IMAGE_EXTENSIONS.keys()])) {
    const planned = plan.at(joinPath(folder, stem + extension));
    const found: Namesake[] = [];
    const spelt = (await spellingsOf(listed, folder, stem + extension)).map((name) => joinPath(folder, name));
    for (const path of planned ? new Set([planned.path, ...spelt]) : spelt) {
      const bytes = await files.read(path);
      if (bytes) found.push({ path, bytes, content: contentKey(bytes) });
    }
    namesakes.push(...(planned && !found.some(({ content }) => content === planned.content) ? [planned] : found));
  }
  return namesakes;
}

/** Whether a file has the bytes or the pixels of an image. */
export async function showsImage({ bytes }: Namesake, image: SceneImage, { limits }: Context): Promise<boolean> {
  if (!bytes) return false;
  if (image.bytes && areEqual(image.bytes, bytes)) return true;
  try {
    const shown = await decodeImage(bytes, limits);
    const pixels = await pixelsOf(image, limits);
    if (!pixels) return false;
    return equalPixels(shown, shown.wasClear ? fillUnusedAlpha({ ...pixels, data: pixels.data.slice() }) : pixels);
  } catch (error) {
    if (error instanceof RelicmeshError) return false;
    throw error;
  }
}

/**
 * Whether a new file at `path` may replace or shadow its `rivals`, the different images with its stem. It may if it is
 * an edit: only the model that is being replaced shows them.
 */
export async function mayDisplace(rivals: Namesake[], path: string, stem: string, site: OutputSite): Promise<boolean> {
  const { plan } = site;
  if (rivals.some((rival) => plan.isInput(rival.path) || plan.at(rival.path))) return false;
  const user = await site.userOf(stem);
  if (user !== 'nobody') return user === 'output';
  // Replacing a file is seen, and needs --force. Shadowing one would be silent.
  return plan.scope === 'one model' && rivals.every((rival) => foldPath(rival.path) === foldPath(path));
}

export function hasExtensionIn({ path }: Namesake, extensions: string[]): boolean {
  return extensions.includes(extensionOf(path));
}

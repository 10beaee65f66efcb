// What is there already where a model's textures are to go, as the data that `assignNames` decides by.

import { contentKey, crc32 } from '../../core/binary/bytes.js';
import { areEqual } from '../../core/collections.js';
import type { RunCache } from '../../core/files/cache.js';
import {
  baseNameOf,
  bytesOfContent,
  type FileSource,
  foldName,
  listFolder,
  memoryFiles,
  overlayFiles,
  spellingsOf,
} from '../../core/files/file-source.js';
import {
  extensionOf,
  folderOf,
  foldPath,
  isBelow,
  joinPath,
  stemOf,
  withoutExtension,
} from '../../core/files/paths.js';
import type { Limits } from '../../core/limits.js';
import { attempt } from '../../core/recover.js';
import { decodeImage } from '../../image/codec.js';
import { IMAGE_EXTENSIONS } from '../../image/formats.js';
import { fillUnusedAlpha } from '../../image/rgba.js';
import { formatsWithExtension } from '../../pipeline/detect.js';
import { openInput } from '../../pipeline/input.js';
import { equalPixels, isMissing, pixelsOf } from '../../scene/materials/images.js';
import { allImages } from '../../scene/traverse.js';
import { splitImageName, type TextureWish } from '../../textures/output.js';
import { type Candidate, isUsable, type TextureToName } from './names.js';
import type { OutputPlan, PlannedFile } from './plan.js';

/** Where one model is written. */
export interface Site {
  output: string;
  /** What is there already. */
  files: FileSource;
  plan: OutputPlan;
  cache: RunCache;
  limits: Limits;
  /** `force` for one model is consent to replace the texture that an error named. For a batch it is not. */
  isAlone: boolean;
  /** The output folder, if the model stands in it as it stood in the input's. */
  tree?: string;
}

/** An image file that is there, or that the plan has reserved. */
interface Namesake extends PlannedFile {
  /** Absent until it is written. */
  bytes?: Uint8Array;
}

/** The image files with a stem, in any letter case: those with the `preferred` extensions first, in that order. */
async function namesakesIn(
  { files, plan }: Site,
  folder: string,
  stem: string,
  preferred: string[],
): Promise<Namesake[]> {
  const namesakes: Namesake[] = [];
  for (const extension of new Set([...preferred, ...IMAGE_EXTENSIONS.keys()])) {
    const planned = plan.at(joinPath(folder, stem + extension));
    const found: Namesake[] = [];
    for (const name of await spellingsOf(files, folder, stem + extension)) {
      const path = joinPath(folder, name);
      const bytes = await files.read(path);
      if (bytes) found.push({ path, bytes, hash: contentKey(bytes) });
    }
    namesakes.push(...(planned && !found.some(({ hash }) => hash === planned.hash) ? [planned] : found));
  }
  return namesakes;
}

const bytesOf = ({ content }: TextureWish): Promise<Uint8Array> => bytesOfContent(content as Uint8Array);

async function showsTexture({ path, bytes, hash }: Namesake, wish: TextureWish, { limits }: Site): Promise<boolean> {
  const { image } = wish;
  if (bytes && image.bytes && areEqual(image.bytes, bytes)) return true;
  const hasPixels = async (file: Uint8Array): Promise<boolean | undefined> => {
    const shown = await decodeImage(file, limits);
    const pixels = await pixelsOf(image, limits);
    return (
      pixels && equalPixels(shown, shown.wasClear ? fillUnusedAlpha({ ...pixels, data: pixels.data.slice() }) : pixels)
    );
  };
  if (bytes && (await attempt(() => hasPixels(bytes)))) return true;
  // A format that loses detail never gives the pixels back, but gives the same bytes each time.
  return extensionOf(path) === extensionOf(wish.path) && contentKey(await bytesOf(wish)) === hash;
}

/** The extensions that the game tries for a texture, in its order. */
const triedFor = ({ alsoFoundIn, path }: TextureWish): string[] => [
  ...new Set([...(alsoFoundIn?.extensions ?? []), extensionOf(path)]),
];

async function candidateAt(wanted: string, wish: TextureWish, site: Site): Promise<Candidate> {
  const tried = triedFor(wish);
  const namesakes: Namesake[] = [];
  for (const folder of [folderOf(wanted), ...(wish.alsoFoundIn?.folders ?? [])])
    namesakes.push(...(await namesakesIn(site, folder, stemOf(wanted), tried)));
  const path = namesakes.find((file) => foldPath(file.path) === foldPath(wanted))?.path ?? wanted;
  const shown = namesakes.find((file) => tried.includes(extensionOf(file.path)));
  const others: PlannedFile[] = [];
  for (const file of shown ? new Set([shown, ...namesakes]) : namesakes) {
    const planned = { path: file.path, hash: file.hash };
    const isSame = await showsTexture(file, wish, site);
    if (isSame && file === shown) return { path, identical: planned, others: [] };
    const wasBesideIt = file !== shown && wish.copy?.namesakes.includes(file.hash);
    if (!isSame && !wasBesideIt) others.push(planned);
  }
  return { path, others };
}

/** The folded stems of the textures that a model names. It is opened without them, which is quick. */
async function textureStemsOf(path: string, { files, limits, cache }: Site): Promise<Set<string>> {
  const bytes = await attempt(() => files.read(path));
  const read: FileSource['read'] = async (wanted) => (extensionOf(wanted) === '.bin' ? files.read(wanted) : undefined);
  const open = async (model: Uint8Array): Promise<string[]> => {
    const { codec, document, job } = await openInput(model, { path, files: { read }, limits });
    const images = 'toScene' in codec ? allImages(await codec.toScene(document, job)) : [];
    return images.filter(isMissing).map(({ name }) => foldName(splitImageName(name)[0]));
  };
  if (!bytes) return new Set();
  return cache.once(['texture stems', path, contentKey(bytes)], async () => new Set(await attempt(() => open(bytes))));
}

/** Whether a texture may replace or shadow the different images of its stem: only the model being replaced shows them. */
async function isEdit({ path, others }: Candidate, wish: TextureWish, site: Site): Promise<boolean> {
  const { plan, output, files, isAlone } = site;
  const tried = triedFor(wish);
  const triedEarlier = tried.slice(0, tried.indexOf(extensionOf(path)));
  const hidesIt = (other: string): boolean =>
    folderOf(other) === folderOf(path) && triedEarlier.includes(extensionOf(other));
  if (wish.folderIs === 'shared') return false;
  if (others.some((other) => hidesIt(other.path) || plan.isInput(other.path) || plan.at(other.path))) return false;
  if (wish.folderIs === 'private') return true;
  const shows = async (model: string): Promise<boolean> =>
    (await textureStemsOf(model, site)).has(foldName(stemOf(path)));
  // An image that no model shows may be replaced, which is seen and needs --force. Shadowing it would be silent.
  const isOnlyReplacing = isAlone && others.every((other) => foldPath(other.path) === foldPath(path));
  if (!isOnlyReplacing && !(await shows(output))) return false;
  for (const name of await listFolder(files, folderOf(output))) {
    const neighbour = joinPath(folderOf(output), name);
    const isModel = formatsWithExtension(name).some(({ kind }) => kind === 'model');
    if (isModel && foldPath(neighbour) !== foldPath(output) && (await shows(neighbour))) return false;
  }
  return true;
}

const withSuffix = (path: string, suffix: string): string => {
  const stem = withoutExtension(path);
  return `${stem}_${suffix}${path.slice(stem.length)}`;
};

/** A missing image must not get a name under which another model's image stands. */
async function placeholderFor(path: string, site: Site): Promise<Candidate> {
  // The listing is recorded, so that the name is given anew when an image of that name comes or goes.
  await listFolder(site.files, folderOf(path), baseNameOf(path));
  const isTaken = site.plan.namesakesOf(path).some(({ hash }) => hash !== '');
  return isTaken
    ? placeholderFor(withSuffix(path, 'missing'), site)
    : { path, identical: { path, hash: '' }, others: [] };
}

/** In a tree that the run mirrors, a copied texture keeps its place; elsewhere only if it is there already. */
async function placesOfCopy(mirrored: string, wish: TextureWish, site: Site): Promise<Candidate[]> {
  const far = mirrored === wish.path ? undefined : await candidateAt(mirrored, wish, site);
  const isInTree = site.tree !== undefined && isBelow(site.tree, mirrored);
  if (far?.identical || (far && isInTree && isUsable(far))) return [far];
  return [await candidateAt(wish.path, wish, site)];
}

/** Its own name; and if different images have that, one with a hash of its content, which is the same in every run. */
async function namesOfNew(wish: TextureWish, site: Site): Promise<Candidate[]> {
  const known = wish.folderIs === 'shared' && site.plan.withHash(folderOf(wish.path), contentKey(await bytesOf(wish)));
  if (known) {
    site.cache.note({ side: 'output', kind: 'read', path: known.path, answer: known.hash });
    return [{ path: known.path, identical: known, others: [] }];
  }
  const candidates = [await candidateAt(wish.path, wish, site)];
  while (!candidates.some(isUsable)) {
    const hash = crc32(await bytesOf(wish))
      .toString(16)
      .padStart(8, '0')
      .slice(2);
    const suffix = candidates.length > 1 ? `${hash}_${candidates.length}` : hash;
    candidates.push(await candidateAt(withSuffix(wish.path, suffix), wish, site));
  }
  return candidates;
}

export async function surveyTexture(wish: TextureWish, given: Site): Promise<TextureToName> {
  const { content, copy, image, packed } = wish;
  const inArchives = packed && memoryFiles(packed.map(({ path, bytes }) => [path, bytes]));
  const site = inArchives ? { ...given, files: overlayFiles(given.files, inArchives, given.files) } : given;
  if (!content) return { candidates: [await placeholderFor(wish.path, site)], prefersSubfolder: false };
  const candidates = await (copy ? placesOfCopy(copy.mirrored, wish, site) : namesOfNew(wish, site));
  const [first] = candidates;
  if (!isUsable(first) && !candidates.some(({ identical }) => identical))
    first.isEdit = await isEdit(first, wish, site);
  const isTakenInRun = first.others.some(({ path }) => folderOf(path) === folderOf(site.output) && site.plan.at(path));
  // A model that is there already stays where it is.
  const prefersSubfolder = isTakenInRun && image.path !== undefined && !(await site.files.read(site.output));
  return { candidates, prefersSubfolder };
}

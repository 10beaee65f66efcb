// What is there already where a model's textures are to go, as the data that `assignNames` decides by.

import { contentKey, crc32 } from '../../core/binary/bytes.js';
import { areEqual } from '../../core/collections.js';
import {
  baseNameOf,
  bytesOfContent,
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
import { attempt } from '../../core/recover.js';
import { decodeImage } from '../../image/codec.js';
import { IMAGE_EXTENSIONS } from '../../image/formats.js';
import { fillUnusedAlpha, type RgbaImage } from '../../image/rgba.js';
import { equalPixels, pixelsOf } from '../../scene/materials/images.js';
import type { Texture } from '../../scene/types.js';
import { foldedStemOf, type TextureWish } from '../../textures/output.js';
import type { ModelsAround } from './models-around.js';
import { type Candidate, isUsable, type TextureToName } from './names.js';
import type { PlannedFile, Site } from './plan.js';
import { nameFor, placeFor, type Reference, referencesOf } from './references.js';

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

/** Whether a texture may replace or shadow the different images of its stem: only the model being replaced shows them. */
async function isEdit(
  { path, others, isTaken }: Candidate,
  wish: TextureWish,
  site: Site,
  models: ModelsAround,
): Promise<boolean> {
  const { plan, isAlone } = site;
  const tried = triedFor(wish);
  const triedEarlier = tried.slice(0, tried.indexOf(extensionOf(path)));
  const hidesIt = (other: string): boolean =>
    folderOf(other) === folderOf(path) && triedEarlier.includes(extensionOf(other));
  if (wish.folderIs === 'shared' || isTaken) return false;
  if (others.some((other) => hidesIt(other.path) || plan.isInput(other.path) || plan.at(other.path))) return false;
  if (wish.folderIs === 'private') {
    // A file in a level's own folder hides those of other folders from that level alone.
    const own = others
      .map((other) => other.path)
      .filter((other) => foldPath(folderOf(other)) === foldPath(folderOf(path)));
    return own.length === 0 || !(await models.isShownElsewhere(own));
  }
  // The models that show an image in one of the game's archives lie in archives too.
  if (wish.packed) return false;
  // An image that no model shows may be replaced, which is seen and needs --force. Shadowing it would be silent.
  const isOnlyReplacing = isAlone && others.every((other) => foldPath(other.path) === foldPath(path));
  const isShown = ({ image }: Texture): boolean => foldedStemOf(image.name) === foldedStemOf(path);
  if (!isOnlyReplacing && !(await models.replaced()).some(isShown)) return false;
  return (
    (await models.shownBeside(path)).length === 0 && !(await models.isShownElsewhere(others.map((other) => other.path)))
  );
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
async function placesOfCopy(
  mirrored: string,
  wish: TextureWish,
  site: Site,
  models: ModelsAround,
): Promise<Candidate[]> {
  const far = mirrored === wish.path ? undefined : await candidateAt(mirrored, wish, site);
  const isInTree = site.tree !== undefined && isBelow(site.tree, mirrored);
  if (far?.identical || (far && isInTree && isUsable(far))) return [far];
  const near = await candidateAt(wish.path, wish, site);
  const mayHide = !near.identical && near.others.length === 0 && folderOf(near.path) === folderOf(site.output);
  return [{ ...near, isTaken: mayHide && (await wouldRepaint(near.path, wish, site, models)) }];
}

/** Whether a model beside the output has the name for another image, and would show the texture in its place. */
async function wouldRepaint(path: string, wish: TextureWish, site: Site, models: ModelsAround): Promise<boolean> {
  for (const { bytes, path: found = '' } of await models.shownBeside(path)) {
    if (!bytes || !(await showsTexture({ path: found, bytes, hash: contentKey(bytes) }, wish, site))) return true;
  }
  return false;
}

/**
 * Its own name; and if different images have that, one with a hash of its content, which is the same in every run.
 * `hasNamesake` says that one lies in another folder, where a file under its own name could hide it.
 */
async function namesOfNew(
  wish: TextureWish,
  site: Site,
  models: ModelsAround,
  hasNamesake = false,
): Promise<Candidate[]> {
  const known = wish.folderIs === 'shared' && site.plan.withHash(folderOf(wish.path), contentKey(await bytesOf(wish)));
  if (known) {
    site.cache.note({ side: 'output', kind: 'read', path: known.path, answer: known.hash });
    return [{ path: known.path, identical: known, others: [] }];
  }
  const candidates = [await candidateAt(wish.path, wish, site)];
  const [first] = candidates;
  if (!first.identical) {
    const mayHide = !wish.folderIs && first.others.length === 0;
    first.isTaken = hasNamesake || (mayHide && (await wouldRepaint(first.path, wish, site, models)));
  }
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

/** The reference, if it serves the texture as it is. */
async function unchanged(reference: Reference, wish: TextureWish, site: Site): Promise<Candidate | undefined> {
  const { name, isInUse, target, shown } = reference;
  const { source, needsFormat } = wish.reference ?? {};
  if (needsFormat && extensionOf(target?.path ?? name) !== extensionOf(wish.path)) return undefined;
  if (!target) {
    // The game finds it where no search from here does, as it did when the model was read.
    const placeholder = { path: wish.path, hash: '' };
    return isInUse && source === 'unedited' ? { path: wish.path, name, identical: placeholder, others: [] } : undefined;
  }
  const planned = site.plan.at(target.path);
  if (planned && planned.hash !== target.hash) return undefined;
  const pixels = shown?.pixels && (await pixelsOf(wish.image, site.limits));
  const isSame = (pixels && equalPixels(shown.pixels as RgbaImage, pixels)) || (await showsTexture(target, wish, site));
  return isSame
    ? { path: target.path, name, identical: { path: target.path, hash: target.hash }, others: [] }
    : undefined;
}

/** A texture keeps the name that its game knows it by, unless that has to go on leading to another image. */
async function namesOfReferenced(wish: TextureWish, site: Site, models: ModelsAround): Promise<Candidate[]> {
  const references = await referencesOf(wish, site, models);
  for (const reference of references) {
    const kept = await unchanged(reference, wish, site);
    if (kept) return [kept];
  }
  const [reference] = references;
  if (!reference) return namesOfNew(wish, site, models);
  const { target, isInUse } = reference;
  const path = placeFor(wish, reference, site);
  const isElsewhere = target
    ? folderOf(target.path) !== folderOf(path)
    : isInUse && wish.reference?.source === 'unknown';
  const candidates = await namesOfNew({ ...wish, path }, site, models, isElsewhere);
  return candidates.map((each) => ({
    ...each,
    name: nameFor(each.identical?.path ?? each.path, wish, reference, site),
  }));
}

export async function surveyTexture(wish: TextureWish, given: Site, models: ModelsAround): Promise<TextureToName> {
  const { content, copy, image, packed, reference } = wish;
  const inArchives = packed && memoryFiles(packed.map(({ path, bytes }) => [path, bytes]));
  const site = inArchives ? { ...given, files: overlayFiles(given.files, inArchives, given.files) } : given;
  if (!content) return { candidates: [await placeholderFor(wish.path, site)], prefersSubfolder: false };
  const namesOf = reference ? namesOfReferenced : namesOfNew;
  const candidates = await (copy ? placesOfCopy(copy.mirrored, wish, site, models) : namesOf(wish, site, models));
  const [first] = candidates;
  if (!isUsable(first) && !candidates.some(({ identical }) => identical))
    first.isEdit = await isEdit(first, wish, site, models);
  const isTakenInRun = first.others.some(({ path }) => folderOf(path) === folderOf(site.output) && site.plan.at(path));
  // A model that is there already stays where it is.
  const prefersSubfolder = isTakenInRun && image.path !== undefined && !(await site.files.read(site.output));
  return { candidates, prefersSubfolder };
}

// A scene as a mod: a PKM with a level, its map and its textures. The other entries of one that is there stay as they are.

import { CORE } from '../../../../core/codes.js';
import { areEqual } from '../../../../core/collections.js';
import { quote, RelicmeshError, Reporter } from '../../../../core/diagnostics.js';
import {
  baseNameOf,
  bytesOfContent,
  type FileSource,
  listFolder,
  memoryFiles,
  type OutputFile,
  overlayFiles,
} from '../../../../core/files/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  foldPath,
  joinPath,
  relativePath,
  safeFileName,
  stemOf,
  withoutExtension,
} from '../../../../core/files/paths.js';
import { recover } from '../../../../core/recover.js';
import { asciiName } from '../../../../core/text/ascii.js';
import type { WrittenFiles } from '../../../../formats/format.js';
import { type PackedArchive, type PakEntry, readDirectory } from '../../../../formats/painkiller/document/pak.js';
import { withEntries, writePacked } from '../../../../formats/painkiller/document/pak-write.js';
import { refuseLoss, WITHOUT_MERGE } from '../../../../formats/replace.js';
import { cloneScene } from '../../../../scene/clone.js';
import { equalPixels, pixelsOf } from '../../../../scene/materials/images.js';
import type { Scene } from '../../../../scene/types.js';
import type { TextureName, TextureWish } from '../../../../textures/output.js';
import { filesOf } from '../../folders/mount.js';
import type { LevelJob } from '../../folders/texture-search.js';
import { levelExtras } from '../extras.js';
import { GameFiles } from '../folders/game-files.js';
import { isMultiplayer } from '../rules/classes.js';
import { writeLevel } from './index.js';

/** The level file's entry. A level keeps its name, unless the archive is named for another, as "DM_Yard.pkm" is. */
function levelEntryOf(scene: Scene, entries: string[], path: string): string {
  const legal = (name: string): string => safeFileName(asciiName(name).replace(/[. ]/g, '_'));
  const entryOf = (name: string): string => `Levels/${name}/${name}.CLevel`;
  const find = (name: string): string | undefined =>
    entries.find((entry) => foldPath(entry) === foldPath(entryOf(name)));
  const named = legal(stemOf(path));
  const { level = named } = levelExtras(scene);
  const isRenamed = isMultiplayer(named) && !named.toLowerCase().startsWith(level.toLowerCase());
  return find(level) ?? find(named) ?? entryOf(isRenamed ? named : legal(level));
}

/** The image files that the game could take for a wish, the one that it would take first. */
async function namesakesOf({ path, alsoFoundIn }: TextureWish, files: FileSource): Promise<string[]> {
  const paths: string[] = [];
  for (const folder of [folderOf(path), ...(alsoFoundIn?.folders ?? [])]) {
    const names = await listFolder(files, folder, baseNameOf(path));
    for (const extension of alsoFoundIn?.extensions ?? [extensionOf(path)])
      paths.push(
        ...names
          .filter((name) => foldPath(name) === foldPath(stemOf(path) + extension))
          .map((name) => joinPath(folder, name)),
      );
  }
  return paths;
}

/** Undefined if the game finds this image already. */
async function textureFileOf(
  wish: TextureWish,
  files: FileSource,
  { limits }: LevelJob,
): Promise<OutputFile | undefined> {
  const { path, image, content } = wish;
  const namesakes = await namesakesOf(wish, files);
  const bytes = namesakes.length > 0 ? await files.read(namesakes[0]) : undefined;
  if (!content || (bytes && image.bytes && areEqual(bytes, image.bytes))) return undefined;
  const found = bytes && (await recover(() => pixelsOf({ name: namesakes[0], bytes, alpha: 'opaque' }, limits)));
  const wanted = found && (await pixelsOf(image, limits));
  if (found && wanted && equalPixels(found, wanted)) return undefined;
  const encoded = await bytesOfContent(content);
  if (bytes && areEqual(bytes, encoded)) return undefined;
  // The map's own folder may have the image in a format that the game would prefer.
  const removes = namesakes.filter((each) => foldPath(withoutExtension(each)) === foldPath(withoutExtension(path)));
  return { path, bytes: encoded, removes };
}

export async function sceneToMod(scene: Scene, job: LevelJob): Promise<WrittenFiles> {
  const { path, options } = job;
  if (extensionOf(path) === '.pak')
    throw new RelicmeshError(
      { ...CORE.NOT_POSSIBLE, advice: 'Write a .pkm, or Levels/<Name>/<Name>.CLevel.' },
      `A level is written as a PKM, and ${quote(fileNameOf(path))} is a PAK.`,
    );
  const data = folderOf(path);
  const before = await job.files.read(path);
  const read = (): PackedArchive | undefined => (before?.length ? readDirectory(before, job) : undefined);
  const archive = options.force ? recover(read) : read();
  const entries = archive ? [...filesOf(archive, job)] : [];
  const own = overlayFiles(
    memoryFiles(entries.map(([name, content]) => [joinPath(data, name), content])),
    memoryFiles(),
    job.files,
  );
  const entryNames = entries.map(([name]) => name);
  const levelPath = joinPath(data, levelEntryOf(scene, entryNames, path));
  // A level that is new to the archive brings all that it has, whatever lies around the archive.
  const game = new GameFiles(job, data, { files: own, standsAlone: !(await own.read(levelPath)) });

  const write = async (
    given: Scene,
    report: Reporter,
    names?: TextureName[],
  ): Promise<[WrittenFiles, TextureWish[]]> => {
    const textureWishes = { wishes: [], names };
    return [
      await writeLevel(given, own, game, { ...job, path: levelPath, report, textureWishes }),
      textureWishes.wishes,
    ];
  };
  // What a map calls a texture depends on whether its file is written, which only its wish can tell.
  const [, wishes] = await write(cloneScene(scene), new Reporter());
  const textures: (OutputFile | undefined)[] = [];
  for (const wish of wishes) textures.push(await textureFileOf(wish, await game.with('Textures'), job));
  const names = wishes.map((wish, at) => ({ name: fileNameOf(wish.path), isWritten: textures[at] !== undefined }));
  const [level] = await write(scene, job.report, names);

  const files = [...level, ...textures.filter((file) => file !== undefined)];
  const entryOf = (each: string): string => relativePath(data, each) as string;
  const removed = files.flatMap(({ removes = [] }) => removes.map(entryOf));
  const map = level.find((file) => /\.mpk$/i.test(file.path));
  if (map && !map.attached && (await own.read(map.path)))
    refuseLoss(job, path, [entryOf(map.path)], 'map', WITHOUT_MERGE);
  // The game builds the collision cache of a changed map again.
  const cache = map && `${foldPath(entryOf(joinPath(folderOf(map.path), 'MOPPCode', fileNameOf(map.path))))}/`;
  for (const name of entryNames) if (cache && foldPath(name).startsWith(cache)) removed.push(name);

  const changed: PakEntry[] = [];
  for (const file of files) {
    const former = await own.read(file.path);
    if (!former || !areEqual(former, file.bytes)) changed.push({ name: entryOf(file.path), data: file.bytes });
  }
  const isKept = archive && changed.length + removed.length === 0;
  const packed = (): Uint8Array =>
    writePacked(withEntries(archive ?? { isCompressed: true, entries: [] }, changed, removed, job), job);
  return [{ path, bytes: isKept ? (before as Uint8Array) : packed(), stored: level[0].stored }];
}

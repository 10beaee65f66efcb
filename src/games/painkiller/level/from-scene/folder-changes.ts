// What a write does to the files of a level's folder.
import { areEqual } from '../../../../core/collections.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  foldPath,
  joinPath,
  portablePath,
  safeFileName,
  stemOf,
  withoutExtension,
} from '../../../../core/files/paths.js';
import { isMeshSettings, type LevelFolder } from '../folders/level-folder.js';
import type { WrittenMap } from './map.js';

/** All paths are from the level's folder. */
export class FolderChanges {
  /** The files as they will be, by their folded paths. */
  readonly #files = new Map<string, { file: string; bytes: Uint8Array }>();
  readonly #before = new Map<string, { file: string; bytes: Uint8Array }>();
  /** How the folders that are there are spelt, by their folded paths. */
  readonly #folders = new Map<string, string>();

  constructor({ entities, others }: LevelFolder) {
    for (const { file, bytes } of [...entities, ...[...others].map(([file, bytes]) => ({ file, bytes }))]) {
      for (const files of [this.#files, this.#before]) files.set(foldPath(file), { file, bytes });
      this.#folders.set(foldPath(folderOf(file)), folderOf(file));
    }
  }

  get(file: string): Uint8Array | undefined {
    return this.#files.get(foldPath(file))?.bytes;
  }

  put(given: string, bytes: Uint8Array): void {
    const wanted = portablePath(given);
    const folder = this.#folders.get(foldPath(folderOf(wanted))) ?? folderOf(wanted);
    const file = this.#before.get(foldPath(given))?.file ?? joinPath(folder, fileNameOf(wanted));
    this.#files.set(foldPath(file), { file, bytes });
  }

  remove(file: string): void {
    this.#files.delete(foldPath(file));
  }

  get changed(): { file: string; bytes: Uint8Array }[] {
    return [...this.#files].flatMap(([key, now]) => {
      const before = this.#before.get(key);
      return before && areEqual(before.bytes, now.bytes) ? [] : now;
    });
  }

  get removed(): string[] {
    return [...this.#before].flatMap(([key, { file }]) => (this.#files.has(key) ? [] : file));
  }

  /** The game runs a script that has an entity's name after that entity, so a copied or renamed one gets it too. */
  copyScript(from: string, to: string): void {
    const [script, copy] = [this.get(`${withoutExtension(from)}.lua`), `${withoutExtension(to)}.lua`];
    if (script && !this.get(copy)) this.put(copy, script);
  }

  /** Gives each renamed, copied or divided mesh the `MapEntities` of the mesh that it was. `carried` are the scene's own. */
  followMeshes(meshes: WrittenMap['names'], carried: Map<string, Uint8Array>): void {
    const fold = (name: string): string => name.toLowerCase();
    const present = new Set(meshes.map(({ name }) => fold(name)));
    const copies: [file: string, bytes: Uint8Array][] = [];
    for (const [file, asCarried] of [...carried].filter(([each]) => isMeshSettings(each))) {
      const heirs = meshes.filter(({ before }) => fold(before ?? '') === fold(stemOf(file))).map(({ name }) => name);
      const renamed = heirs.filter((name) => fold(name) !== fold(stemOf(file)) && safeFileName(name) === name);
      if (renamed.length === 0) continue;
      // Where another mesh has taken the name, the file there may be that mesh's already.
      const isTaken = present.has(fold(stemOf(file))) && renamed.length === heirs.length;
      for (const name of renamed) {
        const path = `${folderOf(file)}/${name}${file.slice(-extensionOf(file).length)}`;
        copies.push([path, isTaken ? asCarried : (this.get(file) ?? this.get(path) ?? asCarried)]);
      }
      if (renamed.length === heirs.length) this.remove(file);
    }
    for (const [file, bytes] of copies) this.put(file, bytes);
  }
}

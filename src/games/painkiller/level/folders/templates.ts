// An entity is a copy of its `BaseObj`, a class or a template, with its own values applied.
import { getOrCreate } from '../../../../core/collections.js';
import { quote } from '../../../../core/diagnostics.js';
import { type FileSource, memoryFiles } from '../../../../core/files/file-source.js';
import { fileNameOf, joinPath } from '../../../../core/files/paths.js';
import type { Job } from '../../../../formats/format.js';
import { PAINKILLER } from '../../../../formats/painkiller/codes.js';
import { readEntity } from '../../../../formats/painkiller/document/entity.js';
import { type OwnValues, ownValuesOf, withValues } from '../../../../formats/painkiller/document/entity-values.js';
import type { EntityTable } from '../../../../formats/painkiller/document/lua-values.js';
import { spellFolder } from '../../folders/layout.js';
import { readNeighbour } from '../../folders/neighbours.js';
import { classOfFile, defaultsOf, nameOfFile } from '../rules/classes.js';
import type { GameFiles } from './game-files.js';
import { filesBelow, type LevelFolder } from './level-folder.js';

export interface Base {
  object: EntityTable;
  /** The file names of the templates that it comes from, the nearest first, in lower case. */
  templates: string[];
  /** The one of them that was not found. */
  missing?: string;
}

export class Templates {
  /** By file name in lower case. Of two with one name, the first that is found counts. */
  readonly #places = new Map<string, { files: FileSource; path: string; isEntity: boolean }>();
  readonly #values = new Map<string, Promise<OwnValues | undefined>>();

  private constructor(private readonly job: Job) {}

  static async open(game: GameFiles, { entities, others }: LevelFolder, job: Job): Promise<Templates> {
    const templates = new Templates(job);
    const add = (files: FileSource, path: string, isEntity = false): void => {
      if (classOfFile(path))
        getOrCreate(templates.#places, fileNameOf(path).toLowerCase(), () => ({ files, path, isEntity }));
    };
    const scripts = await game.with('LScripts');
    for (const folder of await spellFolder(scripts, game.data, 'LScripts/Templates')) {
      for (const path of await filesBelow(scripts, folder)) add(scripts, joinPath(folder, path));
    }
    const own = memoryFiles([...others, ...entities.map(({ file, bytes }): [string, Uint8Array] => [file, bytes])]);
    for (const path of others.keys()) if (/^Templates\//i.test(path)) add(own, path);
    for (const { file } of entities) add(own, file, true);
    return templates;
  }

  /** Those of the game and of the level, as their files spell them. */
  get fileNames(): string[] {
    return [...this.#places.values()].flatMap(({ path, isEntity }) => (isEntity ? [] : fileNameOf(path)));
  }

  /** What a file with these values starts from. */
  async baseOf(values: OwnValues, className: string): Promise<Base> {
    const chain: OwnValues[] = [];
    const templates: string[] = [];
    let missing: string | undefined;
    for (let name = values.BaseObj; typeof name === 'string' && name.includes('.') && !missing; ) {
      const key = fileNameOf(name).toLowerCase();
      if (templates.includes(key)) break;
      templates.push(key);
      const found: OwnValues | undefined = await getOrCreate(this.#values, key, () => this.#read(key));
      if (found) chain.unshift(found);
      else missing = name;
      name = found?.BaseObj ?? null;
    }
    this.job.budget.spend(JSON.stringify(chain).length, 'The templates of the entities');
    return { object: chain.reduce(withValues, defaultsOf(className)), templates, missing };
  }

  reportMissing({ missing }: Base): void {
    if (!missing) return;
    this.job.report.add(PAINKILLER.TEMPLATE_MISSING, `The template ${quote(missing)} was not found.`, {
      subjects: [missing],
    });
  }

  async #read(key: string): Promise<OwnValues | undefined> {
    const place = this.#places.get(key);
    const parse = (bytes: Uint8Array): OwnValues => ownValuesOf(readEntity(bytes, this.job), nameOfFile(key));
    return place && readNeighbour({ ...this.job, files: place.files }, place.path, parse);
  }
}

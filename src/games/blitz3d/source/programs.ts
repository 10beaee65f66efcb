// Finds the programs among a folder's .bb files, and joins each with the files that it includes.

import { plural, quote } from '../../../core/diagnostics.js';
import { extensionOf, folderOf, foldersAbove } from '../../../core/files/paths.js';
import { GAME_DATA } from '../../codes.js';
import type { GameFiles } from '../../game-data.js';
import type { Budget } from './budget.js';
import { parseSource } from './parse.js';
import { eachStatement, mapBlocks, type Statement } from './syntax.js';

interface SourceFile {
  text: string;
  includes: string[];
  loadsModels: boolean;
  body?: Statement[];
  size?: number;
}

const INCLUDE = /^[^;"\n]*?\binclude[ \t]*"([^"\n]+)"/gim;
const LOAD = /\bload(mesh|animmesh|md2)\b/i;
const DEEPEST_INCLUDE = 32;
const MOST_INCLUDES = 2000;
const MOST_CHARACTERS = 48 * 2 ** 20;

export class Sources {
  readonly #game: GameFiles;
  readonly #budget: Budget;
  readonly #files = new Map<string, SourceFile>();
  readonly #includedPaths = new Set<string>();

  constructor(game: GameFiles, budget: Budget) {
    this.#game = game;
    this.#budget = budget;
  }

  /** Reads every .bb file, and the files of other names that those include. */
  async read(): Promise<void> {
    const paths = new Set(this.#game.paths.filter((path) => extensionOf(path) === '.bb'));
    let characters = 0;
    for (const path of paths) {
      if (characters > MOST_CHARACTERS || this.#game.timeLeft() === 0) {
        this.#game.report
          .forFile(path)
          .add(GAME_DATA.STOPPED, 'There is too much source, so it is read up to this file.');
        return;
      }
      const text = (await this.#game.readText(path)) ?? '';
      characters += text.length;
      const includes: string[] = [];
      for (const [, name] of text.matchAll(INCLUDE)) if (includes.push(name) >= MOST_INCLUDES) break;
      this.#files.set(path, { text, includes, loadsModels: LOAD.test(text) });
      for (const included of includes.flatMap((name) => this.#included(name, path, path) ?? [])) {
        paths.add(included);
        this.#includedPaths.add(included);
      }
    }
  }

  /** The files that load models and that no other includes. Of files that include each other, the first is taken. */
  programs(): string[] {
    const paths = [...this.#files.keys()];
    const covered = new Set<string>();
    const programs: string[] = [];
    for (const path of [...paths.filter((each) => !this.#includedPaths.has(each)), ...paths]) {
      if (covered.has(path)) continue;
      const files = [...this.#closureOf(path)];
      for (const file of files) covered.add(file);
      if (files.some((file) => this.#files.get(file)?.loadsModels)) programs.push(path);
    }
    return programs;
  }

  /** A program's statements. As in Blitz3D, each file is included once. */
  statementsOf(main: string): Statement[] {
    const seen = new Set([main]);
    const expand = (body: Statement[], chain: string[]): Statement[] =>
      body.flatMap((statement): Statement | Statement[] => {
        if (statement.is !== 'include') return mapBlocks(statement, (block) => expand(block, chain));
        const { name, file, line } = statement;
        const path = this.#included(name, file, main);
        const report = this.#game.report.forFile(file);
        if (path === undefined)
          report.add(GAME_DATA.UNREADABLE, `The included file ${quote(name)} is missing.`, { place: { line } });
        else if (chain.includes(path) || chain.length > DEEPEST_INCLUDE) {
          const fault = chain.includes(path) ? 'leads back to itself' : 'is nested too deeply';
          report.add(GAME_DATA.STOPPED, `The Include of ${quote(name)} ${fault}, and is left out.`, {
            place: { line },
          });
        } else if (!seen.has(path)) {
          seen.add(path);
          return expandFile(path, [...chain, path]);
        }
        return [];
      });
    const expandFile = (path: string, chain: string[]): Statement[] => {
      const { body, includes } = this.#parsed(path);
      return includes.length > 0 ? expand(body, chain) : body;
    };
    return expandFile(main, [main]);
  }

  /** From the program's folder, as Blitz3D has it; failing that, from the including file's or one above. */
  #included(name: string, file: string, main: string): string | undefined {
    for (const folder of [folderOf(main), ...foldersAbove(folderOf(file))]) {
      const found = this.#game.find(folder, name);
      if (found) return found;
    }
    return undefined;
  }

  #closureOf(main: string): Set<string> {
    const files = new Set([main]);
    for (const file of files) {
      for (const name of this.#files.get(file)?.includes ?? []) {
        this.#budget.spend(10);
        files.add(this.#included(name, file, main) ?? main);
      }
    }
    return files;
  }

  #parsed(path: string): { body: Statement[]; includes: string[] } {
    const file = this.#files.get(path);
    if (!file) return { body: [], includes: [] };
    if (!file.body) {
      const { body, badLines } = parseSource(path, file.text, this.#budget.mayParse);
      const report = this.#game.report.forFile(path);
      if (!this.#budget.canParse)
        report.add(GAME_DATA.STOPPED, 'There is too much source, so not all of this file is read.');
      else if (badLines.length > 0)
        report.add(GAME_DATA.UNREADABLE, `${plural(badLines.length, 'line')} could not be read as BlitzBasic.`, {
          place: { line: badLines[0] },
        });
      let size = 0;
      const count = (statement: Statement): void => {
        size++;
        if (statement.is === 'function') eachStatement(statement.body, count);
      };
      eachStatement(body, count);
      Object.assign(file, { body, size, text: '' });
    }
    // Each program that includes the file outlines it anew.
    this.#budget.spend(5 * (file.size ?? 0));
    return { body: file.body ?? [], includes: file.includes };
  }
}

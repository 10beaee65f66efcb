// The files that a run is given.

import type { Diagnostic } from '../core/diagnostics.js';
import type { FileSource } from '../core/files/file-source.js';
import { fileNameOf, joinPath } from '../core/files/paths.js';
import { walkFolder } from '../core/files/walk.js';

/** A file or a folder as the user named it. With a `pattern`, it is the folder that a glob starts at. */
export interface Argument {
  path: string;
  isFolder: boolean;
  pattern?: string;
}

export interface InputFile {
  path: string;
  /** From the folder or the glob that found it; the output mirrors this. */
  relative: string;
  argument: Argument;
}

export interface Inputs {
  arguments: Argument[];
  files: InputFile[];
  /** Arguments that found nothing, and folders that could not be listed. */
  faults: { input: string; diagnostic: Diagnostic }[];
}

/** Whether the user named the file, rather than a folder or a glob that found it. */
export const isNamed = ({ argument }: InputFile): boolean => !argument.isFolder;

/** Collects each file once, in an order that does not depend on the file system. */
export class InputList {
  readonly inputs: Inputs = { arguments: [], files: [], faults: [] };
  readonly #seen = new Set<string>();

  addFile(path: string): void {
    this.add({ path, isFolder: false }, [fileNameOf(path)]);
  }

  /** Links to folders are not followed: they would give the same models twice. */
  async addFolder(files: FileSource, path: string): Promise<void> {
    const found = await walkFolder(files, path, {
      skips: ({ kind, link }) => kind === 'other' || link !== undefined,
      onFault: (input, { diagnostic }) => this.inputs.faults.push({ input, diagnostic }),
    });
    this.add({ path, isFolder: true }, found);
  }

  add(argument: Argument, found: string[]): void {
    this.inputs.arguments.push(argument);
    for (const relative of found.toSorted()) {
      const path = argument.isFolder ? joinPath(argument.path, relative) : argument.path;
      if (!this.#seen.has(path)) this.inputs.files.push({ path, relative, argument });
      this.#seen.add(path);
    }
  }
}

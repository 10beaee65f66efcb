import { getOrCreate, groupBy } from '../../core/collections.js';
import { isBelow } from '../../core/files/paths.js';
import type { UndoNote } from '../../run/conversion.js';
import { realPathOf } from '../real-path.js';
import { hasJournal, journalFolderFor, journalFoldersOf } from './folders.js';
import type { FileChange, Journal, RecordedWrite } from './journal.js';

/** A file that is about to change. `temporary` has its new bytes; without one, the file is to be removed. */
export interface ComingChange {
  path: string;
  temporary?: string;
  /** No file has the path yet. */
  isNew?: boolean;
}

/** Records one run's writes in the journals. A run that never replaces a file worth keeping leaves no journal. */
export class UndoRecorder {
  readonly #journals = new Map<string, Journal>();
  /** What the run added before it had a reason to record anything. */
  readonly #unrecorded: { output: string; paths: string[]; folders: string[] }[] = [];
  #isRecording = false;

  constructor(readonly run: number) {}

  /** Call it before the files change. `folders` were created for them. */
  async record({ output, mustKeep, isForGame }: UndoNote, changes: ComingChange[], folders: string[]): Promise<void> {
    const added = changes.flatMap(({ path, isNew }) => (isNew ? path : []));
    // In a game that has a journal, "undo --all" must also know the writes that only add files.
    this.#isRecording ||=
      (mustKeep && added.length < changes.length) ||
      (isForGame && journalFoldersOf(realPathOf(output)).some(hasJournal));
    if (!this.#isRecording) return void this.#unrecorded.push({ output, paths: added, folders });
    const { hashOfFile, Journal } = await import('./journal.js');
    const add = (named: string, files: FileChange[], created: string[]): void => {
      const real = realPathOf(named);
      const changed = files.map((file) => ({ ...file, path: realPathOf(file.path) }));
      for (const [folder, own] of groupBy(changed, ({ path }) => journalFolderFor(real, path))) {
        const inside = created.map(realPathOf).filter((each) => isBelow(folder, each));
        const write: RecordedWrite = { run: this.run, output: real, files: own, folders: inside };
        getOrCreate(this.#journals, folder, () => new Journal(folder)).add(write);
      }
    };
    for (const earlier of this.#unrecorded.splice(0)) {
      const files = earlier.paths.map((path) => ({ path, after: hashOfFile(path) }));
      add(earlier.output, files, earlier.folders);
    }
    const files = changes.map(({ path, temporary }) => ({
      path,
      before: hashOfFile(path),
      after: temporary && hashOfFile(temporary),
    }));
    add(output, files, folders);
  }

  /** Call it when the run has written all. It deletes the versions that are kept no longer. */
  finish(): void {
    for (const journal of this.#journals.values()) journal.prune();
  }
}

import { concatBytes } from '../../core/binary/bytes.js';
import { quote } from '../../core/diagnostics.js';
import type { OutputFile } from '../../core/files/file-source.js';
import type { Job } from '../../formats/format.js';

export interface StreamOptions {
  /** Lets the files of a disc come as a `stream` and not as `bytes`, so that they need no memory. `writeFiles` takes them. */
  streams?: boolean;
}

/** The same files, each with its `bytes`. */
export async function withoutStreams(files: OutputFile[], { budget }: Job): Promise<OutputFile[]> {
  const whole: OutputFile[] = [];
  for (const { stream, ...file } of files) {
    const pieces: Uint8Array[] = [];
    for await (const piece of stream?.() ?? []) {
      budget.spend(piece.length, quote(file.path));
      pieces.push(piece);
    }
    whole.push(stream ? { ...file, bytes: concatBytes(pieces) } : file);
  }
  return whole;
}

// What a format gives the pipeline. docs/architecture.md says how to add one.
import type { FileContent, FileSource, OutputFile } from '../core/file-source.js';
import type { Context } from '../core/limits.js';
import type { Json, Scene } from '../scene/types.js';
import type { Options } from './options.js';

/** One file being read or written, with what surrounds it. */
export interface Job extends Context {
  /** Without a wrapper's extension: "st001.gma" for "st001.gma.lz". */
  path: string;
  /** When writing, the files that are there already. */
  files: FileSource;
  /** A writer may replace this, to settle an option for the wrapper, which gets the same job after it. */
  options: Options;
  /** The extension of the wrapper that the file came in or will go into, such as ".lz"; else empty. */
  wrapperExtension: string;
  models: ModelExchange;
}

/** For an archive whose extracted folder holds editable models, since no format may import another. */
export interface ModelExchange {
  toGlb(scene: Scene): Promise<Uint8Array>;
  /** `path` is for messages. The scene is repaired. */
  fromGlb(bytes: Uint8Array, path: string): Promise<Scene>;
}

/** A row of the format table. It stays light, because every command loads it; the codec is loaded on use. */
export interface Format {
  /** The value of `--to`. */
  id: string;
  title: string;
  /** A companion belongs to a model in another file, and a wrapper holds exactly one other file. */
  kind: 'model' | 'archive' | 'companion' | 'wrapper';
  /** In lower case, with the dot. The first is the usual one. */
  extensions: string[];
  /** Other programs use the extension too, so it alone does not make a file a damaged one of this format. */
  sharesExtension?: boolean;
  /** The content alone says too little, so only a file with the extension can be of this format. */
  needsExtension?: boolean;
  /** Whether the format has a place for zones and volumes. */
  keepsHelpers?: boolean;
  /** Whether these bytes are of this format. It must not throw. */
  sniff(bytes: Uint8Array): boolean;
  load(): Promise<Codec>;
}

/** The files of an archive, as the game sees them once it is mounted. */
export interface Mount {
  /** The folder, in the job's FileSource, that the entries' names start from. */
  folder: string;
  entries: Map<string, FileContent>;
  /** The entry to convert when none is selected, if one stands out. */
  main?: string;
}

/** What can be done with a format. Documents are opaque to the pipeline. */
export interface Codec<Document = unknown> {
  read(bytes: Uint8Array, job: Job): Document;
  /** Writes a document that `read` gave for `source`: the file at `job.path` first, then any companions. */
  rewrite?(document: Document, job: Job, source: Job): Promise<OutputFile[]>;
  toScene?(document: Document, job: Job): Promise<Scene>;
  /** The file at `job.path` first, then its textures and companions. The scene is repaired, and may be changed. */
  fromScene?(scene: Scene, job: Job): Promise<OutputFile[]>;
  /** The names that `select` takes. */
  listModels?(document: Document, job: Job): Promise<string[]>;
  /** Facts about the file for `inspect`, beyond those of its scene. */
  describe?(document: Document, job: Job): Promise<Record<string, Json>>;
  /** Reports what the game would trip on. */
  check?(document: Document, job: Job): Promise<void>;
  /** For an archive of whole files. */
  mount?(document: Document, job: Job): Mount;
  /** The files of an extracted folder, with paths from that folder. */
  extract?(document: Document, job: Job): Promise<OutputFile[]>;
  /** Builds the file at `job.path`, and any companions after it, from an extracted folder. */
  pack?(folder: ExtractedFolder, job: Job): Promise<OutputFile[]>;
  /** For a wrapper: the file inside. */
  unwrap?(document: Document, job: Job): Promise<{ path: string; bytes: Uint8Array }>;
  /** For a wrapper. `source` is the document of the same wrapper around the input, if it had one. */
  wrap?(bytes: Uint8Array, job: Job, source?: Document): Uint8Array;
}

export interface ExtractedFolder {
  /** Every file below the folder by its path from there, the manifest aside. */
  files: Map<string, () => Promise<Uint8Array>>;
  /** The parsed manifest, when there is one. Its `format` and `version` are checked; the rest is the user's text. */
  manifest?: Record<string, unknown>;
}

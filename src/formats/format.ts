// What a format gives the pipeline. docs/internals/architecture.md says how to add one.

import type { DiagnosticKind, RelicmeshError } from '../core/diagnostics.js';
import type { FileContent, FoundFile, OutputFile } from '../core/files/file-source.js';
import type { RangedFile } from '../core/files/ranges.js';
import type { Mat4 } from '../core/math/matrix.js';
import type { OptionSpecs, OptionValues } from '../core/options.js';
import type { Feature } from '../scene/features.js';
import type { Json, Scene } from '../scene/types.js';
import type { TextureContext } from '../textures/finder.js';
import type { TextureWishes } from '../textures/output.js';
import type { MountedEntries } from '../textures/roots.js';
import type { BaseOptions } from './options.js';

/** One file being read or written, with what surrounds it. `Own` are the declarations of a family's own options. */
export interface Job<Own = object> extends TextureContext {
  /** Without a wrapper's extension: "st001.gma" for "st001.gma.lz". When writing, `files` has what is there already. */
  readonly path: string;
  readonly options: Readonly<BaseOptions & OptionValues<Own>>;
  /** The extension of the wrapper that the file came in or will go into, such as ".lz"; else empty. */
  readonly wrapperExtension: string;
  /** The archive that the file is an entry of. */
  readonly archive?: MountedEntries;
  /** When reading for a conversion, its output. A search must not read that, since an input is never replaced. */
  readonly outputPath?: string;
  /** When writing, it receives the textures that the output needs. */
  readonly textureWishes: TextureWishes;
  /** In a write whose files may never be used, `refuseLoss` puts its errors here and does not raise them. */
  readonly refusals?: RelicmeshError[];
  readonly glb: GlbConverter;
  /** Works on a file of any format, so that what goes wrong there carries that file's name. */
  withOtherFile<Result>(this: Job, path: string, work: (file: OpenFile) => Promise<Result>): Promise<Result>;
  /** The names of the options that the formats read or written so far take. */
  readonly optionsTaken: Set<string>;
}

export interface OpenFile {
  format: Exclude<Format, WrapperFormat>;
  codec: FileCodec | ModelCodec | ArchiveCodec;
  document: unknown;
  job: Job;
  /** The outermost, if the file came in any. */
  wrapper?: { format: WrapperFormat; document: unknown };
}

/** For an archive whose extracted folder holds editable models, since no format may import another. */
export interface GlbConverter {
  toGlb(scene: Scene, job: Job): Promise<Uint8Array>;
  /** `path` is for messages. The scene is repaired. */
  fromGlb(bytes: Uint8Array, path: string, job: Job): Promise<Scene>;
}

/** A row of the format table. It stays light, because every command loads it; the codec is loaded on use. */
interface Row<Kind, Loaded> {
  /** The value of `--to`. */
  id: string;
  title: string;
  kind: Kind;
  /** In lower case, with the dot. The first is the usual one. */
  extensions: readonly string[];
  /** Other programs use the extension too, so it alone does not make a file a damaged one of this format. */
  sharesExtension?: boolean;
  /** The content alone says too little, so only a file with the extension can be of this format. */
  needsExtension?: boolean;
  /** In a wrapper, a file of this name is of this format although it has no extension, as "STAGE013.lz" is. */
  stem?: RegExp;
  /** The options that it takes beyond the common ones, by name. */
  options?: OptionSpecs;
  /** What it keeps of a Scene; the rest is reported as lost. Only a format that a Scene can be saved in has this. */
  holds?: readonly Feature[];
  /** A mesh that many nodes use is written once. Otherwise each use counts against the limit of bytes. */
  sharesMeshes?: boolean;
  /** An archive that may hold anything, as a folder may, and not only one game's files. */
  holdsAnything?: boolean;
  /** An archive of a whole game's folder, as a disc is. For one model, it is not all looked into. */
  holdsGame?: boolean;
  /** It is put together from other files, as a level is from its map. A name that `select` could take for both means the part. */
  assembles?: boolean;
  /** The ids of the wrappers in which the games keep it. */
  wrappers?: readonly string[];
  /** What stands between the parts of a name that `select` takes, where those are paths. */
  nameSeparator?: string;
  /** Changes the lengths and directions in the family's extras, when a scene is scaled or turned by `change`. */
  reframeExtras?(scene: Scene, change: Mat4): Promise<void>;
  /** Whether these bytes are of this format. It must not throw. */
  sniff(bytes: Uint8Array): boolean;
  /** As `sniff`, for a large file that begins with `start`. The codec of an archive that has this has `open`. */
  sniffLarge?(start: Uint8Array, file: RangedFile): boolean | Promise<boolean>;
  load(): Promise<Loaded>;
}

/** An archive holds whole files, a wrapper exactly one, and a companion belongs to a model in another file. */
export type Format =
  Row<'model', ModelCodec> | Row<'archive', ArchiveCodec> | Row<'companion', FileCodec | ModelCodec> | WrapperFormat;

export type WrapperFormat = Row<'wrapper', WrapperCodec>;

/** What a writer gives: the file at `job.path` first, then its companions. Textures go to `job.textureWishes`. */
export type WrittenFiles = [main: MainFile, ...others: OutputFile[]];

export interface MainFile extends OutputFile {
  /** Options for the wrapper that the writer has settled, such as whose header the extras remember. */
  wrapperOptions?: object;
  /** What was stored although `holds` does not promise it: textures, colours, and materials whose meshes keep tangents. */
  stored?: ReadonlySet<object>;
}

/** What can be done with any file but a wrapper. Documents are opaque to the pipeline. */
export interface FileCodec<Document = unknown> {
  read(bytes: Uint8Array, job: Job): Document;
  /** As `read`, for a large archive, of which it reads only what it must. */
  open?(file: RangedFile, job: Job): Promise<Document>;
  /** Writes a document that `read` gave for `source`. */
  rewrite?(document: Document, job: Job, source: Job): Promise<WrittenFiles>;
  /** Facts about the file for `inspect`, beyond those of its scene. */
  describe?(document: Document, job: Job): Promise<Record<string, Json>>;
  /** The tables of the one model that `select` names, for the viewer. */
  describeModel?(document: Document, job: Job): Promise<object | undefined>;
  /** For the viewer: the parts that can be read of a file that `read` refuses. */
  readDamaged?(bytes: Uint8Array, job: Job): Document;
  /** For the viewer, where the document has ids in place of names: gives the name of a number that is such an id. */
  namesOfIds?(document: Document, job: Job): Promise<(id: number) => string | undefined>;
  /** Reports what the game would trip on. */
  check?(document: Document, job: Job): Promise<void>;
  /** The files of an extracted folder, with paths from that `folder`. Without it, an archive's come from `mount`. */
  extract?(document: Document, job: Job, folder: string): Promise<OutputFile[]>;
  /** The scene is repaired, and may be changed. */
  fromScene?(scene: Scene, job: Job): Promise<WrittenFiles>;
  /** `fromScene` itself compares the scene with the files that are there, and keeps those that were not edited. */
  keepsUnedited?: boolean;
  /** Builds the file from an extracted folder. */
  pack?(folder: ExtractedFolder, job: Job): Promise<WrittenFiles>;
}

export interface ModelCodec<Document = unknown> extends FileCodec<Document> {
  toScene(document: Document, job: Job): Promise<Scene>;
  /** As `toScene`, for a file that places other models. `sceneOf` gives such a model as its job's options change it. */
  assemble?(document: Document, job: Job, sceneOf: (file: OpenFile) => Promise<Scene>): Promise<Scene>;
  /** Whether `toScene` has itself added the clips of the `animations` option. */
  addsAnimations?(job: Job): boolean;
  /** For a scene of some models that `fromScene` puts back among the others: the `select` that it was read with. */
  selectionOf?(scene: Scene): string[] | undefined;
  /** The names that `select` takes. */
  listModels?(document: Document, job: Job): Promise<string[]>;
}

export interface ArchiveCodec<Document = unknown> extends FileCodec<Document> {
  mount(document: Document, job: Job): Promise<Mount>;
  /** The manifest of an extracted folder that has these files. It may refuse an archive that is unsafe to extract. */
  manifest?(document: Document, paths: string[], job: Job): Promise<OutputFile>;
  /** The family's own warning for an entry that is left out. */
  entrySkipped?: DiagnosticKind;
}

export interface WrapperCodec<Document = unknown> {
  read(bytes: Uint8Array, job: Job): Document;
  unwrap(document: Document, job: Job): Promise<FoundFile>;
  /** `source` is the document of the same wrapper around the input, if it had one. */
  wrap?(bytes: Uint8Array, job: Job, source?: Document): Uint8Array;
  /** Whether two files differ at most in how they are packed. A wrapper that has `wrap` has this too. */
  holdsSame?(a: Document, b: Document): boolean;
}

/** The files of an archive, as the game sees them once it is mounted. */
export interface Mount {
  /** The folder, in the job's FileSource, that the entries' names start from. */
  folder: string;
  entries: Map<string, FileContent>;
  /** The entry to convert when none is selected, if one stands out. */
  main?: string;
  /** The part of `main` that is meant where the output is a game's model, such as a level's map. */
  mainPart?: string;
}

export interface ExtractedFolder {
  /** Every file below the folder by its path from there, the manifest aside. */
  files: Map<string, () => Promise<Uint8Array>>;
  /** The parsed manifest, when there is one. Its `format` and `version` are checked; the rest is the user's text. */
  manifest?: Record<string, unknown>;
  /** Where the folder is among the job's files, for reading by range. */
  root?: string;
  /** For an entry that could not be extracted under its name, its file's path from the folder. */
  renamedTo?: Map<string, string>;
}

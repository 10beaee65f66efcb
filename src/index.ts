/** The pipeline, the Scene and the errors. It runs in Node and in browsers; `relicmesh/node` adds the disk. */
export { type Diagnostic, type Place, RelicmeshError, Reporter, type Severity } from './core/diagnostics.js';
export { type FileSource, memoryFiles, type OutputFile } from './core/file-source.js';
export { DEFAULT_LIMITS, type Limits } from './core/limits.js';
export type { LoadOptions, SaveOptions } from './formats/options.js';
export { decodeImage } from './image/codec.js';
export type { RgbaImage } from './image/rgba.js';
export { type Archive, openArchive } from './pipeline/archive.js';
export { check } from './pipeline/check.js';
export { type ConvertOptions, convert } from './pipeline/convert.js';
export { extract } from './pipeline/extract.js';
export { type Inspection, inspect } from './pipeline/inspect.js';
export { type LoadResult, load } from './pipeline/load.js';
export type { Input, SourceOptions } from './pipeline/open.js';
export { pack } from './pipeline/pack.js';
export { type SaveResult, save } from './pipeline/save.js';
export type * from './scene/types.js';

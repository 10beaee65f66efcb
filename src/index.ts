/** The pipeline, the Scene and the errors. It runs in Node and in browsers; `relicmesh/node` adds the disk. */

export type { DocumentOptions, FieldPath, Tracer } from './core/context.js';
export type { DiagnosticKind } from './core/diagnostics.js';
export { type Diagnostic, type Place, RelicmeshError, Reporter, type Severity } from './core/diagnostics.js';
export type { FileContent } from './core/file-source.js';
export { type FileSource, memoryFiles, type OutputFile } from './core/file-source.js';
export { DEFAULT_LIMITS, type Limits } from './core/limits.js';
export type { Mat4, Transform } from './core/matrix.js';
export type { Quat } from './core/quaternion.js';
export type { TextEncoding } from './core/text.js';
export type { Vec2, Vec3, Vec4 } from './core/vector.js';
export type { LoadOptions, SaveOptions } from './formats/table.js';
export { decodeImage, encodeImage } from './image/codec.js';
export type { WritableImageFormat } from './image/formats.js';
export type { AlphaUse, RgbaImage } from './image/rgba.js';
export { type Archive, openArchive } from './pipeline/archive.js';
export { check } from './pipeline/check.js';
export { type ConvertOptions, convert } from './pipeline/convert.js';
export { detect, type FormatInfo, formats } from './pipeline/detect.js';
export { extract } from './pipeline/extract.js';
export { type Inspection, inspect } from './pipeline/inspect.js';
export { type LoadResult, load, loadDocument } from './pipeline/load.js';
export type { Input, SourceOptions } from './pipeline/open.js';
export { pack } from './pipeline/pack.js';
export { type SaveResult, save } from './pipeline/save.js';
export type { Feature } from './scene/features.js';
export type { NodeSummary, SceneSummary } from './scene/summary.js';
export type * from './scene/types.js';

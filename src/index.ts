/** The pipeline, the Scene and the errors. It runs in Node and in browsers; `relicmesh/node` adds the disk. */

export type { DocumentOptions, FieldPath, Tracer } from './core/context.js';
export {
  type Diagnostic,
  type DiagnosticKind,
  type Place,
  RelicmeshError,
  Reporter,
  type Severity,
} from './core/diagnostics.js';
export { withCachedListings } from './core/files/cached-files.js';
export { type FileContent, type FileSource, memoryFiles, type OutputFile } from './core/files/file-source.js';
export type { RangedFile } from './core/files/ranges.js';
export { DEFAULT_LIMITS, type Limits } from './core/limits.js';
export type { Mat4, Transform } from './core/math/matrix.js';
export type { Quat } from './core/math/quaternion.js';
export type { Vec2, Vec3, Vec4 } from './core/math/vector.js';
export type { TextEncoding } from './core/text/text.js';
export { decodeImage, encodeImage } from './image/codec.js';
export type { WritableImageFormat } from './image/formats.js';
export type { AlphaUse, RgbaImage } from './image/rgba.js';
export type { Archive } from './pipeline/archive.js';
export { check } from './pipeline/check.js';
export { detect, type FormatInfo, formats } from './pipeline/detect.js';
export { extract } from './pipeline/extract.js';
export { type Input, openArchive, type SourceOptions } from './pipeline/input.js';
export { type Inspection, inspect } from './pipeline/inspect.js';
export { type LoadResult, load, loadDocument } from './pipeline/load.js';
export { pack } from './pipeline/pack.js';
export type { SaveResult } from './pipeline/save.js';
export type { LoadOptions, SaveOptions } from './pipeline/table.js';
export type { Asset, AssetResult } from './run/assets.js';
export type { OutputTarget } from './run/conversion.js';
export { OutputPlan } from './run/outputs/plan.js';
export { type Recipe, readRecipe, unmatchedRules, type Variant, variantsOf } from './run/recipe.js';
export type { RecipeRule } from './run/recipe-format.js';
export {
  type LoadedAsset,
  openRun,
  type Run,
  type RunCheckOptions,
  type RunConvertOptions,
  type RunOptions,
  type RunProgress,
  type RunResult,
} from './run/run.js';
export { type ConvertOptions, convert, save } from './run/single.js';
export type { Feature } from './scene/features.js';
export type { NodeSummary, SceneSummary } from './scene/summary.js';
export type * from './scene/types.js';

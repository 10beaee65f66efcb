/** What the viewer is built on, beyond the other entry points. Unlike those, it may change in any release. */

export { concatBytes } from './core/binary/bytes.js';
export { describeField } from './core/binary/records.js';
export { CORE } from './core/codes.js';
export { areEqual, getOrCreate, groupBy, isRecord, isSameJson, sumOf } from './core/collections.js';
export { type Context, createContext } from './core/context.js';
export { describePlace, listSome, plural, quote } from './core/diagnostics.js';
export { openOverHttp } from './core/files/http-ranges.js';
export {
  encodeUriPath,
  extensionOf,
  fileNameOf,
  folderOf,
  foldersAbove,
  isBelow,
  isContainedPath,
  isLitter,
  joinPath,
  pathSegments,
  portablePath,
  relativePath,
  safeFileName,
  stemOf,
  withoutExtension,
} from './core/files/paths.js';
export { checkSize } from './core/limits.js';
export { linearToSrgb } from './core/math/color.js';
export { isInForce, type OptionSpec, type OptionSpecs } from './core/options.js';
export { attempt } from './core/recover.js';
export { shortestFloat32 } from './core/text/decimal.js';
export { decodeTextFile } from './core/text/text.js';
export type { Format } from './formats/format.js';
export { COMMON_OPTIONS } from './formats/options.js';
export { SELECT } from './formats/select.js';
export type { AnimationDetails, LodDetails, SoundDetails } from './formats/totemtech/rules/lod-details.js';
export { writeZip } from './formats/zip/document/write.js';
export { isImage } from './image/formats.js';
export { resizeImage } from './image/resize.js';
export { PIPELINE } from './pipeline/codes.js';
export { extensionFor, formatsWithExtension, splitWrapper } from './pipeline/detect.js';
export { causeByName } from './pipeline/foreign.js';
export { sceneOf } from './pipeline/load.js';
export { type BareFile, forkJob } from './pipeline/open.js';
export { declaredOptions, mapOptionPaths, pathsInOptions } from './pipeline/options.js';
export { OUTPUT } from './pipeline/output-codes.js';
export { FORMATS } from './pipeline/table.js';
export {
  assembledModels,
  type BrowsedModel,
  ModelBrowser,
  type ModelList,
  mayHoldSeveral,
  saveBrowsed,
  sceneWithOptions,
} from './run/browser.js';
export { GameFinder } from './run/game-data/finder.js';
export { withLooks } from './run/learnt-rules.js';
export type { Listing, Needs } from './run/listing.js';
export { type InnerModel, lookOf, type ModelRef, type ModelTarget, switchOf } from './run/model-refs.js';
export { amendRecipe } from './run/recipe-edit.js';
export { literalPattern, type RuleOptions } from './run/recipe-format.js';
export { warningKindsOf } from './run/summary/digest.js';
export { describeEngines, nameOfResult, Summary } from './run/summary/summary.js';
export { ASSUMED_FRAME_RATE } from './scene/animation/clips.js';
export {
  type ClipRange,
  EDIT_OPTIONS,
  EVERY_MATERIAL,
  type TextureChoice,
  texturesByTarget,
} from './scene/edit-options.js';
export { gather, sequence } from './scene/geometry/vertices.js';
export { readablePixelsOf } from './scene/materials/unreadable-images.js';
export { cutOf } from './scene/options/clips.js';
export { parentsOf } from './scene/traverse.js';

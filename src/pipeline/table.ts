import type { Direction, OptionValues } from '../core/options.js';
import { B3D_FORMATS } from '../formats/b3d/formats.js';
import { DIRECTX_FORMATS } from '../formats/directx/formats.js';
import type { Format } from '../formats/format.js';
import { GLTF_FORMATS } from '../formats/gltf/formats.js';
import { GMA_FORMATS } from '../formats/gma/formats.js';
import { MAX3DS_FORMATS } from '../formats/max3ds/formats.js';
import { MD2_FORMATS } from '../formats/md2/formats.js';
import type { BaseOptions } from '../formats/options.js';
import { RMESH_FORMATS } from '../formats/rmesh/formats.js';
import { TOTEMTECH_FORMATS } from '../formats/totemtech/formats.js';
import { ZIP_FORMATS } from '../formats/zip/formats.js';
import { STAGE_FORMATS } from '../games/monkey-ball/game.js';
import { PAINKILLER_FORMATS } from '../games/painkiller/game.js';

const FAMILIES = [
  GLTF_FORMATS,
  DIRECTX_FORMATS,
  PAINKILLER_FORMATS,
  TOTEMTECH_FORMATS,
  GMA_FORMATS,
  STAGE_FORMATS,
  B3D_FORMATS,
  MAX3DS_FORMATS,
  MD2_FORMATS,
  RMESH_FORMATS,
  ZIP_FORMATS,
] as const;

/** Every format. Where several take a file's content and none has its extension, the first wins. */
export const FORMATS: readonly Format[] = FAMILIES.flat();

type RowOptions<Row, On extends Direction> = Row extends { options: infer Specs } ? OptionValues<Specs, On> : never;
type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type OptionsFor<On extends Direction> = BaseOptions<On> & AllOf<RowOptions<(typeof FAMILIES)[number][number], On>>;

/** Paths are those of the FileSource. */
export interface LoadOptions extends OptionsFor<'load'> {}
export interface SaveOptions extends OptionsFor<'save'> {}
export type Options = LoadOptions & SaveOptions;

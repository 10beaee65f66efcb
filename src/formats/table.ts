import type { Direction, OptionValues } from '../core/options.js';
import { B3D_FORMATS } from './b3d/formats.js';
import { DIRECTX_FORMATS } from './directx/formats.js';
import type { Format } from './format.js';
import { GLTF_FORMATS } from './gltf/formats.js';
import { GMA_FORMATS } from './gma/formats.js';
import { STAGE_FORMATS } from './gma/stage/formats.js';
import { MAX3DS_FORMATS } from './max3ds/formats.js';
import { MD2_FORMATS } from './md2/formats.js';
import type { BaseOptions } from './options.js';
import { PAINKILLER_FORMATS } from './painkiller/formats.js';
import { RMESH_FORMATS } from './rmesh/formats.js';
import { TOTEMTECH_FORMATS } from './totemtech/formats.js';
import { ZIP_FORMATS } from './zip/formats.js';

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

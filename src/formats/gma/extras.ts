// What travels in `extras.relicmesh.gma`; docs/reference/extras.md lists it.
// On the way back it is text that users may have edited.

import * as v from 'valibot';
import type { Fields } from '../../core/binary/layout.js';
import { areEqual, isRecord } from '../../core/collections.js';
import type { Reporter } from '../../core/diagnostics.js';
import { extensionOf, withoutExtension } from '../../core/files/paths.js';
import type { ExtrasReader } from '../../core/json.js';
import { extrasReader, storedAs, wholeNumber } from '../../core/json.js';
import { IMAGE_EXTENSIONS } from '../../image/formats.js';
import type { TexelFormat } from '../../image/gamecube.js';
import { isSameAfterBlender } from '../../scene/blender-names.js';
import type { Extras, Json, Material } from '../../scene/types.js';
import { GMA } from './codes.js';
import { GML_HEADER, KIND_FLAGS, LAYER, LAYERS_PER_SHAPE, type ModelKind, SHAPE_HEADER } from './document/layout.js';
import { LONGEST_NAME } from './document/sections.js';
import { isTexelFormat } from './document/tpl-decode.js';
import type { GmaLayer, GmaShapeStyle } from './document/types.js';
import { LZ_VARIANTS } from './rules/lz.js';

export type KeptBone = { name: string; matrix: number[] };

export interface ModelExtras {
  slot?: number;
  /** The name that its node was given. */
  name?: string;
  /** Its name in the file, where that is another: one that repeats, is empty or is not ASCII. */
  storedName?: string;
  kind?: ModelKind;
  sixteenBit?: boolean;
  /** An effective model that gives offsets for the weights and parents that it lacks, as F-Zero's do. */
  statesOffsets?: boolean;
  unknown0c?: number;
  /** The name of the joint that stands for model space. */
  fixed?: string;
  bones: KeptBone[];
  spareLayers: KeptLayer[];
}

export interface KeptLayer {
  layer: GmaLayer;
  /** The name that its texture was given. */
  image?: string;
  /** Of that texture; undefined when the TPL had none. */
  format?: TexelFormat;
  mipmaps?: boolean;
  /** Its sides are not powers of two. */
  oddSize?: boolean;
  /** Its mask is part of the base image's alpha. */
  baked?: boolean;
  /** Of the pixels of a texture that F-Zero's machines share, which stays out of the TPL while it is unedited. */
  checksum?: number;
}

export interface MaterialExtras {
  style: GmaShapeStyle;
  translucent: boolean;
  layers: KeptLayer[];
  /** Of the base image's pixels, when that was put together from layers. */
  checksum?: number;
}

const WHITE = [255, 255, 255, 255];

export const DEFAULT_STYLE: Readonly<GmaShapeStyle> = {
  flags: 0,
  color: WHITE,
  ambient: WHITE,
  specular: [0, 0, 0, 0],
  unknown10: 0,
  alpha: 255,
  sortHint: 0xff,
  unknown15: 0,
  attributes: 0,
  unknown3c: 0,
  blend: 0,
  unknown44: [0, 0, 0, 0, 0, 0, 0],
};

export const DEFAULT_LAYER: Readonly<GmaLayer> = {
  flags: 0,
  texture: 0,
  lodBias: 0,
  anisotropy: 0,
  unknown08: 0,
  reflection: 0,
  unknown0d: 0,
  index: 0,
  combine: 0,
  unknown14: [0, 0, 0],
};

type Plain<Values> = { [Key in keyof Values]: number | number[] };
const keysOf = <Values extends object>(values: Values): (keyof Values & string)[] =>
  Object.keys(values) as (keyof Values & string)[];

/** Only what differs from the defaults is stored. */
function differences<Values extends Plain<Values>>(values: Values, defaults: Values): Record<string, Json> {
  const changed: Record<string, Json> = {};
  for (const key of keysOf(defaults)) {
    const value: number | number[] = values[key];
    const usual: number | number[] = defaults[key];
    const isUsual = Array.isArray(value) && Array.isArray(usual) ? areEqual(value, usual) : value === usual;
    if (!isUsual) changed[key] = value;
  }
  return changed;
}

const layerJson = ({ layer, ...rest }: KeptLayer): Json =>
  Object.assign({ texture: layer.texture }, differences(layer, DEFAULT_LAYER), rest);
const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

export function storeModelExtras({ bones, spareLayers, ...rest }: ModelExtras): Extras {
  return { gma: { ...rest, bones: unlessEmpty(bones), spareLayers: unlessEmpty(spareLayers.map(layerJson)) } };
}

export function storeMaterialExtras({ style, translucent, layers, checksum }: MaterialExtras): Extras {
  const own = { translucent: translucent || undefined, layers: unlessEmpty(layers.map(layerJson)), checksum };
  return { gma: { ...differences(style, DEFAULT_STYLE), ...own } };
}

/** Whether a name is one that we gave, allowing for Blender, which also drops the extension of an image. */
export function isNameKept(name: string, given: string | undefined): boolean {
  const bare = (text: string): string => (IMAGE_EXTENSIONS.has(extensionOf(text)) ? withoutExtension(text) : text);
  return given !== undefined && (isSameAfterBlender(name, given) || isSameAfterBlender(bare(name), bare(given)));
}

const text = v.optional(v.string());
const flag = v.optional(v.boolean());
const short = v.optional(wholeNumber(0, 0xffff));
const word = v.optional(wholeNumber());
const boundedList = <Item extends v.GenericSchema>(
  item: Item,
  most = 0xffff,
): v.GenericSchema<unknown, v.InferOutput<Item>[]> =>
  v.pipe(v.array(item), v.maxLength(most, `a list of at most ${most}`));

/** The fields of a record, each of which may be left out. */
function recordEntries<Values extends object>(
  defaults: Values,
  fields: Fields<NoInfer<Values>>,
): { [Key in keyof Values]: v.GenericSchema<unknown, Values[Key]> } {
  return Object.fromEntries(
    keysOf(defaults).map((key) => [key, v.optional(storedAs(fields[key]), () => defaults[key])]),
  ) as never;
}

const KEPT_LAYER = v.pipe(
  v.object({
    ...recordEntries<GmaLayer>(DEFAULT_LAYER, LAYER.fields),
    image: text,
    format: v.optional(v.custom<TexelFormat>(isTexelFormat, 'the name of a texel format')),
    mipmaps: flag,
    oddSize: flag,
    baked: flag,
    checksum: word,
  }),
  v.transform(
    ({ image, format, mipmaps, oddSize, baked, checksum, ...layer }): KeptLayer => ({
      layer,
      image,
      format,
      mipmaps,
      oddSize,
      baked,
      checksum,
    }),
  ),
);

const KEPT_BONE = v.object({
  name: v.string(),
  matrix: v.pipe(v.array(v.number()), v.length(12, 'a list of 12 numbers')),
});

const storedName = v.optional(
  v.pipe(
    v.string(),
    v.check((name) => name.length <= LONGEST_NAME && !/[\0\u0100-\uffff]/.test(name), 'a short Latin-1 name'),
  ),
);
const kind = v.optional(v.picklist(keysOf(KIND_FLAGS)));

const FORMER_MODEL = v.object({
  slot: wholeNumber(0, 0xffff),
  name: v.string(),
  storedName,
  kind,
  fixed: text,
  bones: v.optional(boundedList(KEPT_BONE)),
});

/** What a new mesh inherits from a model whose node, and so whose own extras, an editor has deleted. */
export type FormerModel = v.InferOutput<typeof FORMER_MODEL>;

const SCENE_ENTRIES = {
  slots: short,
  models: v.optional(boundedList(FORMER_MODEL)),
  partial: flag,
  character: text,
  littleEndian: flag,
  lz: v.optional(v.picklist(LZ_VARIANTS)),
  unknown0c: v.optional(storedAs(GML_HEADER.fields.unknown0c)),
  tpl: text,
  textureSlots: short,
  unusedTextures: v.optional(boundedList(wholeNumber(0, 0xffff))),
};

export const sceneExtrasOf = extrasReader('gma', SCENE_ENTRIES, GMA.EXTRAS_IGNORED);
export type SceneExtras = ReturnType<typeof sceneExtrasOf>;

export const modelExtrasOf: ExtrasReader<ModelExtras> = extrasReader(
  'gma',
  {
    slot: short,
    name: text,
    storedName,
    kind,
    sixteenBit: flag,
    statesOffsets: flag,
    unknown0c: word,
    fixed: text,
    bones: v.optional(boundedList(KEPT_BONE), []),
    spareLayers: v.optional(boundedList(KEPT_LAYER), []),
  },
  GMA.EXTRAS_IGNORED,
);

const readMaterialExtras = extrasReader(
  'gma',
  {
    ...recordEntries<GmaShapeStyle>(DEFAULT_STYLE, SHAPE_HEADER.fields),
    translucent: v.optional(v.boolean(), false),
    layers: v.optional(boundedList(KEPT_LAYER, LAYERS_PER_SHAPE), []),
    checksum: word,
  },
  GMA.EXTRAS_IGNORED,
);

/** Undefined for a material that did not come from a GMA. */
export function materialExtrasOf(material: Material, report: Reporter): MaterialExtras | undefined {
  const { translucent, layers, checksum, ...style } = readMaterialExtras(material, report);
  return isRecord(material.extras?.gma) ? { style, translucent, layers, checksum } : undefined;
}

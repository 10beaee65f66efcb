// What travels in `extras.relicmesh.gma`; docs/gma.md lists it. On the way back it is text that users may have edited.

import { isRecord } from '../../core/collections.js';
import { quote, type Reporter } from '../../core/diagnostics.js';
import { extensionOf, withoutExtension } from '../../core/paths.js';
import { IMAGE_EXTENSIONS } from '../../image/formats.js';
import type { TexelFormat } from '../../image/gamecube.js';
import { isSameAfterBlender } from '../../scene/blender-names.js';
import type { Extras, Json } from '../../scene/types.js';
import { GMA } from './codes.js';
import { GML_HEADER, KIND_FLAGS, LAYER, LAYERS_PER_SHAPE, type ModelKind, SHAPE_HEADER } from './layout.js';
import { isLzVariant, type LzVariant } from './lz/codec.js';
import { type Fields, u16, u32 } from './record.js';
import { LONGEST_NAME } from './sections.js';
import { isTexelFormat } from './tpl/decode.js';
import type { GmaLayer, GmaShapeStyle } from './types.js';

export type SceneExtras = {
  slots?: number;
  littleEndian?: boolean;
  lz?: LzVariant;
  unknown0c?: number[];
  tpl?: string;
  textureSlots?: number;
  unusedTextures?: number[];
};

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
  const changed = keysOf(defaults).filter((key) => String(values[key]) !== String(defaults[key]));
  return Object.fromEntries(changed.map((key) => [key, values[key]]));
}

const layerJson = ({ layer, ...rest }: KeptLayer): Json => ({
  texture: layer.texture,
  ...differences(layer, DEFAULT_LAYER),
  ...rest,
});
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

type Guard<Value> = (value: unknown) => value is Value;

const isText = (value: unknown): value is string => typeof value === 'string';
const isStorable = (value: unknown): value is string =>
  isText(value) && value.length <= LONGEST_NAME && !/[\0\u0100-\uffff]/.test(value);
const isFlag = (value: unknown): value is boolean => typeof value === 'boolean';
const isKind = (value: unknown): value is ModelKind => isText(value) && Object.hasOwn(KIND_FLAGS, value);
const isListOf =
  <Item>(isItem: Guard<Item>, most = 0xffff): Guard<Item[]> =>
  (value): value is Item[] =>
    Array.isArray(value) && value.length <= most && value.every(isItem);

function isBone(value: unknown): value is KeptBone {
  const { name, matrix } = isRecord(value) ? value : ({} as Record<string, unknown>);
  return isText(name) && Array.isArray(matrix) && matrix.length === 12 && matrix.every(Number.isFinite);
}

/** Hands out the values that are of the right type and range, and reports the others. */
class Checked {
  constructor(
    private readonly values: Record<string, unknown>,
    private readonly owner: string,
    private readonly report: Reporter,
  ) {}

  static of({ name, extras }: { name: string; extras?: Extras }, report: Reporter): Checked | undefined {
    const own = new Checked(extras ?? {}, name, report).get('gma', isRecord);
    return own && new Checked(own, name, report);
  }

  get<Value>(key: string, accepts: Guard<Value>): Value | undefined {
    const value = this.values[key];
    if (value === undefined || accepts(value)) return value;
    this.report.add(GMA.EXTRAS_IGNORED, `${quote(this.owner)} has a "${key}" that cannot be used.`);
    return undefined;
  }

  record<Values extends object>(defaults: Values, fields: Fields<NoInfer<Values>>): Values {
    const values = { ...defaults };
    for (const key of keysOf(defaults)) values[key] = this.get(key, fields[key].accepts) ?? defaults[key];
    return values;
  }

  layers(key: string, most?: number): KeptLayer[] {
    return (this.get(key, isListOf(isRecord, most)) ?? []).map((values) => {
      const checked = new Checked(values, this.owner, this.report);
      return {
        layer: checked.record<GmaLayer>(DEFAULT_LAYER, LAYER.fields),
        image: checked.get('image', isText),
        format: checked.get('format', isTexelFormat),
        mipmaps: checked.get('mipmaps', isFlag),
        oddSize: checked.get('oddSize', isFlag),
        baked: checked.get('baked', isFlag),
      };
    });
  }
}

type Owner = { name: string; extras?: Extras };

export function sceneExtrasOf(scene: Owner, report: Reporter): SceneExtras {
  const checked = Checked.of(scene, report);
  return {
    slots: checked?.get('slots', u16.accepts),
    littleEndian: checked?.get('littleEndian', isFlag),
    lz: checked?.get('lz', isLzVariant),
    unknown0c: checked?.get('unknown0c', GML_HEADER.fields.unknown0c.accepts),
    tpl: checked?.get('tpl', isText),
    textureSlots: checked?.get('textureSlots', u16.accepts),
    unusedTextures: checked?.get('unusedTextures', isListOf(u16.accepts)),
  };
}

export function modelExtrasOf(node: Owner, report: Reporter): ModelExtras {
  const checked = Checked.of(node, report);
  return {
    slot: checked?.get('slot', u16.accepts),
    name: checked?.get('name', isText),
    storedName: checked?.get('storedName', isStorable),
    kind: checked?.get('kind', isKind),
    sixteenBit: checked?.get('sixteenBit', isFlag),
    statesOffsets: checked?.get('statesOffsets', isFlag),
    unknown0c: checked?.get('unknown0c', u32.accepts),
    fixed: checked?.get('fixed', isText),
    bones: checked?.get('bones', isListOf(isBone)) ?? [],
    spareLayers: checked?.layers('spareLayers') ?? [],
  };
}

export function materialExtrasOf(material: Owner, report: Reporter): MaterialExtras | undefined {
  const checked = Checked.of(material, report);
  if (!checked) return undefined;
  return {
    style: checked.record<GmaShapeStyle>(DEFAULT_STYLE, SHAPE_HEADER.fields),
    translucent: checked.get('translucent', isFlag) ?? false,
    layers: checked.layers('layers', LAYERS_PER_SHAPE),
    checksum: checked.get('checksum', u32.accepts),
  };
}

import { getOrCreate } from '../core/collections.js';
import type { Direction, OptionValues } from '../core/options.js';
import { B3D_FORMATS } from '../formats/b3d/formats.js';
import { DIRECTX_FORMATS } from '../formats/directx/formats.js';
import { DISC_FORMATS } from '../formats/disc/formats.js';
import type { Format, ModelCodec } from '../formats/format.js';
import { GLTF_FORMATS } from '../formats/gltf/formats.js';
import { GMA_FORMATS } from '../formats/gma/formats.js';
import { MAX3DS_FORMATS } from '../formats/max3ds/formats.js';
import { MD2_FORMATS } from '../formats/md2/formats.js';
import type { BaseOptions } from '../formats/options.js';
import { RMESH_FORMATS } from '../formats/rmesh/formats.js';
import { TOTEMTECH_FORMATS } from '../formats/totemtech/formats.js';
import { ZIP_FORMATS } from '../formats/zip/formats.js';
import { BLITZ3D_GAME } from '../games/blitz3d/game.js';
import { F_ZERO_GAME } from '../games/f-zero/game.js';
import { FPS_CREATOR_GAME } from '../games/fps-creator/game.js';
import type { Game } from '../games/game.js';
import { LUANTI_GAME } from '../games/luanti/game.js';
import { MONKEY_BALL_GAME } from '../games/monkey-ball/game.js';
import { PAINKILLER_GAME } from '../games/painkiller/game.js';
import { SCP_GAME } from '../games/scp/game.js';

/** Where two adapt one format, the later wraps the earlier. */
const ALL_GAMES = [
  BLITZ3D_GAME,
  PAINKILLER_GAME,
  MONKEY_BALL_GAME,
  F_ZERO_GAME,
  SCP_GAME,
  FPS_CREATOR_GAME,
  LUANTI_GAME,
] as const;

export const GAMES: readonly Game[] = ALL_GAMES;

const FAMILIES = [
  GLTF_FORMATS,
  DIRECTX_FORMATS,
  PAINKILLER_GAME.formats,
  TOTEMTECH_FORMATS,
  GMA_FORMATS,
  MONKEY_BALL_GAME.formats,
  F_ZERO_GAME.formats,
  B3D_FORMATS,
  MAX3DS_FORMATS,
  MD2_FORMATS,
  RMESH_FORMATS,
  FPS_CREATOR_GAME.formats,
  ZIP_FORMATS,
  DISC_FORMATS,
] as const;

/** Rows that share a codec share the adapted one too, which is how a lossless copy between them is recognised. */
const adaptedCodecs = new Map<ModelCodec, Promise<ModelCodec>>();

function withGames(row: Format): Format {
  const adaptations = GAMES.flatMap(({ adapts = [] }) => adapts).filter(({ formats }) => formats.includes(row.id));
  if (row.kind !== 'model' || adaptations.length === 0) return row;
  const adaptAll = async (plain: ModelCodec): Promise<ModelCodec> => {
    let codec = plain;
    for (const { adapt } of adaptations) codec = (await adapt?.(codec, row.id)) ?? codec;
    return codec;
  };
  return {
    ...row,
    options: Object.assign({}, row.options, ...adaptations.map(({ options }) => options)),
    async load(): Promise<ModelCodec> {
      const plain = await row.load();
      return getOrCreate(adaptedCodecs, plain, () => adaptAll(plain));
    },
  };
}

/** Every format. Where several take a file's content and none has its extension, the first wins. */
export const FORMATS: readonly Format[] = FAMILIES.flat().map(withGames);

type Adaptations = Extract<(typeof ALL_GAMES)[number], { adapts: unknown }>['adapts'][number];
type RowOptions<Row, On extends Direction> = Row extends { options: infer Specs } ? OptionValues<Specs, On> : never;
type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type OptionsFor<On extends Direction> = BaseOptions<On> &
  AllOf<RowOptions<(typeof FAMILIES)[number][number] | Adaptations, On>>;

/** Paths are those of the FileSource. */
export interface LoadOptions extends OptionsFor<'load'> {}
export interface SaveOptions extends OptionsFor<'save'> {}
export type Options = LoadOptions & SaveOptions;

// Turns the definitions of a game's mods into looks.

import { groupBy, isRecord } from '../../core/collections.js';
import { quote } from '../../core/diagnostics.js';
import { stemOf } from '../../core/files/paths.js';
import type { Vec3 } from '../../core/math/vector.js';
import { GAME_DATA } from '../codes.js';
import type { GameFiles, Look, LookOptions } from '../game-data.js';
import { clipsOf, numberOf } from './clips.js';
import { LUANTI } from './codes.js';
import { type MediaFinder, mediaFinder } from './media.js';
import { findMods } from './mods.js';
import { type Definition, runMods } from './sandbox.js';
import { type Skin, skinsOf } from './skins.js';
import { parseTexture } from './textures.js';

const MODEL_FILE = /\.(b3d|x)$/i;
const MODIFIER_COLOR = /(?<=\[(?:colorize|multiply):#?)\w+/g;
/** A node is about a metre. A node's own mesh is measured in nodes. */
const ENTITY_UNITS_IN_A_NODE = 10;
const MOST_SKINS = 20_000;
/** Where several definitions share a mesh, the earlier kind has its usual look. */
const KINDS: Definition['kind'][] = ['player', 'mob', 'creature', 'node', 'entity'];

const shortName = ({ name }: Definition): string => name.replace(/^.*:/s, '').replace(MODEL_FILE, '');

function sizeOf({ kind, fields }: Definition): Vec3 {
  const factorOf = (value: unknown, usual: number): number => {
    const factor = numberOf(value) ?? 0;
    return Math.abs(factor) < 1e-6 ? usual : factor;
  };
  if (kind === 'node') return Array(3).fill(factorOf(fields.visual_scale, 1)) as Vec3;
  const size = isRecord(fields.visual_size) ? fields.visual_size : {};
  const x = factorOf(size.x, 1);
  const factors = [x, factorOf(size.y, 1), factorOf(size.z, x)];
  return factors.map((factor) => Number((factor / ENTITY_UNITS_IN_A_NODE).toPrecision(7))) as Vec3;
}

function bearingOf(definition: Definition): LookOptions {
  const scale = sizeOf(definition);
  // Mobs Redo takes `rotate` from the yaw at which a mob walks.
  const yaw = definition.kind === 'mob' ? (numberOf(definition.fields.rotate) ?? 0) % 360 : 0;
  return {
    ...(scale.some((factor) => factor !== 1) && { transform: [{ scale }] }),
    ...(yaw !== 0 && { rotate: [0, -yaw, 0] }),
  };
}

function alphaModeOf({ fields: { use_texture_alpha: alpha } }: Definition): LookOptions['alphaMode'] {
  return alpha === true || alpha === 'blend' ? 'blend' : alpha === 'opaque' ? 'opaque' : 'mask';
}

/** `features` are its images and the colours of its modifiers, after which it may be named. */
type UnnamedLook = Look & { features: string[] };

function lookOf(definition: Definition, skin: Skin, findMedia: MediaFinder, game: GameFiles): UnnamedLook | undefined {
  const { source } = definition;
  const place = source.line ? { line: source.line } : undefined;
  const find = (name: string, neededBy: string): string | undefined => {
    const path = findMedia(name, source.file);
    // A name with a question mark was made with the help of an absent mod.
    if (path || name.includes('?')) return path;
    const report = game.reportAbout(neededBy).forFile(source.file);
    return void report.add(GAME_DATA.FILE_MISSING, `${quote(name)} is in no mod.`, { place, subjects: [name] });
  };
  const model = MODEL_FILE.test(skin.mesh) && find(skin.mesh, source.file);
  if (!model) return undefined;
  const textures = skin.textures.map((text) => parseTexture(text, (name) => find(name, model)));
  const surfaces = textures.map(({ image }) => image);
  if (surfaces.length > 0 && surfaces.every((image) => image === false)) return undefined;
  for (const modifier of new Set(textures.flatMap(({ ignored }) => ignored))) {
    const message = `${quote(definition.name)} is drawn without its modifier ${quote(modifier)}.`;
    game.reportAbout(model).forFile(source.file).add(LUANTI.MODIFIER_IGNORED, message, { place });
  }
  const colorKey = textures.find((texture) => texture.colorKey)?.colorKey;
  const addClips = clipsOf(definition, model);
  const options: LookOptions = {
    ...(surfaces.some((image) => image !== null) && { surfaces }),
    ...(colorKey && { colorKey }),
    alphaMode: alphaModeOf(definition),
    nearest: true,
    tint: false,
    ...(Object.keys(addClips).length > 0 && { addClips }),
    ...bearingOf(definition),
  };
  const images = (surfaces as unknown[]).flat(20).filter((image) => typeof image === 'string');
  const colors = skin.textures.join().match(MODIFIER_COLOR) ?? [];
  return { model, options, source, name: skin.form, features: [...images, ...colors] };
}

const wordsIn = (...names: string[]): string[] => [
  ...new Set(
    names
      .join('_')
      .toLowerCase()
      .match(/[^_:]+/g),
  ),
];

/** The looks of one definition on one model are told apart by the features that not all of them have. */
function withNames(looks: UnnamedLook[], definition: Definition): Look[] {
  const common = looks[0].features.filter((feature) => looks.every(({ features }) => features.includes(feature)));
  return looks.map(({ features, ...look }) => {
    const own = features.filter((feature) => !common.includes(feature)).map(stemOf);
    const known = wordsIn(definition.name, stemOf(look.model));
    const distinct = wordsIn(...own).filter((word) => !known.includes(word));
    const words = [...wordsIn(shortName(definition)), ...(distinct.length > 0 ? distinct : wordsIn(look.name ?? ''))];
    // The output's name starts with the model's.
    const name = words.filter((word) => !wordsIn(stemOf(look.model)).includes(word)).join('_');
    return { ...look, name: name || undefined, isUsual: true };
  });
}

export async function readLooks(game: GameFiles): Promise<Look[]> {
  const mods = game.paths.some((path) => MODEL_FILE.test(path)) ? await findMods(game) : [];
  if (mods.length === 0) return [];
  const findMedia = mediaFinder(game.paths);
  const found: { look: Look; rank: number }[] = [];
  let skinsLeft = MOST_SKINS;
  for (const definition of await runMods(game, mods)) {
    const skins = skinsOf(definition);
    skinsLeft -= skins.length;
    if (skinsLeft < 0) {
      const message = 'The mods define too many looks, and the last are left out.';
      game.report.forFile(definition.source.file).add(GAME_DATA.STOPPED, message);
      break;
    }
    const looks = skins.flatMap((skin) => lookOf(definition, skin, findMedia, game) ?? []);
    for (const [model, own] of groupBy(looks, (look) => look.model)) {
      // "mobs:cow" has the usual look of "mobs_cow.b3d", whatever else uses that mesh.
      const isNamesake = `_${stemOf(model)}`.toLowerCase().endsWith(`_${shortName(definition).toLowerCase()}`);
      const rank = KINDS.indexOf(definition.kind) + (isNamesake ? 0 : KINDS.length);
      for (const look of withNames(own, definition)) found.push({ look, rank });
    }
  }
  return found.toSorted((a, b) => a.rank - b.rank).map(({ look }) => look);
}

// The game's classes of entity, with those of their defaults that say where a thing is and how it looks.
import { extensionOf, fileNameOf } from '../../../../core/files/paths.js';
import type { Vec3 } from '../../../../core/math/vector.js';
import { valueAt } from '../../../../formats/painkiller/document/entity-values.js';
import type { EntityTable } from '../../../../formats/painkiller/document/lua-values.js';

const IDENTITY: EntityTable = { Rot: ['Quaternion', 1, 0, 0, 0] };
const BOX: EntityTable = { Size: { Width: 2, Height: 4, Depth: 1 } };

const DEFAULTS = new Map<string, EntityTable>(
  Object.entries<EntityTable>({
    CLevel: {
      Scale: 0.3,
      Ambient: ['Color', 50, 50, 50, 0],
      DirLight: { Dir: ['Vector', -0.7, -0.7, -0.7], Color: ['Color', 150, 150, 100, 0], Intensity: 1 },
      Fog: { Mode: 0, Start: 0, End: 90, Density: 0.002, Color: ['Color', 255, 150, 150, 0] },
      FarClipDist: 1024,
    },
    CItem: { ...IDENTITY, Scale: 1, Pack: 'pudelka.dat', Mesh: 'polySurfaceShape209' },
    CActor: { Scale: 1, Model: 'raven' },
    CSpawnPoint: {},
    CArea: {},
    CBox: BOX,
    CEnvironment: { ...BOX, ...IDENTITY },
    CAcousticEnv: BOX,
    CMusicEnv: BOX,
    CLight: {
      Type: 0,
      Color: ['Color', 255, 255, 255, 0],
      Intensity: 1,
      Range: 3,
      StartFalloff: 2,
      Direction: ['Vector', 0, -1, 0],
      ConeAngle: 90,
    },
    CBillboard: { Texture: 'banka', Size: 5, Color: ['Color', 255, 255, 255, 0], Alpha: 0.5, BlendMode: 1 },
    CSound: {},
    CParticleFX: { ...IDENTITY, Scale: 1 },
    CAction: {},
  }),
);

export const defaultsOf = (className: string): EntityTable => DEFAULTS.get(className) ?? {};

/** A class that the game has, as the game spells it. */
export function knownClass(name: string): string | undefined {
  return [...DEFAULTS.keys()].find((known) => known.toLowerCase() === name.toLowerCase());
}

/** A file's class is its extension. Mods add classes of their own. */
export function classOfFile(path: string): string | undefined {
  const extension = path.slice(path.length - extensionOf(path).length + 1);
  return knownClass(extension) ?? (/^C[A-Z][a-z]\w*$/.test(extension) ? extension : undefined);
}

/** An entity's name ends at the first dot of its file's. */
export const nameOfFile = (path: string): string => fileNameOf(path).split('.')[0];

export const isBoxClass = (className: string): boolean => defaultsOf(className).Size === BOX.Size;

/** The key that says how large an entity's model is drawn. */
export function sizeKeyOf(className: string): string | undefined {
  return ['Scale', 'Size'].find((key) => typeof defaultsOf(className)[key] === 'number');
}

/** The game finds the spawn points of players by this start of their names, in this letter case. */
export const SPAWN_PREFIX = 'PlayerRespawn';

export const isSpawn = ({ name, className }: { name: string; className: string }): boolean =>
  className === 'CArea' && name.startsWith(SPAWN_PREFIX);

export const isMultiplayer = (level: string): boolean => /^(DM|DMPCF|CTF|RACE)_/i.test(level);

/** Names become global variables of the game's scripts, which have these already. */
export function isReservedName(name: string): boolean {
  return /^(Game|Lev|Player|Color|Vector|VectorA|Quaternion)$/.test(name) || DEFAULTS.has(name);
}

export function numberAt(object: EntityTable, key: string, fallback = 0): number {
  const value = valueAt(object, key);
  return typeof value === 'number' ? value : fallback;
}

export function textAt(object: EntityTable, key: string, fallback = ''): string {
  const value = valueAt(object, key);
  return typeof value === 'string' ? value : fallback;
}

/** The numbers of a vector, a colour or a quaternion. Undefined if the value is none of those. */
export function numbersAt(object: EntityTable, key: string): number[] | undefined {
  const value = valueAt(object, key);
  return Array.isArray(value) ? (value.slice(1) as number[]) : undefined;
}

export function vectorAt(object: EntityTable, key: string): Vec3 {
  const [x = 0, y = 0, z = 0] = numbersAt(object, key) ?? [];
  return [x, y, z];
}

/** What the game multiplies a level's map by. */
export function mapScaleOf(level: EntityTable): number {
  const scale = numberAt(level, 'Scale');
  return scale > 0 ? scale : numberAt(defaultsOf('CLevel'), 'Scale');
}

import { BOX_TRIANGLES, cornersOfBox } from '../../../src/games/painkiller/rules/volumes.js';
import { convert, load, memoryFiles, type OutputFile, type Scene, save } from '../../../src/index.js';
import { createPrimitive } from '../../../src/scene/create.js';
import { reversedWinding } from '../../../src/scene/geometry/vertices.js';
import { type Files, meshNode, sceneWith } from './helpers.js';

export const FOLDER = 'Data/Levels/DM_Yard/';
export const LEVEL = `${FOLDER}DM_Yard.CLevel`;

export const lua = (...lines: string[]) => new TextEncoder().encode(lines.map((line) => `${line}\r\n`).join(''));
export const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
export const codesOf = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity !== 'info').map(({ code }) => code);

/** A solid between two corners. */
export const block = (name: string, ...box: number[]) =>
  meshNode(name, [createPrimitive(cornersOfBox(Float32Array.from(box)), reversedWinding(BOX_TRIANGLES))]);

export const arena = (...more) =>
  sceneWith(block('floor', -40, -2, -40, 40, 0, 40), block('tower', 20, 0, 20, 30, 30, 30), ...more);

const SCRIPTS = {
  'DM_Yard.CLevel': [
    'o.BaseObj = "CLevel"',
    'o.Map = "Yard.mpk"',
    'o.Scale = 0.5',
    'o.Fog.Mode = 3',
    'o.Fog.End = 50',
    'o.Pos = Vector:New(1,2,3)',
    'o.Ang = Vector:New(450,0,0)',
  ],
  'DM_Yard.lua': ['function Lev:OnPlay() end'],
  'CArea/PlayerRespawn_001.CArea': ['o.Points[1] = VectorA:New(4,2,0,1.5707963)', 'o.BaseObj = "PlayerRespawn.CArea"'],
  'CArea/path.CArea': ['o.Points[1] = VectorA:New(0,1,0,1)', 'o.Points[2] = VectorA:New(5,1,0,0)'],
  'CBox/Teleport_001.CBox': [
    'o.BaseObj = "Teleport.CBox"',
    'o.DestPoint.AName = "path"',
    'o.Size.Width = 6',
    'o.Pos = Vector:New(0,2,9)',
  ],
  'CItem/Crate_001.CItem': [
    '-- by the gate',
    'o.BaseObj = "Crate.CItem"',
    'o.Pos = Vector:New(2.50000,1,5.96046e-008)',
  ],
  'CItem/Crate_002.CItem': [
    'o.BaseObj = "Crate.CItem"',
    'o.Pos = Vector:New(6,1,0)',
    'o.Scale = 1',
    'o.Rot = Quaternion:New(0.8,0,0.6,0)',
  ],
  'CActor/Ghoul_001.CActor': ['o.BaseObj = "Ghoul.CActor"', 'o.Pos = Vector:New(-5,0,0)', 'o.angle = 1'],
  'CLight/torch.CLight': [
    'o.Type = 3',
    'o.Range = 10',
    'o.ConeAngle = 30',
    'o.Intensity = 2',
    'o.Color = Color:New(255,128,0,0)',
    'o.Pos = Vector:New(0,5,0)',
  ],
  'MapEntities/tower.EMesh': ['o.DetailMap.Tex = "rock"'],
  'Templates/Ghoul.CActor': ['Ghoul.Model = "ghoul"', 'Ghoul.Scale = 2'],
  'Templates/Crate.CItem': ['o.Pack = "hidden_by_the_games.dat"'],
};

/** The loose files of a small game with one level. */
export async function yard(): Promise<Files> {
  const files: Files = Object.fromEntries(
    Object.entries(SCRIPTS).map(([file, lines]) => [FOLDER + file, lua(...lines)]),
  );
  const templates = {
    'Items/Wooden.CItem': lua('Wooden.Pack = "crates.dat"', 'Wooden.Scale = 6 / 2'),
    'Items/Crate.CItem': lua('o.BaseObj = "Wooden.CItem"', 'o.Mesh = "small"'),
    'PlayerRespawn.CArea': lua('o.Team = 0'),
    'Teleport.CBox': lua('o.Rot = Quaternion:New()', 'o.DestPoint = {AName = "", APoint = 1}'),
  };
  for (const [file, bytes] of Object.entries(templates)) files[`Data/LScripts/Templates/${file}`] = bytes;
  const models = {
    'Maps/yard.mpk': arena(block('zone_all', -40, 0, -40, 40, 40, 40)),
    'Items/crates.dat': sceneWith(block('large', 0, 0, 0, 9, 9, 9), block('small', 10, 0, 0, 12, 2, 2)),
    'Models/ghoul.pkmdl': sceneWith(block('body', -5, 0, -5, 5, 20, 5)),
  };
  for (const [file, scene] of Object.entries(models)) apply(files, (await save(scene, `Data/${file}`)).files);
  return files;
}

/** Writes into `files`, and lists what changed: "-" before a removed file. */
export function apply(files: Files, written: OutputFile[]): string[] {
  const changed = written.filter(({ path, bytes }) => !files[path] || Buffer.compare(files[path], bytes) !== 0);
  const removed = written.flatMap(({ removes = [] }) => removes);
  for (const { path, bytes } of changed) files[path] = bytes;
  for (const path of removed) delete files[path];
  return [...changed.map(({ path }) => path), ...removed.map((path) => `-${path}`)]
    .map((path) => path.replace(FOLDER, ''))
    .sort();
}

/** The scene of a level as it comes out of its GLB. */
export async function exported(files: Files, input = LEVEL, options = {}): Promise<Scene> {
  const [glb] = (await convert(input, 'level.glb', { files: memoryFiles(files), ...options })).files;
  return (await load(glb.bytes)).scene;
}

export async function writeBack(files: Files, scene: Scene, options = {}, output = LEVEL) {
  const result = await save(scene, output, { files: memoryFiles(files), ...options });
  return { ...result, changed: apply(files, result.files) };
}

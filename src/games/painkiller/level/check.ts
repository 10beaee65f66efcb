// What stops a level in the game, beyond the absent files that making its scene brings to light.
import { groupBy } from '../../../core/collections.js';
import { quote, Reporter } from '../../../core/diagnostics.js';
import { extensionOf } from '../../../core/files/paths.js';
import type { Job } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import type { EntityDocument } from '../../../formats/painkiller/document/entity.js';
import { readMpk } from '../../../formats/painkiller/document/mpk.js';
import { checkCache } from '../folders/collision-cache.js';
import { type Entity, findMap, type Level, mapToScene, openLevel } from './folders/open-level.js';
import { isMultiplayer, isReservedName, isSpawn, numberAt, SPAWN_PREFIX, textAt, vectorAt } from './rules/classes.js';
import { Floors } from './rules/floor.js';
import { pointKeysOf } from './rules/placement.js';

const TEAMS = ['blue', 'red'];

const spawnsOf = ({ entities }: Level): Entity[] =>
  entities.filter((each) => isSpawn(each) && pointKeysOf(each.object).length > 0);

function checkSpawns(level: Level, report: Reporter): void {
  const { name, values } = level;
  const spawns = spawnsOf(level);
  const lacks = (what: string): void => report.add(PAINKILLER.NO_SPAWN, `${quote(name)} has no ${what}.`);
  if (!isMultiplayer(name)) {
    if (!('Pos' in values)) lacks('start, which is its o.Pos');
  } else if (spawns.length === 0) lacks(`area with a point and a name that starts with ${quote(SPAWN_PREFIX)}`);
  else if (/^CTF_/i.test(name)) {
    for (const [team, color] of TEAMS.entries())
      if (!spawns.some(({ object }) => numberAt(object, 'Team') === team)) lacks(`spawn point for the ${color} team`);
  }
}

function checkNames({ entities }: Level, report: Reporter): void {
  for (const [name, namesakes] of groupBy(entities, (entity) => entity.name)) {
    const files = namesakes.map(({ file }) => quote(file)).join(' and ');
    const message =
      namesakes.length > 1 ? `${files} share a name.` : isReservedName(name) && `The game uses the name of ${files}.`;
    if (message) report.add(PAINKILLER.NAME_USED_TWICE, message, { subjects: [name] });
  }
}

function checkTeleports({ entities }: Level, report: Reporter): void {
  const areas = new Map(entities.filter(({ className }) => className === 'CArea').map((area) => [area.name, area]));
  for (const { name, object } of entities.filter(({ base }) => base.templates.includes('teleport.cbox'))) {
    // Older levels have the target under "Destination".
    const isOld = !textAt(object, 'DestPoint.AName');
    const target = textAt(object, isOld ? 'Destination.Area.Name' : 'DestPoint.AName');
    const point = numberAt(object, isOld ? 'Destination.Area.Point' : 'DestPoint.APoint', 1);
    const area = areas.get(target);
    if (area && pointKeysOf(area.object).includes(`Points[${point}]`)) continue;
    const fault = area
      ? `point ${point} of ${quote(target)}, which has none`
      : target
        ? `${quote(target)}, which is no area`
        : 'no area';
    report.add(PAINKILLER.TELEPORT_WITHOUT_TARGET, `${quote(name)} leads to ${fault}.`, { subjects: [name] });
  }
}

function checkPlaces(level: Level, floors: Floors, report: Reporter): void {
  const starts = spawnsOf(level).map(({ name, object }) => ({ name, place: vectorAt(object, 'Points[1]') }));
  // In other levels, Pos is only where the editor's camera was.
  if (!isMultiplayer(level.name) && 'Pos' in level.values)
    starts.push({ name: 'o.Pos', place: vectorAt(level.object, 'Pos') });
  for (const { name, place } of starts) {
    const fault = floors.faultAt(place);
    if (fault) report.add(PAINKILLER.SPAWN_MISPLACED, `${quote(name)} ${fault}.`, { subjects: [name] });
  }
}

export async function checkLevel(document: EntityDocument, job: Job): Promise<void> {
  const { report } = job;
  const quiet = { ...job, report: new Reporter() };
  const level = await openLevel(document, quiet);
  if (!level.isInGame) report.add(PAINKILLER.LEVEL_MISPLACED, `The game will not find ${quote(level.name)}.`);
  checkSpawns(level, report);
  checkNames(level, report);
  checkTeleports(level, report);
  const map = await findMap(level, quiet);
  if (!map) return;
  checkPlaces(level, new Floors(await mapToScene(map, level, quiet), level.mapScale), report);
  if (extensionOf(map.path) === '.mpk')
    await checkCache(readMpk(map.bytes, quiet), level.mapScale, {
      ...job,
      path: map.path,
      files: await level.game.with('Maps'),
    });
}

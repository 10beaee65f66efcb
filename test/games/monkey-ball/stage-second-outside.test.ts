import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { BLENDER } from '../../../scripts/programs.js';
import { readLz, readStage } from '../../../src/formats/gma/index.js';
import { convert, memoryFiles } from '../../../src/index.js';
import { scratchFolder } from '../../support/command.js';
import { corpusBytes, corpusFiles, describeWith } from '../../support/outside.js';
import { playStage } from './ball.js';
import { secondGameBytes } from './second-bytes.js';
import { SLOW } from './stage-support.js';

async function converted(game, from, to, options = {}) {
  const { files } = await convert(from, to, { files: memoryFiles(game), ...options });
  return Object.fromEntries(files.map(({ path, bytes }) => [path, bytes]));
}

function gameIn(folder) {
  const paths = corpusFiles(folder, /\.(lz|gma|tpl)$/).map((path) => path.replaceAll('\\', '/'));
  return Object.fromEntries(paths.map((path) => [`game/${path}`, corpusBytes(folder, path)]));
}

const stagesOf = (game) => Object.keys(game).filter((path) => /STAGE\d+\.lz$/.test(path));

describeWith(['blender'], 'a tagged scene from Blender', () => {
  test('becomes a stage whose switch starts a platform, with a pair of wormholes', { timeout: SLOW }, async () => {
    const glb = join(scratchFolder({}), 'tagged.glb');
    const script = fileURLToPath(new URL('tagged-scene.py', import.meta.url));
    execFileSync(BLENDER, ['-b', '--factory-startup', '--python-exit-code', '1', '-P', script, '--', glb], {
      stdio: 'pipe',
    });
    const { 'STAGE201.lz': file } = await converted({ 'tagged.glb': readFileSync(glb) }, 'tagged.glb', 'STAGE201.lz', {
      game: 'smb2',
    });
    const { headerSize, strayLists, fallOutY, groups, groupWith } = secondGameBytes(file);
    expect([headerSize, strayLists, fallOutY, groups.length]).toEqual([0x89c, [], -12, 3]);
    expect(groupWith('Platform')).toMatchObject({
      id: 4711,
      playback: 1,
      state: 1,
      loop: [0, 3],
      position: [10, 0, 0],
      goals: [[2, 1]],
    });
    expect(groupWith('Floor')).toMatchObject({
      switches: [{ state: 0, id: 4711 }],
      wormholes: [
        { at: [3, 0, -4], to: [-3, 0, 0] },
        { at: [-3, 0, 0], to: [3, 0, -4] },
      ],
    });
    const floorAt = (seconds, height, pressed?) => playStage(file, seconds, pressed).floorUnder([10, height + 0.4, 0]);
    expect([floorAt(5, 0), floorAt(5, 6), floorAt(5, 6, 4711)]).toEqual([
      expect.closeTo(0),
      undefined,
      expect.closeTo(6),
    ]);
  });
});

describeWith(['corpus'], 'real stages', () => {
  const first = gameIn('monkey-ball/smb1');
  const second = gameIn('monkey-ball-2/smb2');

  /** What no port may change. */
  function contentOf(file) {
    const { groups, starts, fallOutY, fixedScenery, tiltingScenery } = readStage(readLz(file).content);
    const names = (records) => records.map(({ name }) => name);
    const ofGroups = groups.map((group) => {
      const {
        position,
        angles,
        bumpers,
        jamabars,
        bananas,
        cones,
        spheres,
        cylinders,
        fallOutBoxes,
        triangles,
        cells,
        conveyor,
      } = group;
      const goals = group.goals.map((goal) => ({ ...goal, flags: goal.flags >> 8 }));
      const parts = names(groups.some((each) => each.parts.length > 0) ? group.parts : []);
      return {
        position,
        angles,
        goals,
        bumpers,
        jamabars,
        bananas,
        cones,
        spheres,
        cylinders,
        fallOutBoxes,
        triangles,
        cells,
        conveyor,
        parts,
        mirrors: names(group.mirrors),
      };
    });
    return JSON.stringify(
      { starts, fallOutY, scenery: [fixedScenery, tiltingScenery].map(names), ofGroups },
      null,
      1,
    ).split('\n');
  }

  test.each(stagesOf(first))('%s ports to the second game and back', { timeout: SLOW }, async (path) => {
    const there = await converted(first, path, 'two/STAGE201.lz', { game: 'smb2' });
    const back = await converted(there, 'two/STAGE201.lz', 'one/STAGE013.lz', { game: 'smb1' });
    expect(secondGameBytes(there['two/STAGE201.lz']).strayLists).toEqual([]);
    const before = contentOf(first[path]);
    for (const file of [there['two/STAGE201.lz'], back['one/STAGE013.lz']]) {
      const after = contentOf(file);
      const at = before.findIndex((line, i) => line !== after[i]);
      expect(at < 0 ? after.length : after.slice(at, at + 3)).toEqual(
        at < 0 ? before.length : before.slice(at, at + 3),
      );
      for (const seconds of [0, 1.25, 7.5, 43]) {
        const [expected, got] = [first[path], file].map((each) => playStage(each, seconds).carried([10, 0, 10]).flat());
        expect(got).toEqual(expected.map((value) => expect.closeTo(value, 1)));
      }
    }
  });

  test.each(stagesOf(second))('%s comes back through a GLB as it was', { timeout: SLOW }, async (path) => {
    const glb = await converted(second, path, 'stage.glb');
    const back = await converted({ ...second, ...glb }, 'stage.glb', path, { game: 'smb2' });
    expect(Object.keys(back)).toEqual([path]);
    expect(back[path]).toEqualBytes(second[path]);
  });
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load } from '../../../src/index.js';
import { allImages } from '../../../src/scene/index.js';
import { pixelsOf } from '../../../src/scene/materials/images.js';
import { filesIn, relicmesh, scratchFolder } from '../../support/command.js';
import { LUANTI_FILES, SCRIPTS } from './mods.js';

const inGame = (files: object) =>
  Object.fromEntries(Object.entries(files).map(([path, file]) => [`game/${path}`, file]));

test("the command gives each look a file, and follows an edit of a mod's script", async () => {
  const folder = scratchFolder(inGame({ ...LUANTI_FILES, 'zoo/mod.conf': '', 'zoo/init.lua': 'error("broken")' }));
  const open = async (name: string) => (await load(readFileSync(join(folder, 'out/farm/models', name)))).scene;
  expect(relicmesh(folder, 'convert', 'game', '-o', 'out').status).toBe(0);
  expect(filesIn(join(folder, 'out/farm/models'))).toEqual(['cow.glb', 'cow_spots_lime.glb', 'cow_statue_1.glb']);
  const spotted = await open('cow_spots_lime.glb');
  expect([...(await pixelsOf(allImages(spotted)[0])).data]).toEqual([0, 255, 0, 255, 255, 0, 0, 255]);
  expect(spotted.clips.map(({ name }) => name)).toContain('walk');

  writeFileSync(
    join(folder, 'game/farm/cow.lua'),
    `\ufeff${SCRIPTS['farm/cow.lua'].replaceAll('walk', 'graze').replaceAll('\n', '\r\n')}`,
  );
  relicmesh(folder, 'convert', 'game', '-o', 'out');
  expect((await open('cow.glb')).clips.map(({ name }) => name)).toContain('graze');
});

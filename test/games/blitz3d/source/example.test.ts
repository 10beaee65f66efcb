import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRun } from '../../../../src/index.js';
import { diskFiles } from '../../../../src/node/index.js';
import { allImages } from '../../../../src/scene/index.js';
import { ROOT } from '../../../support/command.js';

test('the example game needs no recipe', async () => {
  const run = openRun({ files: diskFiles(join(ROOT, 'examples')), root: 'aquarium' });
  const shown = [];
  for (const asset of await run.assets()) {
    const { scene } = await run.load(asset);
    shown.push([...allImages(scene).map(({ name }) => name), ...scene.clips.map(({ name }) => name).sort()].join(' '));
  }
  expect(shown).toEqual([
    'carp.png leap swim timeline',
    'carp_gold.png leap swim timeline',
    expect.stringMatching(/^weed\.\w+$/),
  ]);
});

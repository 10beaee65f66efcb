import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readX, writeX } from '../../../src/formats/directx/index.js';
import { convert, load, save } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { clipDuration } from '../../../src/scene/animation/pose.js';
import { scratchFolder } from '../../support/command.js';
import { expectValidGlb } from '../../support/gltf.js';
import { ASSIMP, corpusBytes, corpusJson, corpusPath, describeWith } from '../../support/outside.js';
import { measureScene } from '../../support/scenes.js';
import { canonical, ENCODINGS, VARIANTS } from './documents.js';

const soundFiles = () =>
  Object.entries<Record<string, never>>(corpusJson('x/expected.json')).filter(
    ([, entry]) => (entry.secondReader ?? entry).triangles !== null,
  );
const files = () => diskFiles(corpusPath('x'));

describeWith(['corpus'], 'real .x files', () => {
  test.each(soundFiles())('%s reads back equal in every encoding and float width', (name) => {
    const document = readX(corpusBytes('x', name));
    const expected = { 32: canonical(document, 32), 64: canonical(document, 64) };
    for (const variant of VARIANTS) {
      const isEqual =
        canonical(readX(writeX({ ...document, ...variant })), variant.floatBits) === expected[variant.floatBits];
      expect({ ...variant, isEqual }).toEqual({ ...variant, isEqual: true });
    }
  });

  test('tiny.x lasts about a second', async () => {
    expect(clipDuration((await load('dxsdk/Media/Tiny/tiny.x', { files: files() })).scene.clips[0])).toBeCloseTo(1, 1);
  });

  test('wark.x moves SSR06_model.x', async () => {
    const { scene } = await load('three-xloader/SSR06_model.x', {
      files: files(),
      animations: ['three-xloader/wark.x'],
    });
    await expectValidGlb((await save(scene, 'a.glb')).files[0].bytes);
    const last = scene.clips.length - 1;
    expect(measureScene(scene, clipDuration(scene.clips[last]) / 4, last).box).not.toBeNear(
      measureScene(scene, 0, last).box,
      0.01,
    );
  });
});

/** What assimp finds with no post-processing; undefined if it refuses the file. */
function askAssimp(folder: string, name: string) {
  const { status } = spawnSync(ASSIMP, ['dump', name, 'dump.assxml'], { cwd: folder });
  if (status !== 0) return undefined;
  const xml = readFileSync(join(folder, 'dump.assxml'), 'latin1');
  const all = (pattern: RegExp) => [...xml.matchAll(pattern)].map((match) => match[1]);
  const triangles = all(/<Face num="(\d+)"/g).reduce((sum, corners) => sum + Math.max(0, Number(corners) - 2), 0);
  return { triangles, bones: new Set(all(/<Bone name="([^"]*)"/g)).size, animations: all(/<Animation (name)/g).length };
}

describeWith(['corpus', 'assimp'], 'assimp reads what we write', () => {
  test.each(soundFiles().filter(([, entry]) => !entry.secondReader))(
    '%s',
    async (name, { triangles, bones, animations }) => {
      const {
        files: [glb],
        diagnostics,
      } = await convert(name, 'a.glb', { files: files() });
      // Through the Scene, a bone without a frame goes, and vertices without a weight get their mesh's frame as one.
      const countOf = (wanted: string) => diagnostics.find(({ code }) => code === wanted)?.count ?? 0;
      const rebuiltBones = bones - countOf('X_BONE_MISSING') + Math.sign(countOf('X_VERTICES_UNWEIGHTED'));
      for (const encoding of ENCODINGS) {
        const folder = scratchFolder({
          'rewritten.x': (await convert(name, 'a.x', { files: files(), encoding })).files[0].bytes,
          'rebuilt.x': (await convert(glb.bytes, 'a.x', { encoding })).files[0].bytes,
        });
        expect(askAssimp(folder, 'rewritten.x'), encoding).toEqual({ triangles, bones, animations });
        expect(askAssimp(folder, 'rebuilt.x'), encoding).toEqual({ triangles, bones: rebuiltBones, animations });
      }
    },
  );
});

// The formats as one product: each converts to each, with the same shape, and says what it loses.

import { describe, expect, test } from 'vitest';
import { writeLz } from '../../src/formats/gma/index.js';
import { convert, extract, load, save } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { detectFormat } from '../../src/pipeline/detect.js';
import { FORMATS } from '../../src/pipeline/table.js';
import { ALL_FEATURES, FEATURE_NAMES } from '../../src/scene/features.js';
import { countFeature } from '../../src/scene/losses.js';
import { allImages, allSkins } from '../../src/scene/traverse.js';
import { ROOT } from '../support/command.js';
import { sceneWith } from '../support/features.js';
import { expectValidGlb } from '../support/gltf.js';
import { measureScene, sourceOf } from '../support/scenes.js';

const KOI = 'examples/directx/koi.x';
// A change of scale takes .x through the Scene too, so that its texture comes along.
const AS_MADE = { files: diskFiles(ROOT), scale: 2 };
// A stage is no home for any model, as it needs a start and a goal. test/gma/stage-new.test.ts tries its features.
// A whole level keeps its geometry in a map, which is tried here.
const TARGETS = FORMATS.filter(
  ({ kind, holds, stem, assembles }) => kind === 'model' && holds && !stem && !assembles,
).flatMap(({ id, wrappers = [] }) => [id, ...wrappers.map((wrapper) => `${id}.${wrapper}`)]);

test('a row says what it holds exactly if a Scene can be saved in it', async () => {
  const savable = await Promise.all(FORMATS.map(async (format) => 'fromScene' in (await format.load())));
  expect(FORMATS.map(({ id, holds }) => [id, holds !== undefined])).toEqual(
    // A PAK shares the codec of a PKM, but holds only one folder of the game, and so no level.
    FORMATS.map(({ id }, i) => [id, savable[i] && id !== 'pak']),
  );
  expect(TARGETS).toEqual(expect.arrayContaining(['glb', 'x', 'gma.lz', 'dgc']));
});

describe.each(TARGETS.filter((id) => !id.includes('.')))('as %s', (id) => {
  test.each(ALL_FEATURES)('the feature %s survives if the row holds it, and is otherwise reported', async (feature) => {
    const scene = sceneWith(feature);
    expect(countFeature(scene, feature)).toBeGreaterThan(0);
    const { files, diagnostics } = await save(scene, `Data/Maps/a.${id}`);
    const back = (await load(files[0].path, { files: sourceOf(files) })).scene;
    const messages = diagnostics.flatMap(({ message, others }) => [message, ...others]).join('\n');
    const isReported = messages.includes(`cannot hold ${FEATURE_NAMES[feature]} (`);
    if (FORMATS.find((format) => format.id === id).holds.includes(feature)) {
      expect([countFeature(back, feature) > 0, isReported]).toEqual([true, false]);
    } else {
      // A writer may find another way to keep a feature, such as a colour as a texture.
      const isTold =
        isReported || diagnostics.some(({ code }) => /HELPERS_DROPPED|COLOR_AS_TEXTURE|ALPHA_CUT/.test(code));
      expect(isTold || countFeature(back, feature) > 0).toBe(true);
    }
  });
});

describe.each(TARGETS)('from %s', (from) => {
  const first = convert(KOI, `in/koi.${from}`, AS_MADE);

  test('content alone tells the format, and the same input gives the same bytes', async () => {
    const { files } = await first;
    if (!from.endsWith('.lz')) expect(detectFormat(files[0].bytes)?.id).toBe(from);
    const again = await convert(KOI, `in/koi.${from}`, AS_MADE);
    for (const [i, { bytes }] of again.files.entries()) expect(bytes).toEqualBytes(files[i].bytes);
  });

  test.each(TARGETS)('to %s', async (to) => {
    const files = sourceOf((await first).files);
    const source = (await load(`in/koi.${from}`, { files })).scene;
    const made = await convert(`in/koi.${from}`, `out/koi.${to}`, { files, scale: 0.5 });
    const { scene } = await load(`out/koi.${to}`, { files: sourceOf(made.files) });
    await expectValidGlb((await convert(`out/koi.${to}`, 'a.glb', { files: sourceOf(made.files) })).files[0].bytes);

    const [before, after] = [measureScene(source), measureScene(scene)];
    expect([...after.box.map((value) => value * 2), after.area * 4, after.volume * 8]).toBeNear(
      [...before.box, before.area, before.volume],
      5e-3,
    );
    expect(allImages(scene).filter(({ bytes, pixels }) => bytes || pixels)).toHaveLength(1);
    const warnings = made.diagnostics
      .flatMap(({ severity, message, others }) => (severity === 'warning' ? [message, ...others] : []))
      .join('\n');
    if (scene.clips.length < source.clips.length) expect(warnings).toMatch(/animation|clip/);
    if (allSkins(scene).length < allSkins(source).length) expect(warnings).toMatch(/skin/);
  });
});

test('no format claims a file that is none of its own', () => {
  const strangers = ['', 'hello\n', '{"name": "a"}', '\0'.repeat(4096), '\xff'.repeat(4096)].map(
    (text) => new Uint8Array(Buffer.from(text, 'latin1')),
  );
  expect(strangers.map((bytes) => detectFormat(bytes, 'file.bin')?.id)).toEqual(strangers.map(() => undefined));
});

test('extract unpacks an .lz whatever it holds', async () => {
  const content = Uint8Array.of(1, 2, 3, 1, 2, 3);
  const { files } = await extract(writeLz({ variant: 'smb', content }), 'out', { path: 'in/stage.bin.lz' });
  expect(files).toEqual([{ path: 'out/stage.bin', bytes: content }]);
});

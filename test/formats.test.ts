// The formats as one product: each converts to each, with the same shape, and says what it loses.

import { describe, expect, test } from 'vitest';
import { writeLz } from '../src/formats/gma/index.js';
import { FORMATS } from '../src/formats/table.js';
import { convert, extract, load } from '../src/index.js';
import { diskFiles } from '../src/node/index.js';
import { detectFormat } from '../src/pipeline/detect.js';
import { allImages, allSkins } from '../src/scene/traverse.js';
import { ROOT } from './support/command.js';
import { expectValidGlb } from './support/gltf.js';
import { measureScene, sourceOf } from './support/scenes.js';

const KOI = 'examples/directx/koi.x';
// A change of scale takes .x through the Scene too, so that its texture comes along.
const AS_MADE = { files: diskFiles(ROOT), scale: 2 };
const TARGETS = ['glb', 'gltf', 'x', 'mpk', 'dat', 'pkmdl', 'gma', 'gml', 'gma.lz', 'dgc'];

test('the list above has every format that a model can be written in', async () => {
  const codecs = await Promise.all(FORMATS.map(async (format) => ({ ...format, ...(await format.load()) })));
  const writable = codecs.filter(({ kind, fromScene }) => fromScene && kind !== 'companion').map(({ id }) => id);
  expect(writable.filter((id) => !TARGETS.includes(id))).toEqual([]);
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

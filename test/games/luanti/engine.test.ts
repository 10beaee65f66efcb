// The real client draws a model, and the file that we build from its glTF, at the same frame numbers.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { convert, decodeImage, memoryFiles } from '../../../src/index.js';
import { corpusBytes, describeWith, LUANTI_SHOTS } from '../../support/outside.js';

const MODELS = [
  { folder: 'x/minetest-game/mods/default/models', file: 'character.x', y: 0.5 },
  { folder: 'blitz/minetest_game/mods/player_api/models', file: 'character.b3d', y: -3.5 },
];
// In the middle of the swings of walking, and of walking while digging.
const FRAMES = [171, 203];
/** The most that a channel may differ by, out of 255. */
const SAME_COLOR = 20;
/** Where a leg's side lies in the plane of the body's, rounding decides which is seen. */
const FEW_PIXELS = 500;

/** Through a glTF that lies alone in its folder, so that no former file can be kept. */
async function rebuilt(file: string, bytes: Uint8Array) {
  const [glb] = (await convert(file, 'model.glb', { files: memoryFiles([[file, bytes]]) })).files;
  const files = memoryFiles([[glb.path, glb.bytes]]);
  return (await convert(glb.path, `rebuilt${extname(file)}`, { files })).files[0].bytes;
}

describeWith(['corpus', 'luanti'], 'in the Minetest client', () => {
  let work: string;

  beforeAll(async () => {
    work = mkdtempSync(join(tmpdir(), 'relicmesh-'));
    const media = join(work, 'media');
    mkdirSync(media);
    for (const { folder, file } of MODELS) {
      const bytes = corpusBytes(folder, file);
      writeFileSync(join(media, `original_${file}`), bytes);
      writeFileSync(join(media, `rebuilt_${file}`), await rebuilt(file, bytes));
      writeFileSync(join(media, `${file}.png`), corpusBytes(folder, 'character.png'));
    }
    const page = (kind: string, frame: number) => ({
      name: `${kind}_${frame}`,
      items: MODELS.map(({ file, y }, i) => {
        const place = { x: i * 8 - 4, y, size: 4, yaw: 2.2 };
        return { mesh: `${kind}_${file}`, textures: [`${file}.png`], frame, ...place };
      }),
    });
    const pages = FRAMES.flatMap((frame) => [page('original', frame), page('rebuilt', frame)]);
    writeFileSync(join(work, 'pages.json'), JSON.stringify([...pages, page('rebuilt', FRAMES[0] + 1)]));
    await promisify(execFile)('bash', [LUANTI_SHOTS, media, join(work, 'pages.json'), work]);
  }, 450_000);
  afterAll(() => rmSync(work, { recursive: true }));

  /** How many pixels differ between two pictures, in the half that shows a model. */
  async function differing(model: number, ...names: string[]) {
    const [a, b] = await Promise.all(names.map((name) => decodeImage(readFileSync(join(work, `${name}.png`)))));
    let count = 0;
    for (let pixel = 0; pixel < a.width * a.height; pixel++) {
      if (Math.floor(((pixel % a.width) / a.width) * MODELS.length) !== model) continue;
      if ([0, 1, 2].some((k) => Math.abs(a.data[pixel * 4 + k] - b.data[pixel * 4 + k]) > SAME_COLOR)) count++;
    }
    return count;
  }

  for (const [model, { file }] of MODELS.entries()) {
    test(`${file} is built anew, and looks the same at the same frame number`, async () => {
      const [original, ours] = ['original', 'rebuilt'].map((kind) =>
        readFileSync(join(work, 'media', `${kind}_${file}`)),
      );
      expect(ours.equals(original)).toBe(false);
      for (const frame of FRAMES)
        expect(await differing(model, `original_${frame}`, `rebuilt_${frame}`)).toBeLessThan(FEW_PIXELS);
    });

    test(`${file} would look different if it were one frame late`, async () => {
      expect(await differing(model, `original_${FRAMES[0]}`, `rebuilt_${FRAMES[0] + 1}`)).toBeGreaterThan(
        10 * FEW_PIXELS,
      );
    });
  }
});

// Every skinned model of the corpus through every format that holds skins, measured by three.js.
import { expect, test } from 'vitest';
import { convert, load, save } from '../../src/index.js';
import { detectFormat } from '../../src/pipeline/detect.js';
import { FORMATS } from '../../src/pipeline/table.js';
import { measureDrawn } from '../support/drawn.js';
import { corpusBytes, corpusJson, describeWith } from '../support/outside.js';
import { sourceOf } from '../support/scenes.js';

// GML is GMA in another container.
const TARGETS = FORMATS.filter(({ id, holds }) => holds?.includes('skins') && !['glb', 'gltf', 'gml'].includes(id));

const skinnedModels = () =>
  ['x', 'blitz', 'gma', 'painkiller']
    .flatMap((family) =>
      Object.entries(corpusJson(family, 'expected.json'))
        .filter(([, { bones, kinds, triangles }]) => triangles && (bones || kinds?.skin || kinds?.stitching))
        .map(([name]) => `${family}/${name}`),
    )
    .filter((path) => detectFormat(corpusBytes(path), path));

/** With the start of its first clip only, and about 1 in size, which the 16-bit keys of a DGC can reach. */
async function smallScene(path: string) {
  const { scene } = await load(corpusBytes(path), { path });
  const { size } = await measureDrawn((await save({ ...scene, clips: [] }, 'a.glb')).files[0].bytes);
  const start = ({ times, values, ...channel }) => ({
    ...channel,
    times: Float32Array.of(0, 0.1),
    values: Float32Array.from([0, 0].flatMap(() => [...values.subarray(0, values.length / times.length)])),
  });
  const clips = scene.clips.slice(0, 1).map((clip) => ({ ...clip, channels: clip.channels.map(start) }));
  return { scene: { ...scene, clips }, scale: 1 / size };
}

describeWith(['corpus'], 'skinned models keep their side, their size and outward normals', () => {
  test.each(skinnedModels())('%s', async (path) => {
    const { scene, scale } = await smallScene(path);
    const source = (await save(scene, 'a.glb', { scale })).files[0].bytes;
    const atRest = await measureDrawn(source);
    const playing = scene.clips.length > 0 && (await measureDrawn(source, 0.05));
    for (const { id, holds } of TARGETS) {
      const { files } = await save(scene, `a.${id}`, { scale });
      const copy = (await convert(files[0].path, 'b.glb', { files: sourceOf(files) })).files[0].bytes;
      // A format with one pose may have to store the bind pose, which is the same body standing otherwise.
      const pairs = [[atRest, await measureDrawn(copy), 0.35]];
      if (playing && holds.includes('clips')) pairs.push([playing, await measureDrawn(copy, 0.05), 0.02]);
      for (const [before, after, tolerance] of pairs) {
        const isSolid = Math.abs(before.volume) > 1e-3 * before.area ** 1.5;
        if (isSolid) expect.soft(Math.sign(after.volume), `${id}: side`).toBe(Math.sign(before.volume));
        expect.soft(Math.abs(after.size / before.size - 1), `${id}: size`).toBeLessThan(tolerance);
        expect.soft(Math.abs(after.area / before.area - 1), `${id}: area`).toBeLessThan(tolerance);
        expect.soft(after.agreement, `${id}: normals`).toBeGreaterThan(before.agreement - 0.1);
      }
    }
  });
});

// The least that converting a game could take: reading its files, making each distinct PNG once, and writing the outputs.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { contentKey } from '../dist/core/binary/bytes.js';
import { readGltf } from '../dist/formats/gltf/document/read.js';
import { decodeImage, encodeImage } from '../dist/index.js';

const filesBelow = (path) =>
  statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesBelow(join(path, name))) : [path];

function pngsIn(glb) {
  const { json, binary } = readGltf(glb);
  const views = (json.images ?? []).filter(({ mimeType }) => mimeType === 'image/png');
  return views
    .map(({ bufferView }) => json.bufferViews[bufferView])
    .map(({ byteOffset, byteLength }) => binary.subarray(byteOffset, byteOffset + byteLength));
}

/** In seconds of processor time. `output` has the game's GLBs, and `scratch` is a folder that it makes and removes. */
export async function floorOf(input, output, scratch) {
  let microseconds = 0;
  const timed = async (work) => {
    const before = process.cpuUsage();
    const result = await work();
    const { user, system } = process.cpuUsage(before);
    microseconds += user + system;
    return result;
  };
  // A PNG that the game has is only copied.
  const known = new Set();
  for (const path of filesBelow(input)) known.add(contentKey(await timed(() => readFileSync(path))));
  mkdirSync(scratch);
  for (const [number, path] of filesBelow(output).entries()) {
    if (!path.endsWith('.glb')) continue;
    const glb = readFileSync(path);
    await timed(() => writeFileSync(join(scratch, `${number}`), glb));
    for (const png of pngsIn(glb)) {
      if (known.has(contentKey(png))) continue;
      known.add(contentKey(png));
      const pixels = await decodeImage(png);
      await timed(() => encodeImage(pixels, 'png'));
    }
  }
  rmSync(scratch, { recursive: true });
  return microseconds / 1e6;
}

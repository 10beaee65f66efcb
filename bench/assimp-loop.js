// `assimp export` on each .x below a folder, two at a time, as a shell loop would run it: assimp-loop.js FOLDER OUTPUT.
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ASSIMP } from '../scripts/programs.js';

const [folder, output] = process.argv.slice(2);
const models = readdirSync(folder, { recursive: true })
  .filter((path) => /\.x$/i.test(path))
  .entries();
mkdirSync(output, { recursive: true });

async function exportNext() {
  for (const [number, model] of models) {
    // A model that assimp refuses has taken its time too.
    await new Promise((done) =>
      execFile(ASSIMP, ['export', join(folder, model), join(output, `${number}.glb`), '-fglb2'], done),
    );
  }
}

await Promise.all([exportNext(), exportNext()]);

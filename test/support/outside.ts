// What some suites need from outside the repository. Each says so in its title when it is skipped.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { describe, test } from 'vitest';
import { ASSIMP, BLENDER, CHROMIUM, LUA } from '../../scripts/programs.js';

export { ASSIMP, launchChromium } from '../../scripts/programs.js';

const CORPUS = process.env.RELICMESH_CORPUS && resolve(process.env.RELICMESH_CORPUS);

/** The C++ source of a program that prints what Irrlicht finds in a file; irrlicht.ts builds and runs it. */
export const IRRLICHT_PROBE = process.env.RELICMESH_IRRLICHT_PROBE && resolve(process.env.RELICMESH_IRRLICHT_PROBE);

/** A shell script that shows models in the Minetest client, and saves pictures of them. */
export const LUANTI_SHOTS = process.env.RELICMESH_LUANTI_SHOTS && resolve(process.env.RELICMESH_LUANTI_SHOTS);

const NEEDS = {
  corpus: [CORPUS, 'set RELICMESH_CORPUS to the folder of real files'],
  chromium: [CHROMIUM, 'put chromium on PATH, or set RELICMESH_CHROMIUM'],
  irrlicht: [IRRLICHT_PROBE, "set RELICMESH_IRRLICHT_PROBE to irrlicht-probe.cpp; it needs g++ and Irrlicht's headers"],
  luanti: [LUANTI_SHOTS, 'set RELICMESH_LUANTI_SHOTS to luanti-shots.sh; it needs minetest, xvfb and imagemagick'],
  assimp: [ASSIMP, 'put assimp on PATH, or set RELICMESH_ASSIMP'],
  blender: [BLENDER, 'put blender on PATH, or set RELICMESH_BLENDER'],
  lua: [LUA, 'put lua5.1 on PATH, or set RELICMESH_LUA'],
};

/** `body` does not run when something is missing, so it may read the corpus to list its tests. */
export function describeWith(needs: (keyof typeof NEEDS)[], title: string, body: () => void) {
  const missing = needs.find((need) => !NEEDS[need][0]);
  if (!missing) return describe(title, body);
  const message = `${title} (skipped: ${NEEDS[missing][1]})`;
  process.stderr.write(`${message}\n`);
  return test.skip(message, body);
}

export const corpusPath = (...parts: string[]) => join(CORPUS ?? '', ...parts);
export const corpusBytes = (...parts: string[]) => new Uint8Array(readFileSync(corpusPath(...parts)));
export const corpusJson = (...parts: string[]) => JSON.parse(readFileSync(corpusPath(...parts), 'utf8'));

/** The files below a corpus folder whose names match, as paths from that folder. */
export function corpusFiles(folder: string, pattern: RegExp) {
  return readdirSync(corpusPath(folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && pattern.test(entry.name))
    .map((entry) => relative(corpusPath(folder), join(entry.parentPath, entry.name)))
    .sort();
}

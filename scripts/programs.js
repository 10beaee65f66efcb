// Outside programs, found through a setting or on PATH.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

function findProgram(setting, names) {
  if (process.env[setting]) return process.env[setting];
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]))
    .find(existsSync);
}

export const CHROMIUM = findProgram('RELICMESH_CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']);
export const ASSIMP = findProgram('RELICMESH_ASSIMP', ['assimp']);
export const BLENDER = findProgram('RELICMESH_BLENDER', ['blender']);
export const LUA = findProgram('RELICMESH_LUA', ['lua5.1']);
export const WINE = findProgram('RELICMESH_WINE', ['wine']);
export const WINDOWS_NODE = findProgram('RELICMESH_WINDOWS_NODE', []);
export const TASKSET = findProgram('RELICMESH_TASKSET', ['taskset']);

/** Headless, drawing WebGL in software. */
export async function launchChromium() {
  const { chromium } = await import('playwright-core');
  const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-background-networking'];
  return chromium.launch({ executablePath: CHROMIUM, args });
}

import type { Format } from './format.js';

/** The ids of the first release's rows. This never grows, so a new row is junior without having to say so. */
const FIRST_RELEASE = 'glb gltf x mpk pkmdl dat ani pak pkm dgc ngc gma gml tpl arc lz'.split(' ');

/** The output of a senior format keeps its name when a later release learns to read a namesake beside it. */
export function isSenior(format: Format | undefined): boolean {
  return format === undefined || FIRST_RELEASE.includes(format.id);
}

import { allImages } from 'relicmesh/scene';
import { facts, h, section } from '../ui/dom.js';
import { countText, jsonText, labelOf, numberText } from '../ui/text.js';
import type { OpenedModel } from '../worker/service.js';
import { lodSections } from './lod.js';

export function overviewPanel(
  { scene, format, counts, bounds, details, lod }: OpenedModel,
  path: string,
  playClip: (index: number) => void,
): HTMLElement {
  const { triangles, vertices, meshes, materials, nodes, joints, clips } = counts;
  const figures = Object.entries({
    triangles,
    vertices,
    meshes,
    materials,
    textures: allImages(scene).length,
    nodes,
    joints,
    clips,
  });
  const size = bounds.max.map((high, axis) => numberText(high - bounds.min[axis])).join(' × ');
  // A LOD has sections of its own.
  const own = Object.entries({ ...details, lod: undefined }).map(([key, value]): [string, string] => [
    labelOf(key),
    jsonText(value),
  ]);
  return h(
    'div',
    'page',
    lod && lodSections(lod, scene.clips, playClip),
    section(
      'Model',
      facts([
        ...figures.map(([name, count]): [string, string] => [labelOf(name), countText(count)]),
        ['Size', triangles > 0 && size],
      ]),
    ),
    section('File', facts([['Path', path], ['Format', format.title], ...own])),
  );
}

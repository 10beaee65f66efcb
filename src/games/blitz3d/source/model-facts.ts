// What a model's own file tells of how a program's skin changes it.

import { dataOf } from '../../../core/binary/layout.js';
import { sumOf } from '../../../core/collections.js';
import { extensionOf } from '../../../core/files/paths.js';
import { attempt } from '../../../core/recover.js';
import { decodeLatin1 } from '../../../core/text/text.js';
import { type B3dNode, readB3d } from '../../../formats/b3d/document.js';
import { isCompressed, parseHeader } from '../../../formats/directx/document/header.js';
import { unpackMszip } from '../../../formats/directx/document/mszip.js';
import type { GameFiles } from '../../game-data.js';
import type { AppliedSkin } from './findings.js';
import type { SurfaceFinder } from './parts.js';

export interface ModelFacts {
  /** The stems of the images that it names, in lower case; undefined if it could not be read. */
  images?: string[];
  /** Set for a B3D whose root has this many surfaces, and whose children have more. */
  rootSurfaces?: number;
  /** Set for a model that has a skin on one of its children. */
  findSurfaces?: SurfaceFinder;
}

const IMAGE_EXTENSION = /\.(?:bmp|jpe?g|png|tga|dds|pcx)/gi;
const LONGEST_STEM = 100;
const MOST_IMAGES = 1000;

/** Each of the formats stores a name as plain text, so no format needs parsing. */
function imagesIn(bytes: Uint8Array): string[] {
  const text = decodeLatin1(bytes);
  const stems: string[] = [];
  for (const { index } of text.matchAll(IMAGE_EXTENSION)) {
    const before = text.slice(Math.max(0, index - LONGEST_STEM), index).toLowerCase();
    if (stems.push(before.split(/[^ -\xff]|["\\/]/).at(-1) ?? '') >= MOST_IMAGES) break;
  }
  return stems;
}

const ownSurfaces = ({ chunks }: B3dNode): number =>
  sumOf(dataOf(chunks, 'MESH'), (mesh) => dataOf(mesh.chunks, 'TRIS').length);
const allSurfaces = (node: B3dNode): number => ownSurfaces(node) + sumOf(dataOf(node.chunks, 'NODE'), allSurfaces);

/** A file that cannot be read has no facts; its conversion says why. */
export async function readModelFacts(game: GameFiles, path: string, skins: AppliedSkin[]): Promise<ModelFacts> {
  if (skins.length === 0) return {};
  // Blitz3D does not load the skins that an MD2 names.
  if (extensionOf(path) === '.md2') return { images: [] };
  const bytes = game.timeLeft() > 0 ? await game.read(path) : undefined;
  if (!bytes) return {};
  const { limits } = game;
  const read = (): ModelFacts => {
    const x = parseHeader(bytes);
    const images = imagesIn(x && isCompressed(x.header.encoding) ? unpackMszip(bytes, x.size, limits) : bytes);
    const needsRoot = extensionOf(path) === '.b3d' && skins.some(({ isRootOnly }) => isRootOnly);
    const [root] = needsRoot ? dataOf(readB3d(bytes, { limits }).chunks, 'NODE') : [];
    const own = root ? ownSurfaces(root) : 0;
    return { images, rootSurfaces: own > 0 && allSurfaces(root) > own ? own : undefined };
  };
  const facts = attempt(read, () => ({}));
  if (skins.every(({ route }) => route.length === 0)) return facts;
  return { ...facts, findSurfaces: await (await import('./parts.js')).readParts(game, path, bytes) };
}

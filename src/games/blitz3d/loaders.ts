// The formats that Blitz3D's loading commands take.

import type { DocumentOptions } from '../../core/context.js';
import { extensionOf } from '../../core/files/paths.js';
import type { TextEncoding } from '../../core/text/text.js';
import { readB3d } from '../../formats/b3d/document.js';
import { B3D_FORMATS } from '../../formats/b3d/formats.js';
import { readX } from '../../formats/directx/document/read.js';
import { DIRECTX_FORMATS } from '../../formats/directx/formats.js';
import { read3ds } from '../../formats/max3ds/document.js';
import { MAX3DS_FORMATS } from '../../formats/max3ds/formats.js';
import { loadB3d } from './b3d.js';
import type { Loading, Purpose } from './loading.js';
import { load3ds } from './max3ds.js';
import type { Entity } from './types.js';
import { loadX } from './x/index.js';

export interface Loader<Document = unknown> {
  read(bytes: Uint8Array, options: DocumentOptions & { textEncoding?: TextEncoding }): Document;
  /** Every part as an entity, before any key is applied. */
  load(document: Document, loading: Loading, purpose: Purpose): Promise<Entity>;
  /** The loader matrix that holds until a program sets another; by default, none. */
  matrix?: readonly number[];
  ignoresMatrix?: boolean;
}

/** By the id of the format, which is also its extension. */
export const LOADERS: ReadonlyMap<string, Loader> = new Map<string, Loader>([
  ['x', { read: readX, load: loadX }],
  ['b3d', { read: readB3d, load: loadB3d, ignoresMatrix: true }],
  ['3ds', { read: read3ds, load: load3ds, matrix: [1, 0, 0, 0, 0, 1, 0, 1, 0] }],
]);

/** By content; failing that by name, so that the right reader says what is wrong. */
export function loaderIdOf(bytes: Uint8Array, path: string): string {
  const named = extensionOf(path).slice(1);
  const formats = [...DIRECTX_FORMATS, ...B3D_FORMATS, ...MAX3DS_FORMATS];
  return formats.find(({ id, sniff }) => LOADERS.has(id) && sniff(bytes))?.id ?? (LOADERS.has(named) ? named : 'x');
}

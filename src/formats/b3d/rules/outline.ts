// A document's chunks as the engines put them together.

import { dataOf } from '../../../core/binary/layout.js';
import { nodesUnder } from '../../../core/collections.js';
import type { Reporter } from '../../../core/diagnostics.js';
import { type NameDecoder, nameDecoder } from '../../../core/text/stored-names.js';
import type { TextEncoding } from '../../../core/text/text.js';
import type { B3dBrush, B3dDocument, B3dNode, B3dSequence, B3dTexture } from '../document.js';

/** In a sequence's flags: the sequences are the model's clips, and the timeline only carries them. It reads "CLIP". */
export const SEQUENCE_IS_CLIP = 0x50494c43;
export const USUAL_RATE = 60;

export interface Branch {
  name: string;
  stored: B3dNode;
  children: Branch[];
}

export interface Outline extends NameDecoder {
  textures: B3dTexture[];
  brushes: B3dBrush[];
  roots: Branch[];
  /** In file order. */
  branches: Branch[];
}

function branchOf(stored: B3dNode): Branch {
  return { name: stored.name, stored, children: dataOf(stored.chunks, 'NODE').map(branchOf) };
}

export function outline({ chunks }: B3dDocument, encoding: TextEncoding | undefined, report: Reporter): Outline {
  const textures = dataOf(chunks, 'TEXS').flat();
  const brushes = dataOf(chunks, 'BRUS').flatMap((list) => list.brushes);
  const roots = dataOf(chunks, 'NODE').map(branchOf);
  const branches = nodesUnder(roots);
  const named = [...brushes, ...branches, ...branches.flatMap(({ stored }) => dataOf(stored.chunks, 'SEQS'))];
  const names = nameDecoder([...textures.map(({ file }) => file), ...named.map(({ name }) => name)], encoding, report);
  for (const branch of branches) branch.name = names.decode(branch.name);
  return { ...names, textures, brushes, roots, branches };
}

/** Each one once, though every skin of a file may list them. */
export function sequencesOf({ branches, decode }: Outline): B3dSequence[] {
  const all = branches.flatMap(({ stored }) => dataOf(stored.chunks, 'SEQS'));
  const distinct = new Map(all.map((sequence) => [`${sequence.first} ${sequence.last} ${sequence.name}`, sequence]));
  return [...distinct.values()].map((sequence) => ({ ...sequence, name: decode(sequence.name) }));
}

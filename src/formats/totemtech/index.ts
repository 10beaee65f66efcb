/** TotemTech archives (DGC, DPS, DPC) and their name tables (NGC, NPS, NPC) as plain data. */

export { hashName, type NameEntry } from './document/names.js';
export { readNgc, writeNgc } from './document/ngc.js';
export { type ReadDgcOptions, readDgc } from './document/read.js';
export type { Lod, LodSlots, TableEntry } from './document/records/lod.js';
export { ANIMATION_SYMBOLS } from './document/symbols.js';
export type {
  Chunk,
  DgcDocument,
  NgcDocument,
  OpaqueResource,
  Payloads,
  Resource,
  ResourceType,
  TypedResource,
} from './document/types.js';
export { writeDgc } from './document/write.js';

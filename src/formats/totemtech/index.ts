/** TotemTech archives (DGC, DPS, DPC) and their name tables (NGC, NPS, NPC) as plain data. */
export { readNgc, writeNgc } from './name-table.js';
export { hashName } from './names.js';
export { type ReadDgcOptions, readDgc } from './read.js';
export type { Lod, LodSlots, TableEntry } from './records/lod.js';
export { ANIMATION_SYMBOLS } from './symbols.js';
export type {
  Chunk,
  DgcDocument,
  NameEntry,
  NgcDocument,
  OpaqueResource,
  Payloads,
  Resource,
  ResourceType,
  TypedResource,
} from './types.js';
export { writeDgc } from './write.js';

/** Painkiller's levels, items, models, clips and archives as plain data. */
export { readAni, writeAni } from './ani/read.js';
export type { AniDocument, AniTrack } from './ani/types.js';
export type { BodyMaterial, Container, ContainerObject, MeshBody, UnknownContent } from './container/types.js';
export { readDat, writeDat } from './dat/read.js';
export type { DatAntiPortal, DatContent, DatDocument, DatPortal, DatWorldMesh, DatZone } from './dat/types.js';
export type { StoredName } from './fields.js';
export type { Slot, SlotName, Slots } from './mesh/slots.js';
export type { Vertices } from './mesh/vertices.js';
export { readMpk, writeMpk } from './mpk/read.js';
export type { MpkDocument, MpkMaterial, MpkMesh } from './mpk/types.js';
export { readPak } from './pak/read.js';
export type { PakDocument, PakEntry } from './pak/types.js';
export { writePak } from './pak/write.js';
export { readPkmdl, writePkmdl } from './pkmdl/read.js';
export type { PkmdlBone, PkmdlDocument, PkmdlMesh, PkmdlModel, PkmdlSkin } from './pkmdl/types.js';

/** Painkiller's levels, entities, items, models, clips and archives as plain data. */

export type { AniDocument, AniTrack } from './document/ani.js';
export { readAni, writeAni } from './document/ani.js';
export type { BodyMaterial, Container, ContainerObject, MeshBody, UnknownContent } from './document/container.js';
export type { DatAntiPortal, DatContent, DatDocument, DatPortal, DatWorldMesh, DatZone } from './document/dat.js';
export { readDat, writeDat } from './document/dat.js';
export type { EntityAssignment, EntityDocument } from './document/entity.js';
export { readEntity, writeEntity } from './document/entity.js';
export type { StoredName } from './document/fields.js';
export type { EntityTable, EntityValue } from './document/lua-values.js';
export type { Vertices } from './document/mesh.js';
export type { MpkDocument, MpkMaterial, MpkMesh } from './document/mpk.js';
export { readMpk, writeMpk } from './document/mpk.js';
export type { PakDocument, PakEntry } from './document/pak.js';
export { readPak } from './document/pak.js';
export { writePak } from './document/pak-write.js';
export type { PkmdlBone, PkmdlDocument, PkmdlMesh, PkmdlModel, PkmdlSkin } from './document/pkmdl.js';
export { readPkmdl, writePkmdl } from './document/pkmdl.js';
export type { Slot, SlotName, Slots } from './document/slots.js';

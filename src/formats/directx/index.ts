/** DirectX .x files as plain data. */
export { type ReadXOptions, readX } from './read.js';
export type { XDocument, XEncoding, XMember, XObject, XReference, XTemplate, XToken, XValue } from './types.js';
export { writeX } from './write.js';

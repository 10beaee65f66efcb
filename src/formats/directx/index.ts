/** DirectX .x files as plain data. */
export { type ReadXOptions, readX } from './document/read.js';
export type {
  XDocument,
  XEncoding,
  XMember,
  XObject,
  XReference,
  XTemplate,
  XToken,
  XValue,
} from './document/types.js';
export { writeX } from './document/write.js';

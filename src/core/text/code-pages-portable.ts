import * as encoding from '@exodus/bytes/encoding.js';
import * as multiByte from '@exodus/bytes/multi-byte.js';
import * as singleByte from '@exodus/bytes/single-byte.js';

export type CodePages = typeof encoding & typeof multiByte & typeof singleByte;

export const codePages = (): CodePages => ({ ...encoding, ...multiByte, ...singleByte });

import { quote } from '../../core/diagnostics.js';
import { fileNameOf } from '../../core/paths.js';
import type { Job, WrittenFiles } from '../format.js';
import { TOTEM } from './codes.js';
import { byteOrderOfPath, nameTablePath } from './container.js';
import type { DgcDocument } from './types.js';
import { writeDgc } from './write.js';

/** The archive at the job's path, and its name table beside it. */
export function archiveFiles(document: DgcDocument, nameTable: Uint8Array | undefined, job: Job): WrittenFiles {
  const { byteOrder } = document;
  if ((byteOrderOfPath(job.path) ?? byteOrder) !== byteOrder) {
    job.report.add(TOTEM.BYTE_ORDER_KEPT, `${quote(fileNameOf(job.path))} is written ${byteOrder}-endian.`);
  }
  const archive = { path: job.path, bytes: writeDgc(document, job) };
  return nameTable
    ? [archive, { path: nameTablePath(job.path, byteOrder), bytes: nameTable, attached: true }]
    : [archive];
}

import { type Diagnostic, Reporter } from '../../src/core/diagnostics.js';
import { memoryFiles } from '../../src/core/file-source.js';
import type { Format } from '../../src/formats/format.js';
import { FORMATS } from '../../src/formats/table.js';
import { convertOpened } from '../../src/pipeline/convert.js';
import { extensionFor } from '../../src/pipeline/detect.js';
import { type SaveResult, save } from '../../src/pipeline/save.js';
import { blobOf } from '../blob.js';
import type { ReadModel } from './model-reader.js';

export type SaveFormat = Pick<Format, 'id' | 'title'>;

export interface Download {
  name: string;
  blob: Blob;
  /** The files that a ZIP holds; else only its own name. */
  paths: string[];
  diagnostics: Diagnostic[];
}

export async function listSaveFormats(): Promise<SaveFormat[]> {
  const codecs = await Promise.all(FORMATS.map((format) => format.load()));
  return FORMATS.filter((_, i) => codecs[i].fromScene).map(({ id, title }) => ({ id, title }));
}

/** In its own format a model goes through its document, as it does in the command. */
function write({ file, scene }: ReadModel, path: string, to: string): Promise<SaveResult> {
  const { limits, options } = file.job;
  if (file.format.id !== to) return save(scene, path, { to, limits });
  const job = { ...file.job, report: new Reporter(), options: { ...options, to } };
  return convertOpened({ ...file, job }, path, memoryFiles());
}

export async function saveModel(model: ReadModel, stem: string, to: string): Promise<Download> {
  const name = stem + extensionFor(to);
  const { files, diagnostics } = await write(model, name, to);
  const paths = files.map(({ path }) => path);
  if (files.length === 1) return { name, blob: blobOf(files[0].bytes), paths, diagnostics };
  const { zipSync } = await import('fflate');
  const zip = zipSync(Object.fromEntries(files.map(({ path, bytes }) => [path, bytes])));
  return { name: `${name}.zip`, blob: blobOf(zip), paths, diagnostics };
}

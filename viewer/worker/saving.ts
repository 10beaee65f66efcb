import { type Diagnostic, Reporter } from '../../src/core/diagnostics.js';
import { memoryFiles } from '../../src/core/files/file-source.js';
import { OutputPlan } from '../../src/core/output-plan.js';
import type { Format } from '../../src/formats/format.js';
import { draftOutput } from '../../src/pipeline/convert.js';
import { extensionFor, targetOf } from '../../src/pipeline/detect.js';
import { forkJob } from '../../src/pipeline/open.js';
import { needsScene } from '../../src/pipeline/options.js';
import { type SaveResult, save } from '../../src/pipeline/save.js';
import type { SaveOptions } from '../../src/pipeline/table.js';
import { blobOf } from '../blob.js';
import type { ReadModel } from './model-reader.js';

export type SaveFormat = Pick<Format, 'id' | 'title'>;

export type SaveRequest = SaveOptions & { to: string };

export interface Download {
  name: string;
  blob: Blob;
  /** The files that a ZIP holds; else only its own name. */
  paths: string[];
  diagnostics: Diagnostic[];
}

/** In its own format a model goes through its document, which loses nothing, as it does in the command. */
async function write({ file, scene }: ReadModel, path: string, asked: SaveRequest): Promise<SaveResult> {
  const { limits, options } = file.job;
  if (file.format !== targetOf(path, asked.to).format || !file.codec.rewrite || needsScene(options, file.format))
    return save(scene, path, { ...asked, limits });
  const job = forkJob(file.job, { report: new Reporter(), options: { ...options, ...asked } });
  return draftOutput({ ...file, job }, path, memoryFiles(), new OutputPlan('one model'));
}

export async function saveModel(model: ReadModel, stem: string, asked: SaveRequest): Promise<Download> {
  const name = stem + extensionFor(asked.to);
  const { files, diagnostics } = await write(model, name, asked);
  const paths = files.map(({ path }) => path);
  if (files.length === 1) return { name, blob: blobOf(files[0].bytes), paths, diagnostics };
  const { zipSync } = await import('fflate');
  const zip = zipSync(Object.fromEntries(files.map(({ path, bytes }) => [path, bytes])));
  return { name: `${name}.zip`, blob: blobOf(zip), paths, diagnostics };
}

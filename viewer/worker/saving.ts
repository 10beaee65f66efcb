import type { Diagnostic, SaveOptions } from 'relicmesh';
import type { BrowsedModel, Format } from 'relicmesh/toolkit';
import { extensionFor, PIPELINE, saveBrowsed } from 'relicmesh/toolkit';
import { blobOf } from '../blob.js';

export type SaveFormat = Pick<Format, 'id' | 'title'>;

export type SaveRequest = SaveOptions & { to: string };

export interface Download {
  name: string;
  blob: Blob;
  /** The files that a ZIP holds; else only its own name. */
  paths: string[];
  diagnostics: Diagnostic[];
}

export async function saveModel(model: BrowsedModel, stem: string, asked: SaveRequest): Promise<Download> {
  const name = stem + extensionFor(asked.to);
  const { files, diagnostics: all } = await saveBrowsed(model, name, asked);
  // The dialog offers only the format's own options, so an unused one is among those that the page reads all models with.
  const diagnostics = all.filter(({ code }) => code !== PIPELINE.OPTION_UNUSED.code);
  const paths = files.map(({ path }) => path);
  if (files.length === 1) return { name, blob: blobOf(files[0].bytes), paths, diagnostics };
  const { zipOf } = await import('../zip.js');
  const blob = await zipOf(files.map(({ path, bytes }) => [path, bytes]));
  return { name: `${name}.zip`, blob, paths, diagnostics };
}

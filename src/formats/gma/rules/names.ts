// A document's names are one character a byte. A Scene's are text.

import { stemOf } from '../../../core/files/paths.js';
import { UniqueNames } from '../../../core/text/names.js';
import { chooseEncoding, decodeLatin1, decodeText, encodeLatin1, encodeText } from '../../../core/text/text.js';
import type { Job } from '../../format.js';
import { selectedNames, selectName } from '../../select.js';
import { LONGEST_NAME } from '../document/sections.js';
import type { GmaDocument, GmaEntry, GmaModel } from '../document/types.js';

export interface NamedModel {
  /** Unlike any other in the file. */
  name: string;
  slot: number;
  entry: GmaEntry;
  model: GmaModel;
}

export function textOfName(stored: string, { options, report }: Job): string {
  const bytes = encodeLatin1(stored);
  return decodeText(bytes, options.textEncoding ?? chooseEncoding([bytes], report));
}

/** Legal in a file, whatever the text. */
export function storedNameOf(text: string, { options, report }: Job): string {
  return decodeLatin1(encodeText(text.replaceAll('\0', '_'), options.textEncoding, report)).slice(0, LONGEST_NAME);
}

/** A bare model has no name, and takes that of its file. */
export function withNames(document: GmaDocument, job: Job): GmaEntry[] {
  const name = storedNameOf(stemOf(job.path), job);
  return document.container === 'gcmf' ? document.entries.map((entry) => ({ ...entry, name })) : document.entries;
}

export function namedModels(document: GmaDocument, job: Job): NamedModel[] {
  const names = new UniqueNames();
  return withNames(document, job).flatMap((entry, slot) => {
    if (!entry.model) return [];
    return { name: names.take(textOfName(entry.name, job) || `model_${slot}`), slot, entry, model: entry.model };
  });
}

/** Those that the `select` option names, or all. */
export function selectModels(models: NamedModel[], { options }: Job): NamedModel[] {
  const names = models.map(({ name }) => name);
  const chosen = new Set(selectedNames(options).map((wanted) => selectName(names, wanted)));
  return models.filter(({ name }) => chosen.size === 0 || chosen.has(name));
}

export function boneName(model: string, bone: number): string {
  return `${model}_bone${bone}`;
}

/** Of the joint that stands for model space. */
export function fixedJointName(model: string): string {
  return `${model}_fixed`;
}

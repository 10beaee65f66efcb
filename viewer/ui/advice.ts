// Diagnostics are written for the command. In the page they speak of its controls, and never of flags.
import type { Diagnostic } from 'relicmesh';
import { declaredOptions } from 'relicmesh/toolkit';
import { isOffered } from './save-options.js';
import { labelOf } from './text.js';

const ADD_FILE = 'Drop that file on this page.';

/** What to do in the page, for the options that it has another way to give. */
const IN_THE_PAGE: Record<string, string> = {
  texturePaths: 'Drop the images, or their folder or archive, on this page.',
  root: "Open the game's whole folder.",
  tpl: ADD_FILE,
  select: 'Choose a model in the gallery.',
  blitz3d: 'The toolbar switches between the two readings.',
  texture: 'An image can be chosen under Recipe.',
  clips: 'Clips can be marked under Recipe.',
  force: 'Move that file away, or choose another folder.',
  ticksPerSecond: 'The rate can be set under Recipe.',
};

function wayToGive(name: string): string | undefined {
  const option = declaredOptions().get(name);
  const isInSaveDialog = option && isOffered(name, option);
  return IN_THE_PAGE[name] ?? (isInSaveDialog ? `See “${labelOf(option.help)}” under Save.` : undefined);
}

/** Advice that names no flag and no command holds for the page too. */
export function pageAdvice({ advice, options, command }: Diagnostic): string {
  if (options.length === 0 && !command) return advice;
  const ways = new Set(options.flatMap((name) => wayToGive(name) ?? []));
  return [...ways].join(' ') || 'The relicmesh command can do more about this than the page.';
}

// Diagnostics are written for the command. In the page they speak of its controls, and never of flags.
import { flagOf } from '../../src/core/options.js';
import { declaredOptions } from '../../src/pipeline/options.js';
import { labelOf } from './text.js';

const FLAG = /--[a-z][a-z\d-]*/g;
const COMMAND_TALK = /--[a-z]|\brelicmesh [a-z<]|\b[Tt]he command\b/;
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
  ticksPerSecond: 'The rate can be set under Recipe.',
};

function wayToGive(flag: string): string | undefined {
  const option = [...declaredOptions().values()].find((other) => flagOf(other.name, other) === flag);
  if (!option) return undefined;
  const isInSaveDialog = option.on === 'save' && (!option.type.parse || option.type.choices);
  return IN_THE_PAGE[option.name] ?? (isInSaveDialog ? `See “${labelOf(option.help)}” under Save.` : undefined);
}

export function pageAdvice(advice: string): string {
  const sentences = advice.split(/(?<=\.) /).map((sentence) => {
    if (!COMMAND_TALK.test(sentence)) return sentence;
    const ways = (sentence.match(FLAG) ?? []).map(wayToGive);
    return ways.find(Boolean) ?? 'The relicmesh command can do more about this than the page.';
  });
  return [...new Set(sentences)].join(' ');
}

/** Names from a file stand in quotes, and stay as they are. */
export function pageMessage(message: string): string {
  return message.replace(/"[^"]*"|(?<=^|[ (])--([a-z][a-z\d-]*)/g, (all, name?: string) =>
    name ? `“${labelOf(name)}”` : all,
  );
}

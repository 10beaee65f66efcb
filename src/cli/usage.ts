// Flags as other programs spell them. Commander would read "-force" as "-f -o rce", and "-o=out" as the folder "=out".

import type { Command, Option } from 'commander';
import { statOf } from '../node/stat.js';

// A hyphen, the dashes that word processors make of hyphens, or the slash of Windows' own commands.
const FLAG = /^([-\u2010-\u2015\u2212]+|\/)([a-z?][\w-]*)(?:[=:](.*))?$/is;

function optionCalled(name: string, options: Option[]): Option | undefined {
  const lower = name === '?' ? 'help' : name.toLowerCase();
  return options.find(({ long, short }) => long === `--${lower}` || short === `-${lower}`);
}

/** For switches in one word, such as "-fq", the last of them, which alone may take a value. */
function lastOfGroup(word: string, options: Option[]): Option | undefined {
  if (!/^-[a-z]+$/i.test(word)) return undefined;
  const group = [...word.slice(1)].map((letter) => options.find(({ short }) => short === `-${letter}`));
  return group.slice(0, -1).every((option) => option && !option.required) ? group.at(-1) : undefined;
}

/** The flag that a word means, if it is one in any spelling. */
function optionMeant(word: string, options: Option[]): Option | undefined {
  const [, start, name] = FLAG.exec(word) ?? [];
  return name === undefined || (!start.startsWith('-') && statOf(word)) ? undefined : optionCalled(name, options);
}

function suggestionFor(word: string, options: Option[]): string | undefined {
  const [, , name = '', value] = FLAG.exec(word) ?? [];
  const started = options.filter(({ long }) => long?.startsWith(`--${name.toLowerCase()}`));
  const meant = optionCalled(name, options) ?? (started.length === 1 ? started[0] : undefined);
  if (meant) {
    const flag = (name.length === 1 && meant.short) || meant.long;
    return meant.required && value ? `${flag} ${value}` : flag;
  }
  const first = options.find(({ short, required }) => required && short === word.slice(0, 2));
  return first && `${first.short} ${word.slice(2)}`;
}

/** Raises commander's usage error for the first word that it would misread. */
export function checkUsage(program: Command, words: string[]): void {
  const command = program.commands.find((each) => each.name() === words[0]) ?? program;
  const options = [...command.createHelp().visibleOptions(command), ...program.options];
  for (let at = 0; at < words.length && words[at] !== '--'; at++) {
    const word = words[at];
    const option = options.find(({ long }) => long === word) ?? lastOfGroup(word, options);
    if (option?.required) {
      const value = words[++at] ?? '';
      if (value.startsWith('-') && optionMeant(value, options))
        command.error(`error: option '${option.flags}' needs a value, and '${value}' is another option`);
    }
    if (option || word.startsWith('--') || /^-j\d+$/.test(word)) continue;
    if (!/^-./.test(word) && !optionMeant(word, options)) continue;
    const suggestion = suggestionFor(word, options);
    command.error(`error: unknown option '${word}'${suggestion ? `\n(Did you mean ${suggestion}?)` : ''}`);
  }
}

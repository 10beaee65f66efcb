// All that the Blender add-on knows of formats, options and games, as the data of its catalog.json.

import { flagOf } from '../core/options.js';
import type { Format } from '../formats/format.js';
import { type DeclaredOption, declaredOptions } from '../pipeline/options.js';
import { FORMATS, GAMES } from '../pipeline/table.js';

interface CatalogOption {
  /** In the library, and so in a diagnostic's `options`. */
  name: string;
  /** The name of the operators' property. */
  key: string;
  flag: string;
  title: string;
  help: string;
  kind: 'switch' | 'choice' | 'path' | 'text';
  on: ('import' | 'export')[];
  formats: string[];
  /** It is shown for every file, and not only among the further options. */
  isMain?: boolean;
  usual?: unknown;
  choices?: string[];
  repeats?: boolean;
  /** What an export takes from the import: the same value, its inverse, or the same if it writes that file. */
  back?: 'same' | 'inverse' | 'toSource';
}

const capitalized = (text: string): string => text[0].toUpperCase() + text.slice(1);
const wordsOf = (name: string): string[] => name.split(/(?=[A-Z])/);

function wayBack({ name, on, type, needsScene, mayBeWritten }: DeclaredOption): CatalogOption['back'] {
  if (name === 'scale') return 'inverse';
  if (mayBeWritten) return 'toSource';
  // A path that leaves the scene alone says where the game's other files are.
  return (on === 'both' && type.parse) || (on === 'load' && type.mapPaths && !needsScene) ? 'same' : undefined;
}

function describeOption(option: DeclaredOption): CatalogOption {
  const { name, type, on, formats, usual, help } = option;
  const back = wayBack(option);
  return {
    name,
    key: wordsOf(name).join('_').toLowerCase(),
    flag: flagOf(name, option),
    title: name === 'root' ? "Game's Folder" : wordsOf(name).map(capitalized).join(' '),
    help: usual === true ? `Untick to ${help}` : capitalized(help),
    kind: !type.parse ? 'switch' : type.choices ? 'choice' : type.mapPaths ? 'path' : 'text',
    on: on === 'save' ? ['export'] : on === 'both' || back ? ['import', 'export'] : ['import'],
    formats,
    isMain: name === 'root' || undefined,
    usual,
    choices: type.choices?.map(String),
    repeats: type.collect && true,
    back,
  };
}

/** The flags of `convert` that no row declares. */
function commandOptions(): CatalogOption[] {
  const own = (name: string): Pick<CatalogOption, 'name' | 'key' | 'flag' | 'on' | 'formats'> => ({
    name,
    key: name,
    flag: `--${name}`,
    on: ['export'],
    formats: [],
  });
  const choices = FORMATS.filter(({ holds }) => holds).map(({ id }) => id);
  return [
    { ...own('to'), title: 'Format', help: 'The format, where the extension does not tell', kind: 'choice', choices },
    { ...own('force'), title: 'Force', help: 'Replace files even where that loses content', kind: 'switch' },
  ];
}

function describeFormat({ id, title, kind, extensions, holds, assembles = false }: Format): object {
  return { id, title, kind, extensions, assembles, read: kind !== 'companion', written: holds !== undefined };
}

export async function blenderCatalog(): Promise<object> {
  const declared = [...declaredOptions().values()].filter(({ flag }) => flag !== false);
  return {
    formats: FORMATS.map(describeFormat),
    options: [...declared.map(describeOption), ...commandOptions()],
    gameFolderHas: GAMES.flatMap(({ folderHas = [] }) => folderHas),
    editors: await Promise.all(GAMES.flatMap((game) => game.editor?.() ?? [])),
  };
}

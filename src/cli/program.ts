// The commands and their help. Each command's code is loaded only when it runs.

import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { builtFile } from '../node/built-files.js';
import { FORMATS } from '../pipeline/table.js';
import { recipeFlag, verboseFlag } from './command-flags.js';
import { countFlag, FLAGS, type Flags } from './flags.js';
import { UsageError } from './status.js';

interface Definition {
  usage: [name: string, argument?: string];
  summary: string;
  flags: (Option | Option[])[];
  examples: string[];
  /** Returns the exit status. */
  load(): Promise<{ run(argument: never, flags: Flags): Promise<number> }>;
}

const output = (name: string, description: string): Option => new Option(`-o, --output <${name}>`, description);

const definitions = (): Definition[] => [
  {
    usage: ['convert', '<input...>'],
    summary: 'Convert files, folders or globs to glTF or to a game format',
    flags: [
      output('path', 'a file, or a folder (default: beside each input)'),
      new Option('--to <format>', "the format to write (default: that of the output's extension, or glb)"),
      FLAGS.force(),
      FLAGS.strict(),
      FLAGS.jobs(),
      recipeFlag(),
      verboseFlag(),
      FLAGS.reading(),
      FLAGS.writing(),
    ],
    examples: [
      'tiny.x',
      'models -o converted',
      'game -o out --recipe port.json --textures-to out/textures',
      '"game/**/*.x" -o out --to gltf',
      'hero.x --animation walk.x -o hero.glb',
      'hero.glb -o hero.x --encoding binary',
    ],
    load: () => import('./convert.js'),
  },
  {
    usage: ['inspect', '<file>'],
    summary: 'Show what a file holds: its tree, counts, textures and clips',
    flags: [new Option('--raw', "print the file's own structure as JSON"), FLAGS.reading()],
    examples: ['tiny.x', 'level.mpk --json', 'tiny.x --raw'],
    load: () => import('./inspect.js'),
  },
  {
    usage: ['check', '<input...>'],
    summary: 'Report what is damaged, missing or doubtful, and write nothing',
    flags: [FLAGS.strict(), FLAGS.jobs(), recipeFlag(), verboseFlag(), FLAGS.reading()],
    examples: ['models', 'level.mpk --strict --json'],
    load: () => import('./check.js'),
  },
  {
    usage: ['recipe', '<game>'],
    summary: "Write what a game's scripts say of its models as a recipe, to read and correct",
    flags: [output('file', 'the recipe to write').makeOptionMandatory(), FLAGS.force(), FLAGS.strict(), verboseFlag()],
    examples: ['game -o recipe.json', 'mod.zip -o recipe.json'],
    load: () => import('./recipe.js'),
  },
  {
    usage: ['extract', '<input...>'],
    summary: 'Unpack discs, archives or texture files into folders, each with a manifest',
    flags: [
      output('folder', 'where to put the files').makeOptionMandatory(),
      FLAGS.force(),
      FLAGS.strict(),
      verboseFlag(),
      FLAGS.of('extract'),
    ],
    examples: [
      'game.rvz -o game',
      'Levels.pak -o levels',
      'st001.tpl -o textures',
      'LEVEL.DGC -o level',
      'Data -o unpacked',
    ],
    load: () => import('./extract.js'),
  },
  {
    usage: ['pack', '<folder>'],
    summary: 'Build a disc, a patch, an archive or a texture file from a folder',
    flags: [
      output('archive', "the file to write, or a patch's folder").makeOptionMandatory(),
      new Option('--to <format>', "the format to write (default: that of the output's extension)"),
      FLAGS.force(),
      FLAGS.strict(),
      verboseFlag(),
      FLAGS.of('pack'),
    ],
    examples: ['levels -o Levels.pak', 'level -o LEVEL.DGC', 'game -o mod.iso', 'game -o mod --to riivolution'],
    load: () => import('./pack.js'),
  },
  {
    usage: ['undo', '<path>'],
    summary: 'Take back the last write to a file or folder, which is the -o of that run',
    flags: [new Option('--all', 'take back every write, and restore the originals'), FLAGS.strict()],
    examples: ['game/models/hero.x', 'game --all'],
    load: () => import('./undo.js'),
  },
  {
    usage: ['view', '[file|folder]'],
    summary: 'Look at a model, or through a folder, in the browser',
    flags: [
      countFlag('--port <n>', 'the port on this machine (default: a free one)', 0, 65_535),
      new Option('--no-open', 'only print the address, and start no browser'),
      recipeFlag(),
      FLAGS.reading(),
    ],
    examples: ['', 'tiny.x', 'Painkiller/Data --port 8080 --no-open', 'LEVEL.DGC --with SPONGE.DGC'],
    load: () => import('./view.js'),
  },
  {
    usage: ['blender-addon'],
    summary: 'Write the add-on with which Blender imports and exports these formats',
    flags: [output('file', 'the ZIP to write (default: relicmesh.zip)')],
    examples: ['-o relicmesh.zip'],
    load: () => import('./blender-addon.js'),
  },
];

function describeFormats(): string {
  const listed = FORMATS.filter((format) => !format.needsExtension || format.id === format.extensions[0].slice(1));
  const width = Math.max(...listed.map(({ id }) => id.length)) + 2;
  const lines = listed.map(
    ({ id, title, extensions }) =>
      `  ${id.padEnd(width)}${title}${extensions.length > 0 ? ` (${extensions.join(', ')})` : ''}`,
  );
  return `\nFormats:\n${lines.join('\n')}`;
}

function addCommand(program: Command, { usage: [name, argument], summary, flags, examples, load }: Definition): void {
  const command = program.command(name).description(summary);
  if (argument) command.argument(argument);
  for (const option of [...flags, FLAGS.printing(), FLAGS.limits()].flat()) command.addOption(option);
  if (name === 'convert') command.addHelpText('after', describeFormats);
  command.addHelpText(
    'after',
    `\nExamples:\n${examples.map((example) => `  relicmesh ${name} ${example}`.trimEnd()).join('\n')}`,
  );
  command.action(async () => {
    try {
      process.exitCode = await (await load()).run(command.processedArgs[0] as never, command.opts<Flags>());
    } catch (error) {
      if (error instanceof UsageError) command.error(`error: ${error.message}`);
      throw error;
    }
  });
}

export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(builtFile('../package.json'), 'utf8'));
  const program = new Command('relicmesh').description(description).version(version).exitOverride();
  program.showHelpAfterError('Add --help to see the options.');
  program.addHelpText(
    'after',
    '\nExamples:\n  relicmesh convert tiny.x\n  relicmesh convert models -o converted\n  relicmesh convert --help',
  );
  for (const definition of definitions()) addCommand(program, definition);
  return program;
}

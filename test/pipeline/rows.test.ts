// A format is one row: this one is added to the table, and nothing else knows of it.
import { expect, test } from 'vitest';
import { optionsOf } from '../../src/cli/flags.js';
import { createProgram } from '../../src/cli/program.js';
import { integerIn } from '../../src/core/options.js';
import { convert, save } from '../../src/index.js';
import { FORMATS } from '../../src/pipeline/table.js';
import { createScene } from '../../src/scene/index.js';
import { sceneWith } from '../support/features.js';
import { refusalOf } from '../support/scenes.js';

const TOY = Uint8Array.of(0x54, 0x4f, 0x59, 1);

FORMATS.push({
  id: 'toy',
  title: 'Toy',
  kind: 'model',
  extensions: ['.toy'],
  options: {
    toyWheels: { type: integerIn(2, 8), on: 'save', argument: 'n', needsScene: true, help: 'how many wheels' },
  },
  holds: ['singleSided'],
  sniff: (bytes) => bytes[0] === TOY[0],
  load: async () => toyCodec,
});

const toyCodec = {
  read: (bytes) => bytes,
  rewrite: async (bytes, { path }) => [{ path, bytes }],
  toScene: async () => createScene('toy'),
  fromScene: async (_, { path, options }) => [
    { path, bytes: Uint8Array.of(...TOY.subarray(0, 3), options.toyWheels ?? 4) },
  ],
};

function convertCommand() {
  const command = createProgram().commands.find((each) => each.name() === 'convert');
  return command.configureOutput({ writeErr() {} });
}

test('its option has a flag, with help and a check', async () => {
  expect(convertCommand().helpInformation()).toMatch(/--toy-wheels <n> +\[toy\] how many wheels/);
  const command = convertCommand();
  command.parseOptions(['--toy-wheels', '6']);
  expect(optionsOf(command.opts())).toMatchObject({ toyWheels: 6 });
  expect(() => convertCommand().parseOptions(['--toy-wheels', '9'])).toThrow(/whole number from 2 to 8/);
  expect(await refusalOf(() => save(createScene('a'), 'a.toy', { toyWheels: 9 }))).toMatchObject({
    code: 'BAD_OPTION',
  });
});

test('its option reaches the writer, and rebuilds the model only when it is given', async () => {
  expect((await convert(TOY, 'b.toy')).files[0].bytes[3]).toBe(1);
  expect((await convert(TOY, 'b.toy', { toyWheels: 6 })).files[0].bytes[3]).toBe(6);
  const { diagnostics } = await save(sceneWith('unlit'), 'a.glb', { toyWheels: 6 });
  expect(diagnostics).toMatchObject([
    { code: 'OPTION_UNUSED', message: expect.stringMatching(/--toy-wheels.*writing toy/) },
  ]);
});

test('what it does not hold is reported', async () => {
  expect((await save(sceneWith('singleSided'), 'a.toy')).diagnostics).toEqual([]);
  expect((await save(sceneWith('lights'), 'a.toy')).diagnostics).toMatchObject([
    { code: 'FEATURE_DROPPED', message: 'Toy cannot hold lights (1 node).' },
  ]);
});

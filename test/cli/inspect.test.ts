import { expect, test } from 'vitest';
import { clip, keys, material, materials, pixelTga, square, texture, xFile } from '../formats/directx/fixtures.js';
import { filesIn, relicmesh, scratchFolder } from '../support/command.js';

const textured = (name: string) => material('0.1;1;1;1', texture(name));
const FILES = {
  'a.x': xFile(
    `Frame body { ${square(materials([0, 1], textured('skin.tga'), textured('\x1b[2Jgone\x9b.tga')))} } ${clip('walk', 'body', keys(2, [[15, '0,0,0']]))}`,
  ),
  'skin.tga': pixelTga(1, 2, 3),
  'bad.x': xFile('Mesh {'),
};

test('inspect shows the tree, the textures and the clips, and no control code from the file', () => {
  const { status, stdout, stderr } = relicmesh(scratchFolder(FILES), 'inspect', 'a.x');
  expect(status).toBe(0);
  for (const line of [
    'body  (2 triangles)',
    'found    skin.tga',
    'missing  \\u001b[2Jgone\\u009b.tga',
    'walk  0.5 s, 1 channel',
  ])
    expect(stdout).toContain(line);
  expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test('inspect --json and --raw print JSON', () => {
  const folder = scratchFolder(FILES);
  const { stdout } = relicmesh(folder, 'inspect', 'a.x', '--json');
  expect(stdout).not.toContain('\x9b');
  expect(JSON.parse(stdout)).toMatchObject({
    file: 'a.x',
    format: 'x',
    counts: { triangles: 2, clips: 1 },
    textures: [{ found: true }, { found: false }],
  });
  const [frame] = JSON.parse(relicmesh(folder, 'inspect', 'a.x', '--raw').stdout).items;
  expect(frame.children[0].children[0].children[0].members.faceColor).toEqual([0.1, 1, 1, 1]);
});

test('check reports each file, and writes nothing', () => {
  const folder = scratchFolder(FILES);
  const { status, stdout } = relicmesh(folder, 'check', '.', '--json');
  const { results } = JSON.parse(stdout);
  expect([status, results.map(({ input, ok }) => [input, ok]), filesIn(folder).length]).toEqual([
    1,
    [
      ['a.x', true],
      ['bad.x', false],
    ],
    3,
  ]);
  expect([[], ['--strict']].map((flags) => relicmesh(folder, 'check', 'a.x', ...flags).status)).toEqual([0, 1]);
});

test.each(['convert', 'inspect', 'check', 'extract', 'pack', 'view'])('%s --help has examples', (command) => {
  expect(relicmesh('.', command, '--help')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Examples:\n  relicmesh ${command}`),
  });
});

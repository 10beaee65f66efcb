import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { material, materials, pixelTga, square, texture, triangle, xFile } from '../formats/directx/fixtures.js';
import { filesIn, relicmesh, scratchFolder } from '../support/command.js';
import { expectValidGlb } from '../support/gltf.js';

const MODEL = xFile(triangle());
const TEXTURED = xFile(triangle(materials([0], material('1;1;1;1', texture('skin.tga')))));
const DAMAGED = xFile('Mesh m {\n 9; 0;0;0;; }');

describe('one file', () => {
  test('goes beside its input, whatever its name', async () => {
    const folder = scratchFolder({ 'mein Würfel.dat': MODEL });
    expect(relicmesh(folder, 'convert', 'mein Würfel.dat', '-q')).toEqual({ status: 0, stdout: '', stderr: '' });
    await expectValidGlb(readFileSync(join(folder, 'mein Würfel.glb')));
  });

  test('damage is one short error with its place, and no output', () => {
    const folder = scratchFolder({ 'bad.x': DAMAGED });
    const { status, stdout, stderr } = relicmesh(folder, 'convert', 'bad.x', '-o', 'out/bad.glb');
    expect([status, stdout, filesIn(folder)]).toEqual([1, '', ['bad.x']]);
    expect(stderr).toMatch(
      /^error X_WRONG_COUNT {2}bad\.x, line 3, column 2, vertices\n {2}Mesh "m" needs at least 27 values, but has 3\. .*\n$/,
    );
  });

  test('a warning fails only under --strict', () => {
    const folder = scratchFolder({ 'a.x': TEXTURED });
    expect([[], ['--strict']].map((flags) => relicmesh(folder, 'convert', 'a.x', ...flags).status)).toEqual([0, 1]);
  });

  test.each([
    [['convert']],
    [['convert', 'a.x', '--to', 'fbx']],
    [['convert', 'a.x', '-o', 'a.fbx']],
    [['convert', 'a.x', '--scale', '0']],
    [['convert', 'a.x', '--encoding', 'zip']],
    [['convert', 'a.x', '--entity-fx', '2']],
    [['convert', 'a.x', 'b.x', '-o', 'one.glb']],
    [['frobnicate']],
  ])('%j is wrong usage', (args) => {
    const folder = scratchFolder({ 'a.x': MODEL, 'b.x': MODEL });
    expect([relicmesh(folder, ...args).status, filesIn(folder)]).toEqual([2, ['a.x', 'b.x']]);
  });
});

describe('existing files', () => {
  test('-o is replaced with its .bin; an input never is', () => {
    const old = JSON.stringify({ buffers: [{ uri: 'a.bin' }] });
    const folder = scratchFolder({ 'a.x': MODEL, 'a.gltf': old, 'a.bin': 'old' });
    expect(relicmesh(folder, 'convert', 'a.x', '-o', 'a.gltf').status).toBe(0);
    expect(statSync(join(folder, 'a.bin')).size).toBeGreaterThan(3);
    expect(relicmesh(folder, 'convert', 'a.x', '-o', './a.x', '--force').stderr).toContain('OUTPUT_IS_INPUT');
    expect(readFileSync(join(folder, 'a.x'))).toEqualBytes(MODEL);
  });

  test.each([{}, { 'a.gltf': '{"buffers":[{"uri":"other.bin"}]}' }])('a .bin that %j does not use stays', (files) => {
    const folder = scratchFolder({ 'a.x': MODEL, 'a.bin': 'sound', ...files });
    expect(relicmesh(folder, 'convert', 'a.x', '-o', 'a.gltf').stderr).toContain('OUTPUT_EXISTS');
    expect(readFileSync(join(folder, 'a.bin'), 'utf8')).toBe('sound');
  });

  test('any other needs --force, and is checked before anything is written', () => {
    const folder = scratchFolder({ 'a.x': TEXTURED, 'skin.tga': pixelTga(1, 2, 3), 'out/skin.tga': pixelTga(9, 9, 9) });
    const args = ['convert', 'a.x', '--scale', '2', '-o', 'out/a.x'];
    expect([relicmesh(folder, ...args).status, filesIn(join(folder, 'out'))]).toEqual([1, ['skin.tga']]);
    expect(relicmesh(folder, ...args, '--force').status).toBe(0);
    expect(readFileSync(join(folder, 'out/skin.tga'))).toEqualBytes(pixelTga(1, 2, 3));
  });
});

describe('many files', () => {
  const TREE = {
    'in/a.x': MODEL,
    'in/A.dat': xFile(square()),
    'in/sub/B.X': MODEL,
    'in/bad.x': DAMAGED,
    'in/notes.txt': 'hello',
    'in/skin.tga': pixelTga(1, 2, 3),
  };

  test.each(['1', '2'])('on %s threads, the output mirrors the tree, and one bad file stops no other', (jobs) => {
    const folder = scratchFolder(TREE);
    const { status, stdout } = relicmesh(folder, 'convert', 'in', '-o', 'out', '--json', '--jobs', jobs);
    expect([status, JSON.parse(stdout).summary]).toEqual([1, { succeeded: 3, warned: 0, failed: 1, skipped: 2 }]);
    expect(filesIn(join(folder, 'out'))).toEqual(['A.dat.glb', 'a.x.glb', 'sub/B.glb']);
  });

  test('a glob ignores letter case, and a second run passes over its own results', () => {
    const folder = scratchFolder(TREE);
    expect(relicmesh(folder, 'convert', 'in/*/*.x').stdout).toBe(`${join('in/sub/B.X')} -> ${join('in/sub/B.glb')}\n`);
    expect(relicmesh(folder, 'convert', 'in/sub').stdout).toMatch(/1 file converted, 0 failed, 1 passed over\.\n$/);
    expect(relicmesh(folder, 'convert', '*.nothing').status).toBe(1);
  });

  test('two models with different textures of one name both keep theirs', () => {
    const folder = scratchFolder({
      '1/a.x': TEXTURED,
      '1/skin.tga': pixelTga(1, 1, 1),
      '2/b.x': TEXTURED,
      '2/skin.tga': pixelTga(2, 2, 2),
    });
    expect(
      relicmesh(folder, 'convert', '1/a.x', '2/b.x', '-o', 'out', '--to', 'x', '--scale', '2', '--force').status,
    ).toBe(0);
    expect(filesIn(join(folder, 'out'))).toEqual(['a.x', 'b/b.x', 'b/skin.tga', 'skin.tga']);
  });
});

import { expect, test } from 'vitest';
import { filesIn, relicmesh, scratchFolder } from '../support/command.js';
import { xNaming } from './fixtures.js';

test.each([
  ['-o out -force', 'Did you mean --force?'],
  ['-Force', 'Did you mean --force?'],
  ['–force', 'Did you mean --force?'],
  ['/force', 'Did you mean --force?'],
  ['-o=out', 'Did you mean -o out?'],
  ['-o:out', 'Did you mean -o out?'],
  ['-out b', 'Did you mean --output?'],
  ['-json', 'Did you mean --json?'],
  ['-to=x', 'Did you mean --to x?'],
  ['-overwrite', "unknown option '-overwrite'"],
  ['-o --force', 'needs a value'],
])('convert a.x %s is a usage error, and writes nothing', (words, message) => {
  const folder = scratchFolder({ 'a.x': xNaming('a.png') });
  const { status, stderr } = relicmesh(folder, 'convert', 'a.x', ...words.split(' '));
  expect([status, filesIn(folder)]).toEqual([2, ['a.x']]);
  expect(stderr).toContain(message);
});

test('groups of switches, -j2, a value with a dash and a file after -- are taken', () => {
  const folder = scratchFolder({ '-a.x': xNaming('a.png') });
  expect(relicmesh(folder, 'convert', '-j2', '-fqo', '-b.glb', '--', '-a.x').status).toBe(0);
  expect(filesIn(folder)).toEqual(['-a.x', '-b.glb']);
});

test('pack says what it leaves out, also without --verbose, and passes --strict', () => {
  const folder = scratchFolder({ 'mod/a.lua': '', 'mod/.git/config': '' });
  const { status, stderr } = relicmesh(folder, 'pack', 'mod', '-o', 'a.pak', '--strict');
  expect([status, stderr]).toEqual([0, expect.stringContaining('".git" is left out')]);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { COMMAND, relicmesh, scratchFolder } from '../support/command.js';

test('the add-on points at this installation, and has the formats, the options and the games as data', () => {
  const folder = scratchFolder({ 'relicmesh.zip': 'an earlier one' });
  expect(relicmesh(folder, 'blender-addon').status).toBe(0);
  const files = unzipSync(readFileSync(join(folder, 'relicmesh.zip')));
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining(['relicmesh/__init__.py', 'relicmesh/blender_manifest.toml']),
  );
  const { node, command, formats, options, editors } = JSON.parse(strFromU8(files['relicmesh/catalog.json']));
  expect([node, command]).toEqual([process.execPath, COMMAND]);
  expect(formats.find(({ id }) => id === 'rmesh')).toMatchObject({ extensions: ['.rmesh'], read: true });
  const option = (wanted: string) => options.find(({ key }) => key === wanted);
  expect(option('texture_paths')).toMatchObject({ flag: '--texture-path', kind: 'path', repeats: true, back: 'same' });
  expect(option('scenery')).toMatchObject({ flag: '--no-scenery', kind: 'switch', usual: true });
  expect(editors.flatMap(({ objects }) => objects.map(({ name }) => name))).toEqual(
    expect.arrayContaining(['start', 'goal_red', 'banana', 'banana_bunch', 'PlayerRespawn']),
  );
  // Blender cuts a file browser's filter off at 255 bytes.
  const patterns = new Set(formats.filter(({ read }) => read).flatMap(({ extensions }) => extensions));
  expect([...patterns].map((extension) => `*${extension}`).join(';').length).toBeLessThan(256);
});

test('an output that Blender would not install is refused', () => {
  expect(relicmesh(scratchFolder(), 'blender-addon', '-o', 'model.x')).toMatchObject({ status: 2 });
});

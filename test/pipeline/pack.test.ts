import { expect, test } from 'vitest';
import { writePak } from '../../src/formats/painkiller/index.js';
import { extract, memoryFiles, openArchive, pack } from '../../src/index.js';

const DATA = Uint8Array.of(1);

async function packed(files) {
  const { files: written, diagnostics } = await pack('mod', 'a.pak', { files: memoryFiles(files) });
  return { entries: (await openArchive(written[0].bytes, { path: 'a.pak' })).entries, diagnostics };
}

test("version control and editors' backups are left out, and named", async () => {
  const left = ['.gitignore', 'a.lua.bak', 'a.lua~', 'art/.a.lua.swp', 'art/a.blend1'];
  const paths = ['a.lua', 'bakery.git.txt', '.git/config', '.git/HEAD', ...left];
  expect(await packed(paths.map((path) => [`mod/${path}`, DATA]))).toMatchObject({
    entries: ['a.lua', 'bakery.git.txt'],
    diagnostics: [{ code: 'OUTPUT_NOT_PACKED', subjects: ['.git', ...left] }],
  });
});

test('those that the archive itself had go back into it', async () => {
  const names = ['.svn/entries', 'old.bak'];
  const original = writePak({ isCompressed: true, entries: names.map((name) => ({ name, data: DATA })) });
  const { files } = await extract(original, 'mod', { path: 'a.pak' });
  const { entries } = await packed([...files.map(({ path, bytes }) => [path, bytes]), ['mod/new.bak', DATA]]);
  expect(entries).toEqual(names);
});

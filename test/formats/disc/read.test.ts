import { expect, test } from 'vitest';
import { check, convert, detect, inspect, load, memoryFiles, openArchive } from '../../../src/index.js';
import { GAME, STAGE_PATH } from '../../games/monkey-ball/stage-fixtures.js';
import { cisoOf, gczOf, isoOf, junkAt, rvzOf, TABLE_OFFSET } from './fixtures.js';

const pattern = (size: number) => Uint8Array.from({ length: size }, (_, at) => (at * 7) % 251);
// "表.txt" in Shift-JIS, whose second byte is that of a backslash.
const FILES = {
  'a/\x95\\.txt': pattern(5),
  'a/b/none': pattern(0),
  zeros: new Uint8Array(70_000),
  tail: pattern(40_000),
};
const ISO = isoOf(FILES);
const JUNK = 3001;
ISO.set(junkAt(ISO.length - JUNK, JUNK), ISO.length - JUNK);

function changed(bytes: Uint8Array, offset: number, word: number | string, isLittle = false) {
  const copy = bytes.slice();
  if (typeof word === 'string') copy.set(Buffer.from(word, 'latin1'), offset);
  else new DataView(copy.buffer).setUint32(offset, word, isLittle);
  return copy;
}

const IMAGES = {
  iso: ISO,
  nkit: changed(ISO, 0x200, 'NKIT v01'),
  ciso: cisoOf(ISO, 0x8000),
  gcz: gczOf(ISO, 0x4000),
  rvz: rvzOf(ISO, { junk: JUNK }),
  'rvz without compression': rvzOf(ISO, { junk: JUNK, method: 0 }),
};

test.each(Object.entries(IMAGES))('%s gives the files of its disc', async (name, image) => {
  expect(detect(image)?.id).toBe(name.replace('nkit', 'iso').split(' ')[0]);
  const { entries, files } = await openArchive(image);
  expect(entries).toEqual(['a/表.txt', 'a/b/none', 'zeros', 'tail']);
  const contents = await Promise.all(entries.map((entry) => files.read(entry)));
  const wanted = [...Object.values(FILES).slice(0, 3), ISO.subarray(-40_000)];
  expect(contents.map((bytes, i) => Buffer.compare(bytes, wanted[i]))).toEqual([0, 0, 0, 0]);
  expect((await inspect(image)).details).toMatchObject({ gameId: 'GTSTXX', gameTitle: 'Test disc', files: 4 });
});

const blank = new Uint8Array(0x9000);
test.each([
  ['a Wii disc', changed(blank, 0x18, 0x5d1c9ea3), 'DISC_NOT_GAMECUBE', /Wii/],
  ['a Wii disc in GCZ', gczOf(changed(blank, 0x18, 0x5d1c9ea3), 0x4000), 'DISC_NOT_GAMECUBE', /Wii/],
  ['a Wii disc in RVZ', changed(IMAGES.rvz, 0x48, 2), 'DISC_NOT_GAMECUBE', /Wii/],
  ['a PS2 disc', changed(blank, 0x8001, 'CD001\x01\0PLAYSTATION'), 'DISC_NOT_GAMECUBE', /PlayStation 2/],
  ['CSO', changed(blank, 0, 'CISO\x18'), 'DISC_NOT_GAMECUBE', /CSO/],
  ['WIA', changed(IMAGES.rvz, 0, 'WIA'), 'DISC_UNSUPPORTED', /WIA/],
  ['bzip2', changed(IMAGES.rvz, 0x4c, 2), 'DISC_UNSUPPORTED', /bzip2/],
  ['LZMA', changed(IMAGES.rvz, 0x4c, 3), 'DISC_UNSUPPORTED', /LZMA/],
  ['a folder that ends before it starts', changed(ISO, TABLE_OFFSET + 20, 1), 'DISC_DAMAGED', /folder "a"/],
  ['a folder that outlasts its parent', changed(ISO, TABLE_OFFSET + 44, 7), 'DISC_DAMAGED', /folder "a\/b"/],
  ['a false count of entries', changed(ISO, TABLE_OFFSET + 8, 2 ** 31), 'DISC_DAMAGED', /entries/],
  ['a false size of the table', changed(ISO, 0x428, 2 ** 31), 'DISC_DAMAGED', /file table/],
  ['a false size of a file', changed(ISO, TABLE_OFFSET + 32, 2 ** 31), 'FILE_CUT_SHORT', /表/],
  ['an image that is cut short', ISO.subarray(0, -1), 'FILE_CUT_SHORT', /"tail"/],
  ['a name that leads outside', isoOf({ '../x': pattern(1) }), 'UNSAFE_PATH', /"\.\."/],
  ['a name with a backslash', isoOf({ '..\\x': pattern(1) }), 'UNSAFE_PATH', /x"/],
  ['a false size of an RVZ', changed(IMAGES.rvz, 0x24, 9), 'DISC_DAMAGED', /more than a GameCube disc/],
  ['a false count of groups', changed(IMAGES.rvz, 0x10c, 2 ** 30), 'DISC_DAMAGED', /groups/],
  ['a false size of groups', changed(IMAGES.rvz, 0x54, 2 ** 30), 'DISC_DAMAGED', /blocks of/],
  ['an RVZ that is cut short', IMAGES.rvz.subarray(0, -4), 'FILE_CUT_SHORT', /image/],
  ['a false count of blocks', changed(IMAGES.gcz, 28, 2 ** 30, true), 'FILE_CUT_SHORT', /blocks/],
  ['a CISO that is cut short', IMAGES.ciso.subarray(0, 0x10000), 'FILE_CUT_SHORT', /blocks/],
])('%s is refused on opening', async (_, image, code, message) => {
  await expect(openArchive(image, { path: 'game.iso' })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test('check finds a changed byte in a GCZ', async () => {
  expect(await check(IMAGES.gcz)).toEqual([]);
  expect(await check(changed(IMAGES.gcz, IMAGES.gcz.length - 4, 1))).toMatchObject([{ code: 'DISC_DAMAGED' }]);
});

const GAME_DISC = isoOf(
  Object.fromEntries(
    Object.entries(GAME)
      .map(([path, bytes]) => [path.replace('game/', 'test/'), bytes])
      .sort(),
  ),
);
const namesIn = ({ scene }) => JSON.stringify(scene.roots, ['name', 'children', 'mesh']);

test('a stage on a disc is the stage of its folder', async () => {
  const [fromFolder] = (await convert(STAGE_PATH, 'a.glb', { files: memoryFiles(GAME) })).files;
  const [fromDisc] = (await convert(GAME_DISC, 'a.glb', { select: 'stage013' })).files;
  expect(Buffer.compare(fromDisc.bytes, fromFolder.bytes)).toBe(0);
});

test('a loose stage finds its background on a disc that is the root', async () => {
  const own = Object.entries(GAME).filter(([path]) => path.includes('st013/'));
  const files = memoryFiles([...own, ['discs/game.iso', GAME_DISC]]);
  const whole = namesIn(await load(STAGE_PATH, { files: memoryFiles(GAME) }));
  expect(namesIn(await load(STAGE_PATH, { files }))).not.toBe(whole);
  expect(namesIn(await load(STAGE_PATH, { files, root: 'discs/game.iso' }))).toBe(whole);
});

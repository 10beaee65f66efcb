import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FULL_DISC_SIZE } from '../../../src/formats/disc/document/blocks.js';
import { place } from '../../../src/formats/disc/folder/placement.js';
import { extract, memoryFiles, pack } from '../../../src/index.js';
import { diskFiles, writeFiles } from '../../../src/node/index.js';
import { filesIn, scratchFolder } from '../../support/command.js';
import { entriesOfIso, gczOf, isoOf, PROGRAM_OFFSET } from './fixtures.js';

const filled = (size: number, byte: number) => new Uint8Array(size).fill(byte);
const ISO = isoOf({
  'data/z.bin': filled(100, 1),
  'data/aux.bin': filled(100, 2),
  'data/\x95\\.bak': filled(100, 3),
  'data/Thumbs.db': filled(100, 4),
  'empty/': null,
  'none.bin': filled(0, 0),
  'last.bin': filled(100, 5),
});

/** The folder "game", extracted from "game.gcz" beside it. */
async function extracted(iso = ISO) {
  const root = scratchFolder({ 'game.gcz': gczOf(iso, 0x4000) });
  const options = { files: diskFiles(root), streams: true };
  const write = async ({ files, diagnostics }, more = {}) => {
    await writeFiles(
      files.map((file) => ({ ...file, path: join(root, file.path) })),
      more,
    );
    return diagnostics.map(({ code }) => code);
  };
  await write(await extract('game.gcz', 'game', options));
  return {
    root,
    put: (path, bytes) => writeFileSync(join(root, path), bytes),
    read: (path) => readFileSync(join(root, path)),
    packTo: async (output, more = {}) =>
      write(await pack('game', output, { ...options, ...more }), { replaceFirst: true }),
  };
}

test('an unedited folder gives the same entries at the same places', async () => {
  const { root, read, packTo } = await extracted();
  expect(filesIn(join(root, 'game/sys'))).toEqual(['apploader.img', 'bi2.bin', 'boot.bin', 'fst.bin', 'main.dol']);
  expect(filesIn(join(root, 'game/files/data'))).toEqual(['Thumbs.db', '_aux.bin', 'z.bin', '表.bak']);
  expect(await packTo('mod.iso')).toEqual([]);
  expect(Object.entries(entriesOfIso(read('mod.iso')))).toEqual(Object.entries(entriesOfIso(ISO)));
  expect(read('mod.iso').compare(ISO, 0, PROGRAM_OFFSET + 0x120, 0, PROGRAM_OFFSET + 0x120)).toBe(0);
});

test('changed, added and removed files go onto the disc, and the others stay', async () => {
  const { root, put, read, packTo } = await extracted();
  put('game/files/data/z.bin', filled(101, 6));
  put('game/files/data/New.adp', filled(9, 7));
  rmSync(join(root, 'game/files/none.bin'));
  await packTo('mod.iso');
  const entries = entriesOfIso(read('mod.iso'));
  const inData = ['aux.bin', 'New.adp', 'Thumbs.db', 'z.bin', '\x95\\.bak'].map((name) => `data/${name}`);
  expect(Object.keys(entries)).toEqual(['data', ...inData, 'empty', 'last.bin']);
  expect(entries).toMatchObject({
    'data/z.bin': { offset: 0x8000, bytes: filled(101, 6) },
    'data/New.adp': { offset: 0x10000, bytes: filled(9, 7) },
    'data/aux.bin': entriesOfIso(ISO)['data/aux.bin'],
  });
});

test('a file table that outgrows its gap moves the files in its way, and starts lower in memory', async () => {
  const { put, read, packTo } = await extracted();
  for (let i = 0; i < 20; i++) put(`game/files/${String(i).padEnd(120, 'x')}`, filled(1, i));
  await packTo('mod.iso');
  const image = read('mod.iso');
  for (const [path, entry] of Object.entries(entriesOfIso(ISO)))
    expect(entriesOfIso(image)[path]?.bytes).toEqual(entry?.bytes);
  const [size, most, address] = [0x428, 0x42c, 0x430].map((at) => image.readUInt32BE(at));
  expect([most, address % 32]).toEqual([size, 0]);
  expect(address + size).toBeLessThanOrEqual(0x803f_ff00 + Buffer.from(ISO).readUInt32BE(0x428));
});

test('the header of NKit is not packed', async () => {
  const iso = ISO.slice();
  iso.set(Buffer.from('NKIT v01'), 0x200);
  const { read, packTo } = await extracted(iso);
  await packTo('mod.iso');
  expect(read('mod.iso').subarray(0x200, 0x21c).some(Boolean)).toBe(false);
});

test('a full disc is packed closely, and one that overflows is refused', () => {
  const half = FULL_DISC_SIZE / 2;
  const parts = (growth: number) => [
    { offset: 0x8000, size: half + growth },
    { offset: half + 4, size: half - 0x20000 },
  ];
  expect([...place(parts(0x8000), 0x3000).offsets.values()]).toEqual([0x8000, half + 0x10000]);
  expect(() => place(parts(0x20000), 0x3000)).toThrow(/more than a disc has/);
});

test('the source is never replaced, another disc only by force, and a packed one freely', async () => {
  const { root, put, packTo } = await extracted();
  put('copy.iso', ISO);
  copyFileSync(join(root, 'game.gcz'), join(root, 'moved.iso'));
  for (const output of ['copy.iso', 'moved.iso'])
    await expect(packTo(output, { force: true })).rejects.toMatchObject({ code: 'DISC_SOURCE_KEPT' });
  put('other.iso', isoOf({ a: filled(1, 1) }));
  await expect(packTo('other.iso')).rejects.toMatchObject({ code: 'OUTPUT_WOULD_LOSE' });
  await packTo('other.iso', { force: true });
  put('game/files/last.bin', filled(1, 9));
  expect(await packTo('other.iso')).toEqual([]);
  await expect(packTo('mod.rvz')).rejects.toMatchObject({ code: 'NOT_POSSIBLE' });
});

test('a name that Shift-JIS lacks is refused', async () => {
  const { put, packTo } = await extracted();
  put('game/files/한.bin', filled(1, 1));
  await expect(packTo('mod.iso')).rejects.toMatchObject({ code: 'DISC_NAME_UNUSABLE' });
});

test('a patch holds only what changed, and needs no disc to be made', async () => {
  const { root, put, read, packTo } = await extracted();
  const to = { to: 'riivolution' };
  expect(await packTo('mod', to)).toEqual(['DISC_PATCH_EMPTY']);
  rmSync(join(root, 'game.gcz'));
  put('game/files/data/_aux.bin', filled(100, 9));
  put('game/files/R&D.bin', filled(1, 8));
  put('game/sys/main.dol', filled(300, 7));
  rmSync(join(root, 'game/files/last.bin'));
  expect(await packTo('mod', to)).toEqual(['DISC_NOT_IN_PATCH']);
  const held = ['mod/files/R&D.bin', 'mod/files/data/_aux.bin', 'mod/sys/main.dol'];
  expect(filesIn(join(root, 'mod'))).toEqual(['mod.json', ...held, 'riivolution/mod.xml']);
  expect([...read('mod/mod/files/R&D.bin')]).toEqual([8]);
  expect(String(read('mod/riivolution/mod.xml')).match(/<(id|file) .*/g)).toEqual([
    '<id game="GTST"/>',
    '<file disc="main.dol" external="/mod/sys/main.dol" create="true"/>',
    '<file disc="/data/aux.bin" external="/mod/files/data/_aux.bin" create="true"/>',
    '<file disc="/R&#38;D.bin" external="/mod/files/R&#38;D.bin" create="true"/>',
  ]);
  expect(JSON.parse(String(read('mod/mod.json')))).toMatchObject({
    type: 'dolphin-game-mod-descriptor',
    'base-file': '../game.gcz',
    riivolution: { patches: [{ xml: 'riivolution/mod.xml', root: '.' }] },
  });
});

test('without the streams option, every file has its bytes', async () => {
  const { files } = await extract(ISO, 'game');
  const [image] = (await pack('game', 'mod.iso', { files: memoryFiles(files.map(({ path, bytes }) => [path, bytes])) }))
    .files;
  expect([...files, image].filter(({ stream }) => stream)).toEqual([]);
  expect(entriesOfIso(image.bytes)).toEqual(entriesOfIso(ISO));
});

test('a name that Windows would take for a drive is not extracted', async () => {
  await expect(extract(isoOf({ 'C:/x': filled(1, 1) }), 'game')).rejects.toMatchObject({ code: 'UNSAFE_PATH' });
});

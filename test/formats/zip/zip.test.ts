import { crc32, deflateRawSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { writePak } from '../../../src/formats/painkiller/index.js';
import { check, convert, extract, inspect, load, memoryFiles, openArchive, save } from '../../../src/index.js';
import { allImages } from '../../../src/scene/index.js';
import { filesIn, relicmesh, scratchFolder } from '../../support/command.js';
import { codesOf, measureScene, refusalOf } from '../../support/scenes.js';
import { loadX, material, materials, pixelTga, square, texture, triangle, xFile } from '../directx/fixtures.js';

interface Entry {
  name: string | Uint8Array;
  data?: Uint8Array;
  flags?: number;
  method?: number;
  /** What the headers declare, where that is not the truth. */
  size?: number;
  crc?: number;
  mode?: number;
  /** It has no data of its own, and points to the first entry's. */
  overlaps?: boolean;
}

const u16 = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
const u32 = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

/** A ZIP spelt out from PKWARE's layout. */
function zip(...entries: Entry[]) {
  const body: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const { data = new Uint8Array(), flags = 0, method = 8, mode = 0o100644, overlaps, ...entry } of entries) {
    const name = Buffer.from(entry.name);
    const packed = method === 8 ? deflateRawSync(data) : data;
    const sizes = u32(entry.crc ?? crc32(data), packed.length, entry.size ?? data.length);
    const shared = Buffer.concat([u16(20, flags, method, 0, 33), sizes, u16(name.length, 0)]);
    const place = u32(mode << 16, overlaps ? 0 : offset);
    directory.push(Buffer.concat([Buffer.from('PK\x01\x02'), u16(0x314), shared, u16(0, 0, 0), place, name]));
    if (overlaps) continue;
    body.push(Buffer.concat([Buffer.from('PK\x03\x04'), shared, name, packed]));
    offset += (body.at(-1) as Buffer).length;
  }
  const list = Buffer.concat(directory);
  const end = [Buffer.from('PK\x05\x06'), u16(0, 0, entries.length, entries.length), u32(list.length, offset), u16(0)];
  return new Uint8Array(Buffer.concat([...body, list, ...end]));
}

const painted = (image: string) => xFile(triangle(materials([0], material('1;1;1;1', texture(image)))));
const MODEL = { name: 'a.x', data: xFile(triangle()) };
const RED = pixelTga(255, 0, 0);
const imageOf = async (bytes: Uint8Array, options = {}) => allImages((await load(bytes, options)).scene)[0].bytes;

describe('as an archive', () => {
  test('its one model converts, with its texture, and without what macOS adds', async () => {
    const bytes = zip(
      { name: 'mod/' },
      { name: 'mod\\models\\a.x', data: painted('..\\\\Skins\\\\red.tga') },
      { name: 'mod/skins/red.tga', data: RED, method: 0 },
      ...['__MACOSX/mod/models/a.x', 'mod/models/._a.x', 'mod/.DS_Store'].map((name) => ({ name, data: RED })),
    );
    expect(await openArchive(bytes)).toMatchObject({
      entries: ['mod/models/a.x', 'mod/skins/red.tga'],
      main: 'mod/models/a.x',
    });
    expect(await imageOf(bytes)).toEqualBytes(RED);
    expect((await extract(bytes, 'out')).files.map(({ path }) => path)).toEqual([
      'out/mod/models/a.x',
      'out/mod/skins/red.tga',
    ]);
  });

  test('one that holds a PKM gives its level, whatever else is in it', async () => {
    const [level] = (await save((await loadX(square())).scene, 'hall.mpk')).files;
    const entries = [
      { name: 'Maps/hall.mpk', data: level.bytes },
      { name: 'Maps/._hall.mpk', data: RED },
    ];
    const bytes = zip(
      { name: 'Hall v2/hall.pkm', data: writePak({ isCompressed: true, entries }) },
      { name: 'uninstall.dat', data: RED },
    );
    expect(await inspect(bytes)).toMatchObject({ format: 'zip', models: ['Hall v2/Maps/hall.mpk'] });
    expect(measureScene((await load(bytes)).scene).triangles).toBe(2);
  });

  test('two ZIPs within it each keep their own texture of one name', async () => {
    const blue = pixelTga(0, 0, 255);
    const mod = (name: string, data: Uint8Array) => ({
      name: `${name}.zip`,
      data: zip({ name: `${name}.x`, data: painted('skin.tga') }, { name: 'skin.tga', data }),
    });
    const bytes = zip(mod('red', RED), mod('blue', blue));
    expect(await imageOf(bytes, { select: 'red' })).toEqualBytes(RED);
    expect(await imageOf(bytes, { select: 'blue' })).toEqualBytes(blue);
  });

  test("the command converts each model of one that the viewer's library packed", async () => {
    const { files } = await convert(painted('red.tga'), 'a.gltf', { files: memoryFiles({ 'red.tga': RED }) });
    const packed = zipSync({ ...Object.fromEntries(files.map(({ path, bytes }) => [path, bytes])), 'b.x': MODEL.data });
    const folder = scratchFolder({ 'saved.zip': packed });
    expect(relicmesh(folder, 'convert', 'saved.zip', '-o', 'out/', '--to', 'gma').status).toBe(0);
    expect(filesIn(`${folder}/out`).filter((path) => path.endsWith('.gma'))).toEqual(['a.gma', 'b.gma']);
  });

  test('one that holds only glTF converts to GLB when it is named, and not when it is found', async () => {
    const { files } = await convert(MODEL.data, 'a.gltf');
    const folder = scratchFolder({
      'saved.zip': zip(...files.map(({ path, bytes }) => ({ name: path, data: bytes }))),
    });
    relicmesh(folder, 'convert', '.');
    expect(filesIn(folder)).toEqual(['saved.zip']);
    relicmesh(folder, 'convert', 'saved.zip');
    expect(filesIn(folder)).toEqual(['saved.zip', 'saved/a.glb']);
  });

  test.each([
    ['UTF-8 that is not marked', Buffer.from('würfel.x'), undefined, 'würfel.x'],
    ['code page 437', Buffer.from('w\x81rfel.x', 'latin1'), undefined, 'würfel.x'],
    ['Shift-JIS that ends in a backslash', Buffer.from('\x95\x5c.x', 'latin1'), undefined, '表.x'],
    ['a code page that is given', Buffer.from('\xa4\xae\xac.x', 'latin1'), 'ibm866', 'дом.x'],
    ['Windows-1252 that is given', Buffer.from('caf\xe9\x96.x', 'latin1'), 'windows-1252', 'café–.x'],
    ['Windows-1252 that is guessed', Buffer.from('w\xfcrfel.x', 'latin1'), undefined, 'würfel.x'],
    ['code page 437, beside models in Windows-1252', Buffer.from('b\x84r.x', 'latin1'), 'windows-1252', 'bär.x'],
    ['UTF-8 from Unix, beside models in Shift-JIS', Buffer.from('机.x'), 'shift-jis', '机.x'],
  ])('names in %s', async (_, name, textEncoding, expected) => {
    expect((await inspect(zip({ ...MODEL, name }), { textEncoding })).models).toEqual([expected]);
  });
});

test('extract obeys --text-encoding, also for a name that happens to be valid UTF-8', async () => {
  const names = ['\xc4\xbe.x', '\xc4\xa3\xd0\xcd.x'].map((name) => ({ ...MODEL, name: Buffer.from(name, 'latin1') }));
  const folder = scratchFolder({ 'a.zip': zip(...names) });
  expect((await relicmesh(folder, 'extract', 'a.zip', '-o', 'out', '--text-encoding', 'gbk')).status).toBe(0);
  expect(filesIn(folder)).toEqual(['a.zip', 'out/木.x', 'out/模型.x']);
});

describe('what it refuses', () => {
  test.each(['../a.x', 'b/../../a.x', '/a.x', 'C:\\a.x', '..\\a.x'])('the name %s cannot escape', async (name) => {
    const bytes = zip({ ...MODEL, name }, { ...MODEL, name: 'b.x' });
    const { models, diagnostics } = await inspect(bytes);
    expect(models).toEqual(['b.x']);
    expect(codesOf(diagnostics)).toContain('ENTRY_SKIPPED');
    expect((await refusalOf(() => extract(bytes, 'out'))).code).toBe('UNSAFE_PATH');
  });

  test('a link and the earlier of two namesakes are left out, with a warning', async () => {
    const bytes = zip({ name: 'a.x', data: RED }, MODEL, { name: 'b.x', data: Buffer.from('../c'), mode: 0o120777 });
    const { files, diagnostics } = await extract(bytes, 'out');
    expect(files).toEqual([{ path: 'out/a.x', bytes: MODEL.data }]);
    expect(diagnostics).toMatchObject([{ code: 'ZIP_ENTRY_SKIPPED', count: 2 }]);
  });

  test.each([
    ['an encrypted entry', zip({ ...MODEL, flags: 1 }), 'ZIP_ENCRYPTED', /"a.x" is encrypted/],
    ['an encrypted archive within', zip({ ...MODEL, name: 'a.pkm', flags: 1 }), 'ZIP_ENCRYPTED', /"a.pkm"/],
    ['another method', zip({ ...MODEL, method: 14 }), 'ZIP_UNSUPPORTED', /"a.x" is packed with LZMA/],
    ['a wrong checksum', zip({ ...MODEL, crc: 1 }), 'ZIP_DAMAGED', /"a.x"/],
    ['a size that is too small', zip({ ...MODEL, size: 9 }), 'ZIP_DAMAGED', /"a.x"/],
    ['a cut', zip(MODEL).subarray(0, 90), 'ZIP_DAMAGED', /cut short/],
    ['only a RAR', zip({ name: 'mod.rar' }), 'NO_MODEL', /"mod.rar" is a RAR archive/],
    ['only an FBX', zip({ name: 'a.FBX' }), 'NO_MODEL', /"a.FBX" is an FBX model/],
  ])('%s is named', async (_, bytes, code, message) => {
    expect(await refusalOf(() => load(bytes))).toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test('an entry that is not needed is not read', async () => {
    const bytes = zip(MODEL, { name: 'film.avi', size: 2 ** 31 }, { name: 'notes.txt', flags: 1 });
    expect(measureScene((await load(bytes)).scene).triangles).toBe(1);
    expect(codesOf(await check(bytes))).toContain('LIMIT_EXCEEDED');
  });

  const limits = { maxBytes: 2 ** 24 };
  const zeros = new Uint8Array(2 ** 18);
  const times = (count: number, entry: Entry) =>
    Array.from({ length: count }, (_, i) => ({ ...entry, name: `${i}${entry.name}` }));
  const nest = (depth: number): Uint8Array =>
    depth === 0 ? zip(MODEL) : zip(...times(8, { name: '.zip', data: nest(depth - 1) }));

  test.each([
    ['one entry below the size limit', () => zip({ name: 'a.x', data: zeros, size: 2 ** 23 })],
    ['many entries', () => zip(...times(16, { name: '.x', data: zeros }))],
    ['entries that overlap', () => zip(MODEL, ...times(9, { name: '.x', data: zeros, method: 0, overlaps: true }))],
    ['archives in archives', () => nest(6)],
  ])('a bomb of %s passes the limit', async (_, make) => {
    const bytes = make();
    const unpack = async () => [await openArchive(bytes, { limits }), await extract(bytes, 'out', { limits })];
    expect((await refusalOf(unpack)).code).toBe('LIMIT_EXCEEDED');
  });

  test('a bomb of many entries is refused at its first, and the sound ones beside it still open', async () => {
    const { files } = await openArchive(zip(MODEL, ...times(16, { name: '.x', data: zeros })), { limits });
    expect((await refusalOf(() => files.read('0.x'))).code).toBe('LIMIT_EXCEEDED');
    expect(await files.read('a.x')).toEqualBytes(MODEL.data);
  });

  test('many small mods, each a ZIP in a ZIP, are no bomb', async () => {
    const data = zip({ name: 'inner.zip', data: zip(MODEL) });
    expect((await openArchive(zip(...times(40, { name: '.zip', data })))).models).toHaveLength(40);
  });

  test('entries share one budget, against which each counts once', async () => {
    const data = Uint8Array.from({ length: 40_000 }, (_, at) => crc32(String(at % 4000)));
    const { files } = await openArchive(zip(...times(3, { name: '.bin', data })), {
      limits: { maxBytes: 100_000 },
    });
    for (const name of ['0.bin', '0.bin', '1.bin', '1.bin']) expect(await files.read(name)).toHaveLength(40_000);
    expect((await refusalOf(() => files.read('2.bin'))).message).toMatch(/with all before it/);
  });
});

test.each(['convert', 'extract'])(
  '%s passes over a locked ZIP that it finds, and refuses one that is named',
  (command) => {
    const locked = zip({ name: 'map.dat', data: RED, flags: 1 }, { ...MODEL, name: 'b.x', flags: 1 });
    const folder = scratchFolder({
      'game/level.fpm': locked,
      'game/mod.zip': zip(MODEL, { name: 'more.zip', data: locked }),
    });
    const found = relicmesh(folder, command, 'game', '-o', 'out', '--json');
    expect([found.status, JSON.parse(found.stdout)]).toMatchObject([
      0,
      { summary: { succeeded: 1 }, passedOver: { '.fpm': 1 } },
    ]);
    const named = relicmesh(folder, command, 'game/level.fpm', '-o', 'named');
    expect(named).toMatchObject({ status: 1, stderr: expect.stringContaining('ZIP_ENCRYPTED') });
  },
);

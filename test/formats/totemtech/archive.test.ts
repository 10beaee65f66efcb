import { describe, expect, test } from 'vitest';
import { hashName, readDgc, readNgc, writeDgc, writeNgc } from '../../../src/formats/totemtech/index.js';
import { check, convert, inspect, memoryFiles, Reporter } from '../../../src/index.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import {
  archive,
  BANNER,
  f32,
  header,
  hex,
  idOf,
  ids,
  junk,
  LEVEL,
  levelWith,
  list,
  lodData,
  nameTable,
  node,
  spell,
  text,
  triangle,
  u8,
  u16,
  u32,
} from './bytes.js';
import { filesOf, messagesOf, resourceNamed, resourcesIn } from './support.js';

describe.each(['big', 'little'])('a %s-endian archive', (order) => {
  const bytes = archive(LEVEL, order);

  test('is told by its content, and typed', () => {
    const document = readDgc(bytes);
    expect(document).toMatchObject({ byteOrder: order, banner: BANNER, chunkSize: 4096 });
    expect(resourcesIn(document).map(({ type }) => type)).toEqual(
      LEVEL.map(([type]) => (type === 'PARTICLES' ? 'opaque' : type)),
    );
    expect(resourceNamed(document, 'TRI.TMESH')).toMatchObject({
      shortId: idOf('TRI'),
      data: { strips: [{ indices: [0, 1, 2], material: 0, order: 2 }], materials: [idOf('RED.TMATERIAL')] },
    });
  });

  test('is rewritten byte for byte from a clone that shares nothing with the input', () => {
    const input = bytes.slice();
    const document = readDgc(input);
    input.fill(0);
    expect(writeDgc(structuredClone(document))).toEqualBytes(bytes);
  });

  test('keeps the bits of every NaN', () => {
    const lamp = archive(
      [['OMNI', 'A', [header(16), u32(0x7f800001, 0xffffffff, 0xffc12345), junk(4), f32(1, 2)]]],
      order,
    );
    const document = structuredClone(readDgc(lamp));
    expect(resourcesIn(document)[0].data.color).toEqual([NaN, NaN, NaN]);
    expect(writeDgc(document)).toEqualBytes(lamp);
  });
});

test('names hash as in the games', () => {
  // Pairs from retail name tables, as published with the gcrip ripper.
  const names = ['WORLD', 'MaterialObj', 'LEVEL07A', 'DB:>LEVELS>LEVEL07A>MAP>LEVEL07A.TWORLD'];
  expect(names.map((name) => hashName(name) | 0)).toEqual([-853289997, 1311518683, 596819425, 854756687]);
});

test('the header of a retail SURFACE reads as its bounds', () => {
  // As published in chum-world's wiki. What follows the header here is an empty surface.
  const retail = hex(`BC409800 BFC2A8AC 3FEFED8D 40313DEB 3F1CD28E 00000000 00000000 00000000 00000000 3F9CF5F8 00000000
    00000000 00000000 00000000 401C599F 00000000 BC409800 BFC2A8AC 3FEFED8E 3F800000 3F1CD9C0 3F9CFD54 401C5977 49443A3E 00010188`);
  const [{ data }] = resourcesIn(
    readDgc(archive([['SURFACE', 'A', [retail, u32(0, 0, 0, 0, 0, 0, 0, 0, 0), u8(0), u32(0)]]])),
  );
  expect(data.header).toMatchObject({ kind: 1, subtype: 0x188 });
  expect([...data.header.sphere.center, data.header.sphere.radius]).toBeNear([-0.0118, -1.5208, 1.8744, 2.7694], 1e-4);
  expect(data.header.box.halfExtents).toBeNear([0.6127, 1.2265, 2.443], 1e-4);
});

test('a WORLD, a GAMEOBJ and a collision grid are typed and rewritten', () => {
  const grid = [junk(24), u32(2, 3), junk(8), u32(1, 2, 3, 4, 5, -1), list(junk(20))];
  const collision = [u8(1), list(junk(6)), list(u16(7)), u32(32, 8, 9), junk(88)];
  const bytes = archive([
    [
      'WORLD',
      'W',
      [u32(0), list(), list(), list(), ids(''), grid, grid, grid, list(), list(), list(), list(), ids('A', 'B')],
    ],
    ['GAMEOBJ', 'G', list([ids('NODE', 'N', 'N'), node({ at: [1, 2, 3] })])],
    ['SURFACE', 'S', [header(1), u32(0, 0, 0, 0, 0, 0, 0, 0, 0), collision, list()]],
  ]);
  const document = readDgc(bytes);
  expect(resourcesIn(document).map(({ data }) => data)).toMatchObject([
    { grids: [{ cells: [1, 2, 3, 4, 5, -1] }, {}, {}], lastIds: [idOf('A'), idOf('B')] },
    { nodes: [{ type: 'NODE', data: { translation: [1, 2, 3] } }] },
    { collisionGrid: { unknownList: [7], bits: [8, 9] } },
  ]);
  expect(writeDgc(document)).toEqualBytes(bytes);
});

describe('a payload that does not parse to exactly its end', () => {
  test.each([
    ['a byte too many', [triangle(), u8(0)], /leave 1 byte/],
    ['a byte too few', u8(...spell(triangle()).slice(0, -1)), /only 3 remain/],
    ['a huge count', [header(6), u32(0xffffffff)], /positions/],
  ])('with %s stays opaque, is named, and is rewritten', async (_, payload, reason) => {
    const records = levelWith(['MESH', 'TRI.TMESH', payload]);
    const report = new Reporter();
    const document = readDgc(archive(records), { report, names: readNgc(nameTable(records)) });
    expect(resourceNamed(document, 'TRI.TMESH').payload).toEqualBytes(spell(payload));
    expect(report.diagnostics).toMatchObject([{ code: 'TOTEM_RECORD_OPAQUE', message: expect.stringMatching(reason) }]);
    const { files, diagnostics } = await convert('L.DGC', 'out/copy.dgc', { files: filesOf(records) });
    expect(messagesOf(diagnostics, 'TOTEM_RECORD_OPAQUE')).toEqual([expect.stringContaining('"TRI.TMESH"')]);
    expect(files[0].bytes).toEqualBytes(archive(records));
    expect(files[1]).toMatchObject({ path: 'out/copy.ngc', attached: true });
  });
});

describe('writing an edited archive', () => {
  const withText = (size: number) => {
    const document = readDgc(archive([['TXT', 'A', list(u8(1))], ...LEVEL]));
    resourcesIn(document)[0].data.content = new Uint8Array(size);
    return readDgc(writeDgc(document));
  };

  test.each([
    [3, 4096, 1],
    [3000, 4096, 2],
    [4077, 6144, 2],
  ])('a text of %i bytes gives chunks of %i bytes, %i of them, in the same order', (size, chunkSize, count) => {
    const document = withText(size);
    expect([document.chunkSize, document.chunks.length]).toEqual([chunkSize, count]);
    expect(resourcesIn(document).map(({ id }) => id)).toEqual(['A', ...LEVEL.map(([, name]) => name)].map(idOf));
  });

  test.each([
    ['strips[0].indices[3]', (mesh) => mesh.strips[0].indices.push(70_000)],
    ['header.sphere.center', (mesh) => mesh.header.sphere.center.pop()],
    ['skinMaterials', (mesh) => Object.assign(mesh.header, { subtype: 4 })],
  ])('refuses %s that do not fit', async (field, spoil) => {
    const document = readDgc(archive(LEVEL));
    spoil(resourceNamed(document, 'TRI.TMESH').data);
    expect(await refusalOf(() => writeDgc(document))).toMatchObject({ code: 'TOTEM_BAD_DOCUMENT', place: { field } });
  });
});

describe('the container', () => {
  const patched = (offset: number, value: number) => {
    const bytes = archive(LEVEL);
    new DataView(bytes.buffer).setUint32(offset, value);
    return bytes;
  };

  test.each([
    ['another engine', spell(text('MDGC0200'.padEnd(4096))), 'TOTEM_BAD_HEADER', 0],
    ['a cut header', archive(LEVEL).subarray(0, 300), 'FILE_CUT_SHORT', 0x104],
    ['a cut record', archive(LEVEL).subarray(0, 0x900), 'FILE_CUT_SHORT', 0x8d7],
    ['a chunk size of 0', patched(0x100, 0), 'TOTEM_BAD_CHUNK', 0x100],
    ['a chunk larger than the file', patched(0x100, 2 ** 30), 'FILE_CUT_SHORT', 0x1800],
    ['too many records', patched(0x800, 2 ** 28), 'COUNT_TOO_LARGE', 0x804],
    ['a record of 15 bytes', patched(0x804, 15), 'TOTEM_BAD_CHUNK', 0x804],
    ['a record past its chunk', patched(0x804, 4093), 'TOTEM_BAD_CHUNK', 0x804],
  ])('with %s is an error at its place', async (_, bytes, code, offset) => {
    expect(await refusalOf(() => readDgc(bytes))).toMatchObject({ code, place: { offset } });
  });

  test('may be empty, have an unrounded chunk size, or lack its last padding', () => {
    const start = (size: number) => [text(BANNER.padEnd(256, '\0')), u32(size), junk(0x6fc)];
    const chunk = list([u32(20), ids('TXT', 'A', 'A'), u32(0)]);
    for (const [parts, codes] of [
      [start(0), []],
      [[start(27), chunk, junk(3), chunk, junk(3)], []],
      [[start(27), chunk, junk(3), chunk, junk(1)], ['TOTEM_PADDING_MISSING']],
    ]) {
      const report = new Reporter();
      expect(writeDgc(readDgc(spell(parts), { report }))).toEqualBytes(spell(parts));
      expect(codesOf(report.diagnostics)).toEqual(codes);
    }
  });

  test('obeys the limit on nesting', async () => {
    const bytes = archive([['NODE', 'A', node({ instance: lodData(lodData(lodData())) })]]);
    expect(resourcesIn(readDgc(bytes, { limits: { maxDepth: 3 } }))[0].type).toBe('NODE');
    expect(await refusalOf(() => readDgc(bytes, { limits: { maxDepth: 2 } }))).toMatchObject({
      code: 'LIMIT_EXCEEDED',
    });
  });

  test('keeps its byte order under another extension, and says so', async () => {
    const { files, diagnostics } = await convert('L.DGC', 'L.DPS', { files: filesOf(LEVEL) });
    expect(files.map(({ path }) => path)).toEqual(['L.DPS', 'L.NPS']);
    expect(codesOf(diagnostics)).toEqual(['TOTEM_BYTE_ORDER_KEPT']);
  });

  test('is described by inspect, which reports each thing once', async () => {
    const { details, models, diagnostics } = await inspect(archive(LEVEL));
    expect(details).toMatchObject({
      version: '1.73',
      byteOrder: 'big',
      opaque: 1,
      resources: { MESH: 2, PARTICLES: 1 },
    });
    expect(models).toHaveLength(4);
    expect(diagnostics).toMatchObject([{ code: 'TOTEM_NAME_TABLE_MISSING', count: 1 }]);
  });
});

describe('a name table', () => {
  const usual = '-853289997 "WORLD"\r\n596819425 "LEVEL07A"\r\n';
  const entries = [
    { id: 0xcd23d3f3, name: 'WORLD' },
    { id: 596819425, name: 'LEVEL07A' },
  ];

  test.each([
    ['CRLF and a NUL', `${usual}\0`],
    ['LF', usual.replaceAll('\r', '')],
    ['mixed line ends', usual.replace('\r', '')],
    ['no last line end', usual.trimEnd()],
    ['blank lines and spaces', `\r\n${usual.replaceAll('\r\n', ' \r\n\r\n')}`],
    ['an unsigned id', usual.replace('-853289997', '3441677299')],
    ['junk after a NUL', `${usual}\0\xff5 "X"\r\n`],
    ['junk after an empty line', `${usual}\r\n\xcd\xcd`],
  ])('with %s has the same entries and is rewritten exactly', (_, content) => {
    const report = new Reporter();
    const table = readNgc(spell(text(content)), { report });
    expect(table.entries).toMatchObject(entries);
    expect(report.diagnostics).toEqual([]);
    expect(writeNgc(table)).toEqualBytes(spell(text(content)));
  });

  test.each(['utf8', 'utf16le'])('that an editor saved as %s keeps its accents', (encoding) => {
    const entry = { id: hashName('FORÊT'), name: 'FORÊT' };
    expect(readNgc(Buffer.from(`\ufeff${entry.id | 0} "FORÊT"\n`, encoding)).entries).toEqual([entry]);
  });

  test('keeps a byte that is no UTF-8, even where "_" in its place would give the hash', () => {
    expect(readNgc(spell(text(`${hashName('A_B') | 0} "A\xc8B"`))).entries[0].name).toBe('AÈB');
  });

  test('takes edits', () => {
    const table = readNgc(spell(text('1  "A"\n2 "B"')));
    table.entries[0].name = 'C';
    table.entries.push({ id: 0xffffffff, name: 'D' });
    expect(Buffer.from(writeNgc(table)).toString()).toBe('1 "C"\n2 "B"\n-1 "D"\n');
  });

  test('is checked for stray lines and wrong hashes', async () => {
    const found = await check('A.NGC', {
      files: memoryFiles({ 'A.NGC': spell(text(`${usual}oops\r\n5 "WORLD"\r\n`)) }),
    });
    expect(found).toMatchObject([
      { code: 'TOTEM_NAME_UNREADABLE', place: { line: 3 } },
      { code: 'TOTEM_NAME_MISMATCH', count: 1 },
    ]);
  });
});

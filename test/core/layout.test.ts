import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chunk, readAt, struct, untilEnd } from '../../src/core/binary/layout.js';
import { terminatedText, u8, u16 } from '../../src/core/binary/layout-values.js';
import { describeField, RecordReader, RecordWriter } from '../../src/core/binary/records.js';
import { CORE } from '../../src/core/codes.js';
import { createContext } from '../../src/core/context.js';
import { readGma, readTpl } from '../../src/formats/gma/index.js';
import { readMpk } from '../../src/formats/painkiller/index.js';
import { readDgc } from '../../src/formats/totemtech/index.js';
import { save } from '../../src/index.js';
import { sceneWith } from '../support/features.js';
import { refusalOf } from '../support/scenes.js';

const CHUNK = chunk({ tag: u16, sizeCountsHeader: true }, () => CONTENTS);
const CONTENTS = { 1: struct({ name: terminatedText, children: untilEnd(CHUNK) }), 2: u8 };
const FILE = Uint8Array.of(1, 0, 23, 0, 0, 0, 0x61, 0, 2, 0, 8, 0, 0, 0, 5, 6, 9, 0, 7, 0, 0, 0, 0xee);

test('chunks nest, and keep what is not understood', () => {
  const value = CHUNK.read(new RecordReader(FILE));
  const children = [
    { tag: 2, data: 5, rest: Uint8Array.of(6) },
    { tag: 9, rest: Uint8Array.of(0xee) },
  ];
  expect(value).toEqual({ tag: 1, data: { name: 'a', children } });
  const writer = new RecordWriter('little', CORE.BAD_JSON);
  CHUNK.write(writer, value);
  expect(writer.finish()).toEqualBytes(FILE);
  expect(readAt(new RecordReader(FILE), 6, 'name', terminatedText)).toBe('a');
});

test('a fault has its path, both ways', async () => {
  expect((await refusalOf(() => CHUNK.read(new RecordReader(FILE.with(18, 99))))).place.field).toBe('data.children[1]');
  const value = { tag: 1, data: { name: 'a', children: [{ tag: 2, data: 256 }] } };
  expect((await refusalOf(() => CHUNK.write(new RecordWriter('little', CORE.BAD_JSON), value))).place.field).toBe(
    'data.children[0].data',
  );
  const shallow = new RecordReader(FILE, 'little', createContext({ limits: { maxDepth: 1 } }));
  expect((await refusalOf(() => CHUNK.read(shallow))).code).toBe('LIMIT_EXCEEDED');
});

const example = (path: string) => new Uint8Array(readFileSync(new URL(`../../examples/${path}`, import.meta.url)));

test.each([
  ['a DGC', readDgc, async () => example('totemtech/REEF.DGC'), 'chunkSize', 256],
  ['a GMA', readGma, async () => example('gma/islet.gma'), 'count', 0],
  ['a TPL', readTpl, async () => example('gma/islet.tpl'), 'entries[0].offset', 8],
  ['an MPK', readMpk, async () => (await save(sceneWith('unlit'), 'a.mpk')).files[0].bytes, 'meshes[0].name', 4],
])('tracing %s gives nearly every byte a field', async (_, read, bytesOf, field, offset) => {
  const bytes = await bytesOf();
  const starts = new Map<string, number>();
  const covered = new Uint8Array(bytes.length);
  const trace = (path, start, end) => {
    starts.set(describeField(path), start);
    covered.fill(1, start, end);
  };
  read(bytes, { trace });
  expect(starts.get(field)).toBe(offset);
  expect(covered.filter(Boolean).length / bytes.length).toBeGreaterThan(0.99);
});

import { expect, test } from 'vitest';
import {
  ownValuesOf,
  removeValue,
  setValue,
  withValues,
} from '../../../src/formats/painkiller/document/entity-values.js';
import { readEntity, writeEntity } from '../../../src/formats/painkiller/index.js';
import { corpusBytes, corpusFiles, describeWith } from '../../support/outside.js';

const bytesOf = (text: string) => new Uint8Array(Buffer.from(text, 'latin1'));
const textOf = (bytes: Uint8Array) => Buffer.from(bytes).toString('latin1');
const TEMPLATE = [
  '-- caf\xe9',
  'Urn.Scale = 0.5 * (1 + 2) -- of the model',
  `Urn["Pack"] = 'urn' .. [[.dat]];`,
  'o.Body = BodyTypes.FromMesh',
  'function Urn:Tick() self.Scale = 9 end',
  'Other.Scale = 7',
  'o.Parts = { "a", Size = -5.9e-008, [5] = Vector:New(1,2,3) }',
  'o.Parts[1] = nil',
  'o.__proto__.isBroken = true',
  'os.exit()',
].join('\r\n');

test('a template gives the values of its own top-level assignments', () => {
  expect(withValues({ Body: 1 }, ownValuesOf(readEntity(bytesOf(TEMPLATE)), 'Urn'))).toEqual({
    Body: 1,
    Scale: 1.5,
    Pack: 'urn.dat',
    Parts: { Size: -5.9e-8, 5: ['Vector', 1, 2, 3] },
  });
  expect({}).not.toHaveProperty('isBroken');
});

test('a nested key keeps its neighbours, and a table replaces them', () => {
  const base = { Fog: { Start: 1, End: 2 }, Size: { Width: 1 }, Pos: ['Vector', 1, 2, 3] };
  const document = readEntity(bytesOf('o.Fog.End = 5\no.Size.Depth = 3\no.Size = {}\no.Pos.Y = 9'));
  expect(withValues(base, ownValuesOf(document, 'a'))).toEqual({
    Fog: { Start: 1, End: 5 },
    Size: {},
    Pos: ['Vector', 1, 9, 3],
  });
});

test.each([
  ['Latin-1', bytesOf(TEMPLATE)],
  ['UTF-8 with a mark', new Uint8Array(Buffer.from(`\ufeff${TEMPLATE}`))],
  ['UTF-16', new Uint8Array(Buffer.from(`\ufeff${TEMPLATE}`, 'utf16le'))],
  ['big-endian UTF-16 without a mark', new Uint8Array(Buffer.from(TEMPLATE, 'utf16le').swap16())],
])('a file in %s is read, and keeps its bytes', (_, bytes) => {
  expect(ownValuesOf(readEntity(bytes), 'Urn').Scale).toBe(1.5);
  expect(writeEntity(readEntity(bytes))).toEqual(bytes);
});

test('an edit changes only its lines', () => {
  const document = readEntity(bytesOf('o.A = 1.50\no.B = 2 -- two\no.C = 3\no.D = 4 -- four'));
  setValue(document, 'Urn', 'B', 'a\\"\nb');
  removeValue(document, 'Urn', 'C');
  setValue(document, 'Urn', 'Points[1]', ['VectorA', 1, 2, 3, 0.5]);
  expect(textOf(writeEntity(document))).toBe(
    'o.A = 1.50\no.B = "a\\\\\\"\\010b" -- two\no.D = 4 -- four\no.Points[1] = VectorA:New(1,2,3,0.5)\n',
  );
});

test("an edit leaves other variables' lines alone", () => {
  const document = readEntity(bytesOf('Urn.A = 1\nGame.A = 2\no.B = 3\nGame.B = 4\n'));
  setValue(document, 'Urn', 'A', 5);
  removeValue(document, 'Urn', 'B');
  expect(textOf(writeEntity(document))).toBe('Urn.A = 5\nGame.A = 2\nGame.B = 4\n');
});

test('a key may lead through a nil', () => {
  expect(withValues({}, { Fog: { Color: null }, 'Fog.Color.R': 1 })).toEqual({ Fog: { Color: { R: 1 } } });
});

test('a key that is code is not written', () => {
  expect(() => writeEntity({ assignments: [{ key: 'a = os.exit() o.b', value: 1 }] })).toThrow(/cannot be written/);
});

test.each([
  ['o.A = 1\no.B = = 2', 'PK_BAD_LUA'],
  [`o.A = ${'{'.repeat(50_000)}`, 'LIMIT_EXCEEDED'],
])('damaged Lua is an error with a code (%#)', (text, code) => {
  expect(() => readEntity(bytesOf(text))).toThrow(expect.objectContaining({ code }));
});

describeWith(['corpus'], 'real levels and templates', () => {
  test('are rewritten with their bytes', () => {
    const paths = corpusFiles('painkiller-levels', /\.C[A-Z]\w+$/);
    expect(paths.length).toBeGreaterThan(200);
    for (const path of paths) {
      const bytes = corpusBytes('painkiller-levels', path);
      expect(textOf(writeEntity(readEntity(bytes))), path).toBe(textOf(bytes));
    }
  });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readX, writeX, type XDocument, type XObject } from '../../../src/formats/directx/index.js';
import { convert } from '../../../src/index.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import { canonical, VARIANTS } from './documents.js';
import { clip, keys, material, triangle, xFile } from './fixtures.js';

const squeezed = (bytes: Uint8Array) =>
  new TextDecoder()
    .decode(bytes)
    .slice(16)
    .replace(/\s+/g, '')
    .replace(/\.000000(?!\d)/g, '');
const rewritten = (body: string) => squeezed(writeX(readX(xFile(body))));

test.each([
  ['Mesh{2;0;0;0;,1;0;0;;2;3;0,1,1;,2;1,0;;}'],
  ['Material{1;0;0;1;;8;0;0;0;;0;0;0;;}'],
  ['MeshVertexColors{2;0;1;1;1;1;;,1;0;0;0;1;;;}'],
  ['AnimationKey{2;2;-1;3;1,2,3;;,10;3;4,5,6;;;}'],
  ['SkinWeights{"a";0;1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1;;}'],
])('the separators are strict: %s', (strict) => {
  expect(rewritten(strict.replace(/[,;]+/g, ' '))).toBe(strict);
});

test('floats are plain decimals, with as many places as they need', () => {
  expect(rewritten('Vector { 1e-20; 0.1; 3e30; } Coords2d { 1.2345678; -0; }')).toBe(
    `Vector{0.${'0'.repeat(19)}1;0.100000;3${'0'.repeat(30)}.0;}Coords2d{1.2345678;-0;}`,
  );
});

test('counts follow an edit, and a member that cannot fit is named', async () => {
  const document = readX(xFile(triangle()));
  const { members } = document.items[0] as XObject;
  members.faces = Uint32Array.of(3, 0, 1, 2, 3, 2, 1, 0);
  expect((readX(writeX(document)).items[0] as XObject).members.nFaces).toBe(2);
  members.vertices = new Float32Array(10);
  expect((await refusalOf(() => writeX(document))).code).toBe('X_BAD_DOCUMENT');
});

test('.x to .x keeps custom objects, and says when it guesses their types', async () => {
  const body = `Physics box { true; 1, -2, 2.5;; "a"; Shape { 3; } } ${material()}`;
  const same = await convert(xFile(body), 'out.x');
  expect([squeezed(same.files[0].bytes), same.diagnostics]).toEqual([
    body.replace(/\s/g, '').replace('2.5', '2.500000'),
    [],
  ]);
  expect(codesOf((await convert(xFile(body), 'out.x', { encoding: 'bzip' })).diagnostics)).toEqual(['X_TYPES_GUESSED']);
});

test('.x to .x sets the rate, and keeps the encoding of names', async () => {
  const source = Buffer.from(
    `xof 0303txt 0032\nFrame \x96\x7b {} ${clip('c', '\x96\x7b', keys(2, [[9, '0,0,0']]))}`,
    'latin1',
  );
  const written = Buffer.from((await convert(source, 'out.x', { ticksPerSecond: 25 })).files[0].bytes).toString(
    'latin1',
  );
  expect(written.replace(/\s+/g, ' ')).toMatch(/Frame \x96\x7b \{.*AnimTicksPerSecond \{ 25; \} AnimationSet/);
});

const word = fc.stringMatching(/^[A-Za-z0-9_][A-Za-z0-9_.:+é-]{0,8}$/);
const guid = fc.uuid().map((uuid) => uuid.toUpperCase());
const optional = <Value>(arbitrary: fc.Arbitrary<Value>) => fc.option(arbitrary, { nil: undefined });
const text = fc.stringMatching(/^[ !#-~éß]{0,12}$/);
const float = fc.oneof(
  fc.float({ noNaN: true, noDefaultInfinity: true }),
  fc.double({ min: -1e9, max: 1e9, noNaN: true }),
);
const SCALARS = { DWORD: fc.nat(2 ** 32 - 1), SDWORD: fc.integer(), FLOAT: float, STRING: text };

const token = fc.oneof(
  fc.record({ kind: fc.constant('name'), value: fc.constantFrom('true', 'Shape', 'x1') }),
  fc.record({ kind: fc.constant('string'), value: text }),
  fc.record({ kind: fc.constant('integer'), value: fc.integer({ min: -999, max: 999 }) }),
  fc.record({ kind: fc.constant('float'), value: float }),
);

/** One template of random members, with objects of it, references and objects that have no template. */
const documents = fc
  .array(fc.tuple(fc.constantFrom(...Object.keys(SCALARS)), fc.constantFrom('one', 'three', 'counted')), {
    maxLength: 5,
  })
  .chain((shapes) => {
    const sizes = { one: [], three: [3], counted: ['n'] };
    const members = [
      { type: 'DWORD', name: 'n', dimensions: [] },
      ...shapes.map(([type, shape], i) => ({ type, name: `m${i}`, dimensions: sizes[shape] })),
    ];
    const values = fc.nat(4).chain((n) => {
      const memberOf = ([type, shape]) => {
        if (shape === 'one') return SCALARS[type];
        const length = shape === 'three' ? 3 : n;
        const Type = { DWORD: Uint32Array, STRING: Array }[type] ?? Float64Array;
        return fc.array(SCALARS[type], { minLength: length, maxLength: length }).map((list) => Type.from(list));
      };
      return fc.record({
        n: fc.constant(n),
        ...Object.fromEntries(shapes.map((shape, i) => [`m${i}`, memberOf(shape)])),
      });
    });
    const head = { kind: fc.constant('object'), name: optional(word), guid: optional(guid) };
    const untyped = fc.record({
      ...head,
      type: fc.constant('Unknown'),
      members: fc.constant({}),
      children: fc.constant([]),
      tokens: fc.array(token),
    });
    const reference = fc.record({ kind: fc.constant('reference'), name: word, guid: optional(guid) });
    const custom = (child) =>
      fc.record({ ...head, type: fc.constant('Custom'), members: values, children: fc.array(child, { maxLength: 3 }) });
    const restriction = fc.oneof(
      fc.constantFrom('open', 'closed'),
      fc.array(fc.record({ name: fc.constant('Frame'), guid: optional(guid) }), { minLength: 1, maxLength: 2 }),
    );
    const template = fc.record({
      kind: fc.constant('template'),
      name: fc.constant('Custom'),
      guid,
      members: fc.constant(members),
      restriction,
    });
    return fc.tuple(template, custom(fc.oneof(reference, untyped, custom(reference))), untyped);
  });

test('a random document reads back equal in every encoding and float width', () => {
  fc.assert(
    fc.property(documents, (items) => {
      for (const variant of VARIANTS) {
        const document = { version: '0303', textEncoding: 'utf-8', items, ...variant } as XDocument;
        expect(canonical(readX(writeX(document)), variant.floatBits)).toBe(canonical(document, variant.floatBits));
      }
    }),
  );
});

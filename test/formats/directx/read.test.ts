import { deflateRawSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readX, writeX, type XObject } from '../../../src/formats/directx/index.js';
import { convert, load, memoryFiles, Reporter } from '../../../src/index.js';
import { allPrimitives } from '../../../src/scene/index.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import {
  IDENTITY_AXES,
  keys,
  loadX,
  material,
  materials,
  matrix,
  moved,
  pixelTga,
  square,
  texture,
  triangle,
  xFile,
} from './fixtures.js';

function read(file: string | Uint8Array, options = {}) {
  const report = new Reporter();
  const document = readX(typeof file === 'string' ? xFile(file) : file, { report, ...options });
  return {
    document,
    objects: document.items.filter((item) => item.kind === 'object'),
    codes: codesOf(report.diagnostics),
  };
}
const latin1 = (text: string) => new Uint8Array(Buffer.from(text, 'latin1'));
const first = (file: string | Uint8Array, options = {}) => read(file, options).objects[0];
const child = (object: XObject, index = 0) => object.children[index] as XObject;

const u16 = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
const u32 = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
const text = (token: number, value: string) => Buffer.concat([u16(token), u32(value.length), Buffer.from(value)]);
const integers = (...values: number[]) => Buffer.concat([u16(6), u32(values.length, ...values)]);
const floats = (Type, ...values: number[]) =>
  Buffer.concat([u16(7), u32(values.length), Buffer.from(Type.from(values).buffer)]);

const SAMPLE = triangle(`MeshMaterialList { 1; 1; 0;; { red } } ${texture('a.bmp')}`);
const binaryBody = (Type) =>
  Buffer.concat([
    ...[
      text(1, 'Mesh'),
      text(1, 'tri'),
      u16(10),
      integers(3),
      floats(Type, 0, 0, 0, 0),
      floats(Type, 1, 0, 1, 0, 0),
      integers(1, 3, 0, 1, 2),
    ],
    ...[text(1, 'MeshMaterialList'), u16(10), integers(1, 1, 0), u16(10), text(1, 'red'), u16(11, 11)],
    ...[text(1, 'TextureFilename'), u16(10), text(2, 'a.bmp'), u16(20, 11, 11)],
  ]);

function mszip(header: string, body: Buffer) {
  const parts = [Buffer.from(header), u32(body.length + 16)];
  for (let at = 0; at < body.length; at += 32768) {
    const block = body.subarray(at, at + 32768);
    const data = deflateRawSync(block, at > 0 ? { dictionary: body.subarray(at - 32768, at) } : {});
    parts.push(u16(block.length, data.length + 2), Buffer.from('CK'), data);
  }
  return Buffer.concat(parts);
}

describe('encodings', () => {
  test('text gives each member, flat', () => {
    expect(first(SAMPLE).members).toEqual({
      nVertices: 3,
      vertices: Float32Array.of(0, 0, 0, 0, 1, 0, 1, 0, 0),
      nFaces: 1,
      faces: Uint32Array.of(3, 0, 1, 2),
    });
    expect(child(first(SAMPLE)).children).toEqual([{ kind: 'reference', name: 'red' }]);
  });

  test.each([
    ['0032', Float32Array],
    ['0064', Float64Array],
  ])('binary and bzip with %s floats, spelt out by hand, equal the text', (bits, Type) => {
    const expected = first(xFile(SAMPLE, `xof 0303txt ${bits}`));
    expect(first(Buffer.concat([Buffer.from(`xof 0303bin ${bits}`), binaryBody(Type)]))).toEqual(expected);
    expect(first(mszip(`xof 0303bzip${bits}`, binaryBody(Type)))).toEqual(expected);
  });

  test('MSZip blocks use the output before them as their dictionary', () => {
    const { objects } = read(mszip('xof 0303tzip0032', Buffer.from(SAMPLE.repeat(1000))));
    expect(objects).toHaveLength(1000);
    expect(objects[999]).toEqual(first(SAMPLE));
  });

  const lines = `xof 0303txt 0032\n// Würfel\nFrame Würfel {\n# note\n${triangle()}\n}\n`;
  test.each([
    ['CRLF', Buffer.from(lines.replaceAll('\n', '\r\n'))],
    ['CR', Buffer.from(lines.replaceAll('\n', '\r'))],
    ['a BOM', Buffer.from(`\ufeff${lines}`)],
    ['UTF-16', Buffer.from(`\ufeff${lines}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${lines}`, 'utf16le').swap16()],
    ['Windows-1252', latin1(lines)],
    ['blank lines, padding and no last line end', Buffer.from(`\n\n${lines.trim()}\x1a\0\0`)],
  ])('a file saved with %s reads the same', (_, bytes) => {
    expect(read(new Uint8Array(bytes)).objects).toEqual(read(Buffer.from(lines)).objects);
    expect(first(new Uint8Array(bytes)).name).toBe('Würfel');
  });

  test('Shift-JIS is guessed, even where a second byte is a brace or a backslash', () => {
    const file = latin1('xof 0303txt 0032\nFrame \x96\x7b\x91\xcc { TextureFilename { "\x95\x5c.bmp"; } }');
    expect([first(file).name, child(first(file)).members.filename]).toEqual(['本体', '表.bmp']);
  });

  test('the option overrides the guess', () => {
    expect(first(latin1('xof 0303txt 0032\nFrame a\xe4\x6f {}'), { textEncoding: 'shift-jis' }).name).toBe('a與');
  });
});

describe('templates', () => {
  const GUID = '<0A1B2C3D-0000-1111-2222-333344445555>';
  const PATH = `template Path { ${GUID} STRING title; dword n; array SWORD grid[2][n]; array Vector points[n]; [Frame, Mesh] }`;
  const OBJECT = 'Path road { "A"; 1; -1,2; 0.5;1;2;; Frame {} }';

  test.each([
    ['before', PATH + OBJECT],
    ['after', OBJECT + PATH],
  ])("the file's own apply when declared %s their objects", (_, body) => {
    expect(first(body).members).toEqual({
      title: 'A',
      n: 1,
      grid: Float64Array.of(-1, 2),
      points: Float32Array.of(0.5, 1, 2),
    });
  });

  test('an object with no template keeps its tokens, and hides what is in it', () => {
    const { objects } = read('Physics { true; 1, 2.5; "}"; Frame inner { } } Frame after {}');
    expect(objects[0].tokens?.map(({ value }) => value)).toEqual(['true', 1, 2.5, '}', 'Frame', 'inner', '{', '}']);
    expect(objects.map(({ type }) => type)).toEqual(['Physics', 'Frame']);
  });

  test('a custom object that does not fit, or whose template holds itself, is kept as tokens', () => {
    expect(read(`${PATH} Path { "A"; 9; }`)).toMatchObject({
      objects: [{ tokens: [{ value: 'A' }, { value: 9 }] }],
      codes: ['X_TEMPLATE_MISFIT'],
    });
    expect(first('template Loop { Loop a; Loop b; } Loop { 1; }').tokens).toHaveLength(1);
  });
});

describe('what real exporters write', () => {
  test('numbers in every spelling', () => {
    const { objects, codes } = read(
      'Mesh { 3; -4.16E-03;+1;.5;, 1.#QNAN0;-1.#IND00;1.0f;, 1.;0.12345678901234567;-0;; 0;; }',
    );
    expect(objects[0].members.vertices).toEqual(Float32Array.of(-0.00416, 1, 0.5, 0, 0, 1, 1, 0.12345679, -0));
    expect(codes).toEqual(['X_NOT_A_NUMBER']);
  });

  test.each(['1Box', '12', 'Box-01.a:b+c', 'Bip01 L Hand', 'Material#25', '<dummy>'])('the name %s', (name) => {
    expect(first(`Frame ${name} // note\n{ { ${name} } }`)).toMatchObject({ name, children: [{ name }] });
  });

  test('separators that are doubled, stray or missing', () => {
    expect(first('Mesh tri { 3 0 0 0\n,\n0;1;0;;; 1,0,0 1;3;0;1;2 }')).toEqual(first(triangle()));
    expect(first('Mesh { 0; ; 0; ; }').members.nVertices).toBe(0);
  });

  test.each([
    ['a brace too many', 'Frame a { } }', 'X_SYNTAX_REPAIRED'],
    ['braces left open', `Frame a { ${triangle()}`, 'X_BRACES_LEFT_OPEN'],
    ['a short UV list', triangle('MeshTextureCoords { 3; 0;0;, 1;1;;\n,\n}'), 'X_UVS_SHORT'],
  ])('%s', (_, body, code) => {
    expect(read(body).codes).toEqual([code]);
  });

  test('keys that say 4 values and have 3', () => {
    expect(first('AnimationKey { 2; 2; -1;4;1,2,3;;, 5;4;4,5,6;;; }')).toEqual(
      first(
        keys(2, [
          [-1, '1,2,3'],
          [5, '4,5,6'],
        ]),
      ),
    );
  });

  test.each(['my skin.bmp";', '"my skin.bmp;'])('the string %s', (written) => {
    const { objects } = read(`TextureFilename {\n${written}\n}\n${texture('next.bmp')}`);
    expect(objects.map(({ members }) => members.filename)).toEqual(['my skin.bmp', 'next.bmp']);
  });

  test('decimal commas', () => {
    const body = `Frame { ${moved('1,2,3').replace(/\d/g, '$&.250000')} Mesh { 3; 0.5;0;0;,\n0;1.5;0;,\n-1.25;0;0;; 1; 3;0,1,2;; ${material('0.5;0.5;0.5;1')} } }`;
    expect(read(body.replaceAll('.', ','))).toMatchObject({ objects: read(body).objects, codes: ['X_DECIMAL_COMMAS'] });
  });

  test('decimal commas that cannot be told apart are named as the cause', async () => {
    const body = `Mesh { 1; 0,5;0,5;0,5;; 0; } Frame { ${moved('0,5,2,3')} }`;
    expect((await refusalOf(() => read(body))).code).toBe('X_AMBIGUOUS_DECIMAL_COMMAS');
  });

  test('a file that only holds the path of another', async () => {
    const files = memoryFiles({
      'a/link.x': latin1('..\\B\\Real.X\r\n'),
      'b/real.x': xFile(triangle()),
      'loop.x': latin1('loop.x'),
    });
    expect((await load('a/link.x', { files })).scene.roots[0].name).toBe('tri');
    expect((await refusalOf(() => load('loop.x', { files }))).code).toBe('FORMAT_UNKNOWN');
  });
});

describe('damage', () => {
  test.each([
    ['too many vertices', 'Mesh m {\n 4; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; }', 'X_WRONG_COUNT'],
    ['too few vertices', 'Mesh m {\n 2; 0;0;0;, 0;1;0;, 0;0;0;; 1; 3;0,1,2;; }', 'X_WRONG_COUNT'],
    ['four billion vertices', 'Mesh m {\n 4000000000; 0;0;0;; }', 'X_WRONG_COUNT'],
    ['a vertex that is not there', 'Mesh m {\n 1; 0;0;0;; 1; 3;0,0,1;; }', 'X_INDEX_OUT_OF_RANGE'],
    ['a cut', 'Mesh m {\n 3; 0;0;0;, 0;1;', 'FILE_CUT_SHORT'],
    ['a stray word', 'Frame f {\n oops; }', 'X_SYNTAX'],
  ])('%s is an error with its place', async (_, body, code) => {
    expect(await refusalOf(() => read(body))).toMatchObject({ code, place: { line: 3, column: 2 } });
  });

  test('every cut of a binary or compressed file is refused', async () => {
    const body = binaryBody(Float32Array);
    for (const whole of [Buffer.concat([Buffer.from('xof 0303bin 0032'), body]), mszip('xof 0303bzip0032', body)]) {
      for (let size = 17; size < whole.length; size++)
        expect((await refusalOf(() => read(whole.subarray(0, size)))).place?.offset).toBeGreaterThan(15);
    }
  });
});

describe('a list that does not fit its count', () => {
  const list = (count: number, type: string, items: string) => `${type} { ${items.replace('#', String(count))} }`;
  const THREE_UP = '0;0;1;, 0;0;1;, 0;0;1;;';
  const FORMS: [string, number, (count: number) => string][] = [
    ['faces', 2, (count) => `Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; ${count}; 3;0,1,2;, 3;2,1,0;; }`],
    ['normals', 3, (count) => triangle(list(count, 'MeshNormals', `#; ${THREE_UP} 1; 3;0,1,2;;`))],
    ["the normals' faces", 2, (count) => triangle(list(count, 'MeshNormals', `3; ${THREE_UP} #; 3;0,1,2;, 3;0,0,0;;`))],
    ['UVs', 3, (count) => triangle(list(count, 'MeshTextureCoords', '#; 0;0;, 0;1;, 1;0;;'))],
    ['colours', 2, (count) => triangle(list(count, 'MeshVertexColors', '#; 0;1;0;0;1;;, 1;0;1;0;1;;;'))],
    ["the faces' materials", 2, (count) => triangle(list(count, 'MeshMaterialList', `1; #; 0,0;; ${material()}`))],
    ['weights', 2, (count) => triangle(list(count, 'SkinWeights', `"a"; #; 0,2; 0.5,1; ${matrix(IDENTITY_AXES)}`))],
    ['keys', 2, (count) => list(count, 'AnimationKey', '2; #; 0;3;1,2,3;;, 9;3;4,5,6;;;')],
  ];

  test.each(FORMS)('of %s keeps its items, and the warning gives both counts', (_, found, form) => {
    for (const declared of [found - 1, found + 2]) {
      const report = new Reporter();
      expect(readX(xFile(form(declared)), { report }).items).toEqual(read(form(found)).objects);
      expect(report.diagnostics).toMatchObject([
        { severity: 'warning', message: expect.stringMatching(`declares ${declared} .*has ${found}\\.`) },
      ]);
    }
  });

  test('whole numbers elsewhere in the file are not taken for decimal commas', () => {
    const body = triangle('MeshMaterialList { 1; 2;0,0;; } MeshTextureCoords { 2; 0;0;, 0;1;, 1;0;; }');
    expect(read(body).codes).toEqual(['X_COUNT_CORRECTED']);
  });

  test('surplus faces are not taken for vertices, and a wrong count of vertices is told', async () => {
    const mesh = (vertices: number, faces: string) => `Mesh { ${vertices}; 0;0;0;, 0;1.5;0;, 1;0;0;; ${faces}; }`;
    expect(read(mesh(3, `2; ${'3;0,1,2;,'.repeat(5)}`)).objects[0].members.nFaces).toBe(5);
    expect((await refusalOf(() => read(mesh(4, '1; 3;0,1,2;')))).message).toMatch('declares 4 vertices, but has 3');
  });

  test('UVs for which there is no vertex are dropped', () => {
    const { objects, codes } = read(triangle('MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;, 7;7;, 8;8;; }'));
    expect(child(objects[0]).members).toEqual({ nTextureCoords: 3, textureCoords: Float32Array.of(0, 0, 0, 1, 1, 0) });
    expect(codes).toEqual(['X_COUNT_CORRECTED']);
  });

  test.each([
    ['a key lacks a value', 'AnimationKey { 2; 3; 0;3;1.5,2;;, 9;3;4,5,6;;; }'],
    ['a face lacks a corner', 'Mesh { 3; 0;0;0;, 0;1.5;0;, 1;0;0;; 3; 3;0,1,2;, 3;2,1;; }'],
    [
      'a vertex is lost and faces still seem whole',
      `Mesh { 6; ${'0;0;0;,'.repeat(5)} 3; 3;0,1,4;, 3;0,1,2;, 3;1,2,3;; }`,
    ],
    ['weights are fewer than their vertices', `SkinWeights { "a"; 3; 0,1,2; 1; ${matrix(IDENTITY_AXES)} }`],
  ])('it stays an error when %s', async (_, body) => {
    expect((await refusalOf(() => read(body))).code).toBe('X_WRONG_COUNT');
  });

  test.each([
    ['a stray index', '2; 3;0,0,0;, 3;0,7,0;;', 5],
    ['a face too few', '1; 3;0,0,0;;', 3],
    ['a face too many', '3; 3;0,0,0;, 3;0,0,0;, 3;0,0,0;;', 6],
  ])('normals with %s stay with the corners that have one', async (_, faces, kept) => {
    const { scene, diagnostics } = await loadX(square(`MeshNormals { 1; 0.6;0;-0.8;; ${faces} }`));
    const [{ indices, normals }] = allPrimitives(scene);
    const depths = Array.from(indices, (index) => normals?.[index * 3 + 2] as number).sort();
    expect(depths).toBeNear([...new Array(kept).fill(0.8), ...new Array(6 - kept).fill(1)]);
    expect(codesOf(diagnostics)).toContain('X_DATA_IGNORED');
  });
});

describe('the end of a file', () => {
  const binary = Buffer.concat([Buffer.from('xof 0303bin 0032'), binaryBody(Float32Array)]);

  test.each([
    ['\r', 'X_SYNTAX_REPAIRED'],
    ['\r\n', 'X_SYNTAX_REPAIRED'],
    ['\n\0', 'X_SYNTAX_REPAIRED'],
    ['\xff', 'X_DATA_IGNORED'],
    ['\xcd'.repeat(41), 'X_DATA_IGNORED'],
  ])('%j after the last binary token is passed over', (tail, code) => {
    expect(read(Buffer.concat([binary, latin1(tail)]))).toMatchObject({ objects: [first(SAMPLE)], codes: [code] });
  });

  test('so is a stray byte after text, but not the start of another object', async () => {
    expect(read(Buffer.concat([xFile(SAMPLE), latin1('\xff')])).codes).toEqual(['X_DATA_IGNORED']);
    expect((await refusalOf(() => read(`${SAMPLE} Fra`))).code).toBe('FILE_CUT_SHORT');
    for (const tail of [text(1, 'a'), Buffer.concat([u16(55), binaryBody(Float32Array)])]) {
      expect((await refusalOf(() => read(Buffer.concat([binary, tail])))).severity).toBe('error');
    }
  });

  test('a ProgressiveMesh and its raw bytes are left out by name, and the meshes around it stay', () => {
    const inline = [text(1, 'InlineData'), u16(10, 10, 54), text(1, 'blob'), u16(11, 254), u32(300, 0, 3, 0), u16(11)];
    const progressive = [text(1, 'ProgressiveMesh'), text(1, 'cliff'), u16(10), ...inline, u16(11)];
    const file = Buffer.concat([binary, ...progressive, binaryBody(Float32Array), u16(55), Buffer.of(9, 8, 7)]);
    expect(read(file)).toMatchObject({ objects: [first(SAMPLE), first(SAMPLE)], codes: ['X_PROGRESSIVE_MESH'] });
  });
});

describe('any code page', () => {
  test.each([
    ['cp1251', 'windows-1251', '\xe4\xee\xec', 'дом'],
    ['KOI8-R', 'koi8-r', '\xc4\xcf\xcd', 'дом'],
    ['gb2312', 'gbk', '\x81\x7b\x81\x5c', '亄乗'],
    ['big5', 'big5', '\xb3\x5c\xa6\x7d', '許并'],
    ['cp949', 'euc-kr', '\xc1\xfd', '집'],
    ['iso-2022-jp', 'iso-2022-jp', '\x1b$B$"K\\\x1b(B', 'あ本'],
    ['SJIS', 'shift-jis', '\x96\x7b', '本'],
    ['ms_kanji', 'shift-jis', '\x96\x7b', '本'],
    ['latin-1', 'windows-1252', '\x80', '€'],
    ['utf-16', 'utf-8', '\xc3\xbc', 'ü'],
  ])('%s reads and writes names, as text and binary', (textEncoding, reported, stored, name) => {
    const file = latin1(`xof 0303txt 0032\nFrame ${stored} { TextureFilename { "${stored}"; } }`);
    const { document, objects } = read(file, { textEncoding });
    expect([document.textEncoding, objects[0].name, child(objects[0]).members.filename]).toEqual([
      reported,
      name,
      name,
    ]);
    for (const encoding of ['text', 'binary'] as const) {
      const written = writeX({ ...document, encoding });
      expect(Buffer.from(written).toString('latin1')).toContain(stored);
      expect(read(written, { textEncoding }).objects).toEqual(objects);
    }
  });

  test('it finds the texture, and lasts through glTF', async () => {
    const body = triangle(materials([0], material('1;1;1;1', texture('\xe4\xee\xec.tga'))));
    const files = memoryFiles({ 'a.x': latin1(`xof 0303txt 0032\n${body}`), 'дом.tga': pixelTga(1, 2, 3) });
    const [glb] = (await convert('a.x', 'a.glb', { files, textEncoding: 'windows-1251' })).files;
    const [model, image] = (await convert(glb.bytes, 'b.x')).files;
    expect(image.path).toBe('дом.tga');
    expect(Buffer.from(model.bytes).toString('latin1')).toContain('"\xe4\xee\xec.tga"');
  });

  test.each(['klingon', 'replacement'])('the label %s is refused', async (textEncoding) => {
    expect((await refusalOf(() => loadX(triangle(), { textEncoding }))).code).toBe('BAD_OPTION');
  });
});

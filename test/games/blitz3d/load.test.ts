// Each statement of the manual's page on DirectX models, in all four encodings. The values are worked out on paper.
import { describe, expect, test } from 'vitest';
import { readX, writeX } from '../../../src/formats/directx/index.js';
import { Blitz3D, type Blitz3DOptions, type Entity } from '../../../src/games/blitz3d/index.js';
import { memoryFiles } from '../../../src/index.js';
import { VARIANTS } from '../../formats/directx/documents.js';
import {
  clip,
  IDENTITY_AXES,
  keys,
  material,
  materials,
  matrix,
  moved,
  pixelTga,
  square,
  texture,
  transform,
  triangle,
  weights,
  xFile,
} from '../../formats/directx/fixtures.js';
import { codesOf, refusalOf } from '../../support/scenes.js';

const HALF = Math.SQRT1_2;
const NORMALS = 'MeshNormals { 3; 2;0;0;, 0;1;0;, 0;0;1;; 1; 3;2,2,2;; }';
const UVS = 'MeshTextureCoords { 3; 0.5;0;, 0;1;, 1;0;; }';
const FACING = [0, 0, -1, 0, 0, -1, 0, 0, -1];

describe.each(VARIANTS)('$encoding, $floatBits bits', (variant) => {
  const encode = (body: string) => writeX({ ...readX(xFile(body)), ...variant });
  const engine = (body: string, others: Record<string, Uint8Array> = {}, options: Blitz3DOptions = {}) =>
    new Blitz3D(memoryFiles({ 'game/models/a.dat': encode(body), ...others }), 'game', options);
  const tree = (...args: Parameters<typeof engine>) => engine(...args).loadAnimMesh('Models\\A.dat');
  const surface = async (...args: Parameters<typeof engine>) => (await tree(...args)).surfaces[0];
  const brushes = async (...args: Parameters<typeof engine>) =>
    (await tree(...args)).surfaces.map(({ brush }) => brush);
  const pose = ({ position, scale, rotation }: Entity) => [...position, ...scale, ...rotation];

  test('content tells the type; templates in the file are added, and objects without one are skipped', async () => {
    const root = await tree(
      'template Tag { DWORD n; [...] } Tag { 1; } Odd { 1; Frame hidden {} } Frame a { Odd { "x"; } Tag { 2; } Frame b {} }',
    );
    expect(root.children.map(({ name, children }) => [name, children[0].name])).toEqual([['a', 'b']]);
  });

  test("a frame is an entity with its name and its matrix's position, scale and rotation", async () => {
    const root = await tree(`Frame arm { ${transform('0,2,0 -3,0,0 0,0,4', '1,2,3')} }`);
    expect([root.name, root.children[0].name, root.children[0].parent === root]).toEqual(['', 'arm', true]);
    expect(pose(root.children[0])).toBeNear([1, 2, 3, 2, 3, 4, HALF, 0, 0, -HALF]);
  });

  test('skew is lost, and so is mirroring', async () => {
    const root = await tree(
      `Frame a { ${transform('3,4,0 0,1,0 0,0,1')} } Frame b { ${transform('-2,0,0 0,1,0 0,0,1')} }`,
    );
    expect(root.children.flatMap(pose)).toBeNear([0, 0, 0, 5, 1, 1, 1, 0, 0, 0, 0, 0, 0, 2, 1, 1, 1, 0, 0, 0]);
  });

  test('a mesh outside any frame belongs to the top entity, and a reference in a frame is not followed', async () => {
    const root = await tree(`${triangle()} Frame a { { tri } }`);
    expect([root.surfaces.length, root.children[0].surfaces.length]).toEqual([1, 0]);
  });

  test('LoadMesh makes one mesh of all frames as they are before the animation, children first', async () => {
    const body = `Frame a { ${moved('10,0,0')} ${triangle()} Frame b { ${transform('2,0,0 0,2,0 0,0,2', '0,5,0')} ${triangle()} } }`;
    const mesh = await engine(body + clip('c', 'a', keys(2, [[0, '99,0,0']]))).loadMesh('models/a.dat');
    expect([mesh.children, mesh.animator, mesh.surfaces.length]).toEqual([[], undefined, 1]);
    expect(mesh.surfaces[0].positions).toBeNear([10, 5, 0, 10, 7, 0, 12, 5, 0, 10, 0, 0, 10, 1, 0, 11, 0, 0]);
    expect(mesh.surfaces[0].normals).toBeNear([...FACING.map((value) => value * 4), ...FACING]);
  });

  test('a face of more corners is a fan, one of fewer is dropped, and vertices come in order of first use', async () => {
    const { triangles, positions } = await surface(
      'Mesh { 6; 9;9;9;, 0;0;0;, 0;1;0;, 1;2;0;, 2;1;0;, 2;0;0;; 2; 2;0,1;, 5;5,1,2,3,4;; }',
    );
    expect([...triangles]).toEqual([0, 1, 2, 0, 2, 3, 0, 3, 4]);
    expect(positions.subarray(0, 6)).toBeNear([2, 0, 0, 0, 0, 0]);
  });

  test('normal n belongs to vertex n, and UVs and colours are on the vertices', async () => {
    const { normals, uvs, colors } = await surface(
      triangle(`${NORMALS} ${UVS} MeshVertexColors { 2; 2;1;0.5;0;0;;, 0;0;0;0.25;1;;; }`),
    );
    expect([...normals, ...uvs]).toBeNear([1, 0, 0, 0, 1, 0, 0, 0, 1, 0.5, 0, 0, 1, 1, 0]);
    expect([...colors]).toEqual([0, 0, 63, 255, 255, 255, 255, 127, 0]);
  });

  test('normals are made unweighted, and smooth across vertices at one position', async () => {
    const { normals } = await surface(
      'Mesh { 6; 0;0;0;, 0;1;0;, 1;0;0;, 0;0;0.0000005;, 0;0;9;, 0;9;0;; 2; 3;0,1,2;, 3;3,4,5;; }',
    );
    expect(normals).toBeNear([-HALF, 0, -HALF, 0, 0, -1, 0, 0, -1, -HALF, 0, -HALF, -1, 0, 0, -1, 0, 0]);
  });

  test('making normals replaces those of earlier meshes in the entity, not of later ones', async () => {
    const { normals } = await surface(triangle(NORMALS) + triangle() + triangle(NORMALS));
    expect(normals).toBeNear([...FACING, ...FACING, 1, 0, 0, 0, 1, 0, 0, 0, 1]);
  });

  test('normals or UVs for another number of vertices are not used; with strictCounts, neither is', async () => {
    const [fewNormals, fewUvs] = [
      triangle(`MeshNormals { 1; 1;0;0;; 1; 3;0,0,0;; } ${UVS}`),
      triangle(`${NORMALS} MeshTextureCoords { 1; 1;1;; }`),
    ];
    const firsts = async (body: string, strictCounts: boolean) => {
      const { normals, uvs } = await surface(body, {}, { strictCounts });
      return [normals[0], uvs[0]];
    };
    expect([await firsts(fewNormals, false), await firsts(fewUvs, false)]).toEqual([
      [0, 0.5],
      [1, 0],
    ]);
    expect([await firsts(fewNormals, true), await firsts(fewUvs, true)]).toEqual([
      [0, 0],
      [0, 0],
    ]);
  });

  test('a brush has the face colour, and an alpha of 0 is opaque', async () => {
    const found = await brushes(square(materials([0, 1], material('1;0.5;0;0.25'), material('0;0;1;0'))));
    expect(found).toEqual([
      { color: [255, 127.5, 0], alpha: 0.25 },
      { color: [0, 0, 255], alpha: 1 },
    ]);
    expect(await brushes(triangle())).toEqual([{ color: [255, 255, 255], alpha: 1 }]);
  });

  test('the first TextureFilename counts, and makes the colour white even when its picture is missing', async () => {
    const [brush] = await brushes(
      triangle(materials([0], material('1;0;0;0.5', texture('one.tga') + texture('two.tga')))),
    );
    expect(brush).toMatchObject({ color: [255, 255, 255], alpha: 0.5, texture: { name: 'one.tga' } });
  });

  test("a picture is looked for beside the model, then in the program's folder, with its folders cut off", async () => {
    const body = triangle(materials([0], material('1;1;1;1', texture('C:\\art\\Skin.tga'))));
    const pathAmong = async (...paths: string[]) =>
      (await brushes(body, Object.fromEntries(paths.map((path) => [path, pixelTga(1, 2, 3)]))))[0].texture?.path;
    expect(await pathAmong('game/skin.tga', 'game/models/skin.tga')).toBe('game/models/skin.tga');
    expect(await pathAmong('game/skin.tga')).toBe('game/skin.tga');
    expect(await pathAmong('game/models/art/skin.tga', 'game/art/skin.tga', 'game/skin.bmp')).toBeUndefined();
  });

  test('triangles with the same brush share a surface, across materials and meshes', async () => {
    const [red, green] = [material('1;0;0;1'), material('0;1;0;1')];
    const root = await tree(
      material('1;0;0;0', '', 'other') +
        square(materials([0, 1], red, '{ other }')) +
        square(materials([1], red, green)),
    );
    expect(root.surfaces.map(({ brush, triangles }) => [brush.color[0], triangles.length / 3])).toEqual([
      [255, 3],
      [0, 1],
    ]);
  });

  test('keys go on the frame that is named, wherever it stands; rotations are as in the file, and scales positive', async () => {
    const blocks = keys(0, [[0, '0.6,0,0.8,0']]) + keys(1, [[0, '-2,3,-4']]) + keys(2, [[0, '1,2,3']]);
    const root = await tree(`AnimationSet { Animation { ${blocks} { a } } } Frame a {} Frame a {}`);
    expect(root.children.flatMap(pose)).toBeNear([0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 1, 2, 3, 2, 3, 4, 0.6, 0, 0.8, 0]);
  });

  test('all sets are one animation, as long as the last key; matrix keys count for that and are not used', async () => {
    const blitz = engine(
      `AnimTicksPerSecond { 5; } Frame a {} ${clip(
        'one',
        'a',
        keys(2, [
          [0, '0,0,0'],
          [10, '7,7,7'],
        ]),
      )} ${clip('two', 'a', keys(2, [[10, '4,0,0']]), keys(4, [[25, matrix(IDENTITY_AXES, '9,9,9').slice(0, -2)]]))}`,
    );
    const root = await blitz.loadAnimMesh('models/a.dat');
    const at = (time: number) => {
      blitz.setAnimTime(root, time);
      return root.children[0].position[0];
    };
    expect([root.animator?.sequences.length, blitz.animLength(root), at(5), at(24), at(25)]).toEqual([1, 25, 2, 4, 0]);
    expect(codesOf(blitz.diagnostics)).toEqual(['BLITZ3D_MATRIX_KEYS_IGNORED']);
  });

  test('there are no bones: a mesh moves with its frame', async () => {
    const skin = `XSkinMeshHeader { 1; 1; 1; } ${weights('bone', { 0: 1, 1: 1, 2: 1 })}`;
    const blitz = engine(`Frame bone { ${moved('50,0,0')} } Frame holder { ${moved('0,0,2')} ${triangle(skin)} }`);
    expect((await blitz.loadMesh('models/a.dat')).surfaces[0].positions).toBeNear([0, 0, 2, 0, 1, 2, 1, 0, 2]);
    expect(codesOf(blitz.diagnostics)).toEqual(['BLITZ3D_BONES_IGNORED']);
  });

  test('LoadAnimSeq adds a sequence by name, and numbers it', async () => {
    const run = encode(
      `Frame other {} Frame a {} ${clip(
        'run',
        'a',
        keys(2, [
          [0, '0,0,0'],
          [8, '0,8,0'],
        ]),
      )}`,
    );
    const blitz = engine('Frame a {}', { 'game/run.x': run });
    const root = await blitz.loadAnimMesh('models/a.dat');
    const numbers = [
      await blitz.loadAnimSeq(root, 'run.x'),
      await blitz.loadAnimSeq(root, 'gone.x'),
      await blitz.loadAnimSeq(root.children[0], 'run.x'),
    ];
    blitz.setAnimTime(root, 3, 1);
    expect([numbers, blitz.animLength(root), root.children[0].position]).toEqual([[1, 1, -1], 8, [0, 3, 0]]);
  });

  test('LoaderMatrix turns the vertices, normals, frames and keys of what is loaded after it', async () => {
    const blocks = keys(0, [[0, `${HALF},${HALF},0,0`]]) + keys(1, [[0, '2,3,4']]) + keys(2, [[0, '1,2,3']]);
    const blitz = engine(
      `${triangle(NORMALS)} Frame a { ${transform('2,0,0 0,1,0 0,0,1', '5,0,0')} } Frame b {} ${clip('c', 'b', blocks)}`,
    );
    const before = await blitz.loadAnimMesh('models/a.dat');
    // X goes to Y, Y to Z, and Z to X.
    blitz.loaderMatrix('x', 0, 1, 0, 0, 0, 1, 1, 0, 0);
    const { surfaces, children } = await blitz.loadAnimMesh('models/a.dat');
    expect(before.children[0].position).toEqual([5, 0, 0]);
    expect([...surfaces[0].positions, ...surfaces[0].normals]).toBeNear([
      0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0,
    ]);
    expect(children.flatMap(pose)).toBeNear([0, 5, 0, 1, 2, 1, 1, 0, 0, 0, 3, 1, 2, 4, 2, 3, HALF, 0, HALF, 0]);
  });

  test('a file that is not there, and a matrix with no inverse, are errors', async () => {
    expect((await refusalOf(() => engine('').loadMesh('gone.x'))).code).toBe('FILE_NOT_FOUND');
    expect((await refusalOf(() => engine('').loaderMatrix('x', 1, 0, 0, 1, 0, 0, 0, 0, 1))).code).toBe('BAD_OPTION');
  });
});

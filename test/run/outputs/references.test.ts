// A texture's stored name survives glTF, and an edited texture changes no other model.
import { describe, expect, test } from 'vitest';
import { convert, encodeImage, load, memoryFiles, save } from '../../../src/index.js';
import { allMaterials, texturesOf } from '../../../src/scene/traverse.js';
import { colorsShown, glbShowing, imageFile, xNaming } from '../../cli/fixtures.js';
import { mpk, mpkMesh, run } from '../../games/painkiller/fixtures.js';

const texturesIn = (scene) => allMaterials(scene).flatMap(texturesOf);
const pathsOf = (files) => files.map(({ path }) => path);
const after = (game, files) => memoryFiles([...Object.entries(game), ...files.map(({ path, bytes }) => [path, bytes])]);

async function modelNaming(format: string, ...names: string[]) {
  const x = xNaming(...names);
  return format === 'x' ? x : (await convert(x, 'a.b3d', { path: 'a.x' })).files[0].bytes;
}

async function namesIn({ path, bytes }) {
  return texturesIn((await load(bytes, { path })).scene).map(({ image }) => image.name);
}

/** The model goes to a GLB with the game as its root, and comes back with none unless `options` has one. */
async function writeBack(game, path: string, { edit = undefined, output = path, ...options } = {}) {
  const files = memoryFiles(game);
  const [glb] = (await convert(path, 'a.glb', { files, root: 'game' })).files;
  const { scene } = await load(glb.bytes);
  for (const texture of texturesIn(scene)) await edit?.(texture);
  return (await save(scene, output, { files, ...options })).files;
}

const paint = async ({ image }) => Object.assign(image, { bytes: await imageFile('green') });
/** As Blender's export does without custom properties. */
const dropExtras = (texture) => {
  texture.storedAs = undefined;
  texture.image.name = texture.image.name.replace(/\.\w+$/, '');
};

describe.each(['x', 'b3d'])('a .%s', (format) => {
  const a = `game/data/models/a.${format}`;
  const b = `game/data/models/b.${format}`;
  const gameWith = async (name: string, path: string) => ({
    [a]: await modelNaming(format, name),
    [path]: await imageFile('red', path.slice(-3)),
  });
  const reachable = [
    ['data\\TEXTURE\\wall.png', 'game/data/texture/wall.png'],
    ['..\\texture\\wall.tga', 'game/data/texture/wall.tga'],
    ['tex/wall.bmp', 'game/data/models/tex/wall.bmp'],
    ['C:\\art\\wall.png', 'game/data/models/wall.png'],
    ['wall.bmp', 'game/data/models/wall.dds'],
  ];
  const far = ['wall.png', 'game/art/stone/wall.png'];

  test.each([...reachable, far])('keeps the name %s, and writes no texture', async (name, path) => {
    const files = await writeBack(await gameWith(name, path), a);
    expect([pathsOf(files), await namesIn(files[0])]).toEqual([[a], [name]]);
  });

  test.each(reachable)(
    'gets the name %s from the model that it replaces, if the extras are lost',
    async (name, path) => {
      const files = await writeBack(await gameWith(name, path), a, { edit: dropExtras });
      expect([pathsOf(files), await namesIn(files[0])]).toEqual([[a], [name]]);
    },
  );

  test.each([...reachable, far])('keeps the name %s in another folder, which gets the texture', async (name, path) => {
    const files = await writeBack(await gameWith(name, path), a, { output: `mod/a.${format}` });
    expect(await namesIn(files[0])).toEqual([name]);
    expect(files[1].path).toMatch(/^mod\//);
    expect(await colorsShown(files[0].path, after({}, files))).toBe('red');
  });

  test('keeps two names that differ only in their folders', async () => {
    const game = {
      [a]: await modelNaming(format, 'old\\wall.png', 'new\\wall.png'),
      'game/old/wall.png': await imageFile('red'),
      'game/new/wall.png': await imageFile('blue'),
    };
    for (const output of [a, `mod/a.${format}`]) {
      const files = await writeBack(game, a, { output });
      expect(await namesIn(files[0])).toEqual(['old\\wall.png', 'new\\wall.png']);
      expect(await colorsShown(output, after(game, files))).toBe('red,blue');
    }
  });

  test.each([...reachable, far])('with an edit of %s leaves the model beside it as it looks', async (name, path) => {
    const game = { ...(await gameWith(name, path)), [b]: await modelNaming(format, name) };
    for (const edit of [paint, (texture) => paint(texture).then(() => dropExtras(texture))]) {
      const files = await writeBack(game, a, { edit });
      const shown = async (model) => texturesIn((await load(model, { files: after(game, files), root: 'game' })).scene);
      expect((await shown(b))[0].image.path).toBe(path);
      expect(pathsOf(files)).toEqual([a, expect.stringMatching(/^game\/data\/models\/(tex\/)?wall_\w{6}\./)]);
      expect(await colorsShown(a, after(game, files))).toBe('green');
    }
  });

  test('names an edit from the folder that its game starts at', async () => {
    const files = await writeBack(await gameWith(...reachable[0]), a, { edit: paint });
    expect(await namesIn(files[0])).toEqual([files[1].path.replace('game/', '').replaceAll('/', '\\')]);
  });

  test('replaces an image that it alone shows, but not one that a model in another folder shows', async () => {
    const game = await gameWith(...reachable[2]);
    expect(pathsOf(await writeBack(game, a, { edit: paint }))).toEqual([a, reachable[2][1]]);
    for (const name of ['..\\data\\models\\tex\\wall.bmp', 'wall.bmp']) {
      const shared = { ...game, 'game/props/c.x': await modelNaming('x', name) };
      for (const root of [undefined, 'game'])
        expect((await writeBack(shared, a, { edit: paint, root }))[1].path).toMatch(/wall_\w{6}\.bmp$/);
    }
  });

  test('gives another image in the place of a texture its own name', async () => {
    const edit = async (texture) => Object.assign(await paint(texture), { name: 'moss.png' });
    expect(await namesIn((await writeBack(await gameWith(...reachable[0]), a, { edit }))[0])).toEqual(['moss.png']);
  });

  test.each(['../../wall.png', '/etc/wall.png', 'C:\\x\\wall.png', 'a/../../wall.png', '.git/wall.png'])(
    'writes nothing outside its folder for the stored name %s',
    async (name) => {
      const edit = (texture) => Object.assign(texture.storedAs, { name, file: name });
      const files = await writeBack(await gameWith(...far), a, { edit, output: `mod/a.${format}` });
      expect(pathsOf(files)).toEqual([`mod/a.${format}`, 'mod/wall.png']);
    },
  );
});

test('a new model does not take the name by which its neighbour finds an image elsewhere', async () => {
  const files = memoryFiles({ 'models/b.x': xNaming('wall.png'), 'textures/wall.png': await imageFile('red') });
  const made = await convert(await glbShowing('green', 'wall'), 'models/c.x', { files });
  expect(made.files[1].path).toMatch(/^models\/wall_\w{6}\.png$/);
});

test('a model written beside its source keeps the name of the image that both show', async () => {
  const files = memoryFiles({ 'models/a.x': xNaming('../art/wall.png'), 'art/wall.png': await imageFile('red') });
  expect(pathsOf((await convert('models/a.x', 'models/a.b3d', { files })).files)[1]).toBe('models/wall.png');
});

test("the copy of a model brings no image that would hide its neighbour's", async () => {
  const files = memoryFiles({
    'mod/a.x': xNaming('wall.png'),
    'mod/wall.png': await imageFile('green'),
    'game/models/b.x': xNaming('wall.png'),
    'game/textures/wall.png': await imageFile('red'),
  });
  const { files: made, diagnostics } = await convert('mod/a.x', 'game/models/a.x', { files });
  expect([pathsOf(made), diagnostics.at(-1).code]).toEqual([['game/models/a.x'], 'OUTPUT_TEXTURE_NOT_COPIED']);
});

test('a B3D whose engine masks its texture writes no image with that alpha', async () => {
  const data = new Uint8Array(64).map((_, at) => (at % 4 === 3 || at > 31 ? 255 : 0));
  const { scene } = await load(xNaming('leaf.bmp'), { path: 'a.x' });
  allMaterials(scene)[0].alphaMode = 'mask';
  const game = {
    'game/a.b3d': (await save(scene, 'a.b3d')).files[0].bytes,
    'game/leaf.bmp': await encodeImage({ width: 4, height: 4, data }, 'bmp'),
  };
  expect(pathsOf(await writeBack(game, 'game/a.b3d'))).toEqual(['game/a.b3d']);
});

describe("in Painkiller's Textures", () => {
  const naming = (name: string) => mpk(mpkMesh('m', [run(0, 2, name)]));

  test("an edit leaves a level's image alone that another level shows", async () => {
    const game = {
      'game/Data/Maps/a.mpk': naming('wall'),
      'game/Data/Maps/b.mpk': naming('../a/wall'),
      'game/Data/Textures/Levels/a/wall.dds': await imageFile('red', 'dds'),
    };
    const files = after(game, await writeBack(game, 'game/Data/Maps/a.mpk', { edit: paint }));
    expect(await colorsShown('game/Data/Maps/a.mpk', files)).toBe('green');
    expect(await colorsShown('game/Data/Maps/b.mpk', files)).toBe('red');
  });

  test.each([
    ['Items/a.dat', 'Items'],
    ['Models/a.pkmdl', 'Models'],
    ['Items/a.dat', 'Models'],
  ])('an edit of %s leaves an image in %s alone that a level shows', async (model, folder) => {
    const path = `game/Data/${model}`;
    const game = {
      [path]: (await convert(naming('wall'), path, { path: 'a.mpk' })).files[0].bytes,
      'game/Data/Maps/b.mpk': naming('wall'),
      [`game/Data/Textures/${folder}/wall.dds`]: await imageFile('red', 'dds'),
    };
    const files = after(game, await writeBack(game, path, { edit: paint }));
    expect([await colorsShown(path, files), await colorsShown('game/Data/Maps/b.mpk', files)]).toEqual([
      'green',
      'red',
    ]);
  });
});

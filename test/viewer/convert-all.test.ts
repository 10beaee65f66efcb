// Convert all, in Chromium on a static host, against what the command makes of the same files.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { FPS_GAME } from '../games/fps-creator/fixtures.js';
import { filesIn, ROOT, relicmesh, scratchFolder } from '../support/command.js';
import { glbJson } from '../support/gltf.js';
import { corpusPath, describeWith } from '../support/outside.js';
import { staticHost } from '../three/host.js';
import { startViewer } from './command.js';
import { eventually, useBrowser, type ViewerPage } from './page.js';

const filesOf = (folder: string) =>
  Object.fromEntries(filesIn(folder).map((path) => [path, readFileSync(join(folder, path))]));

/** `beforeWorker` is code that each of the page's workers runs first. */
async function hostViewer(beforeWorker = '') {
  const built = filesOf(join(ROOT, 'dist/viewer'));
  return `${(await staticHost({ ...built, 'worker.js': beforeWorker + built['worker.js'] })).url}index.html`;
}

const hashOf = (bytes: Uint8Array) => createHash('sha1').update(bytes).digest('hex');
const pixelsOf = (png: Uint8Array) => hashOf(PNG.sync.read(Buffer.from(png)).data);

/** All of a file, but for what differs between engines: how bytes are deflated, and the last digit of a power. */
function contentOf(path: string, given: Uint8Array) {
  if (path.endsWith('.png')) return pixelsOf(given);
  if (!path.endsWith('.glb')) return hashOf(given);
  const { bufferViews = [], buffers: _buffers, ...json } = glbJson(given);
  const binary = given.subarray(28 + Buffer.from(given).readUInt32LE(12));
  const views = bufferViews.map(({ byteOffset = 0, byteLength }, index) => {
    const isPng = json.images?.some((image) => image.bufferView === index && image.mimeType === 'image/png');
    return (isPng ? pixelsOf : hashOf)(binary.subarray(byteOffset, byteOffset + byteLength));
  });
  const text = JSON.stringify(json, (_, value) => (value % 1 ? Math.fround(value) : value), 1);
  const inflated = (base64: string) => hashOf(inflateSync(Buffer.from(base64, 'base64')));
  return { json: text.replace(/(?<=")eJ[\w+/]{40,}=*/g, inflated), views };
}

async function startZip(viewer: ViewerPage) {
  const saving = viewer.page.waitForEvent('download', { timeout: 240_000 });
  await viewer.button('Download a ZIP').click();
  return { files: saving.then(async (download) => unzipSync(readFileSync(await download.path()))) };
}

const dialogOf = ({ page }: ViewerPage) => page.getByRole('dialog', { name: 'Convert all' });
const summaryOf = (viewer: ViewerPage) => dialogOf(viewer).getByRole('status').innerText();

async function expectAsCommand(viewer: ViewerPage, files: object, input: string, ...flags: string[]) {
  const folder = scratchFolder();
  const { stdout } = relicmesh(folder, 'convert', input, '-o', 'out', ...flags);
  const expected = filesOf(join(folder, 'out'));
  expect(Object.keys(files).sort()).toEqual(Object.keys(expected));
  for (const [path, bytes] of Object.entries(expected))
    expect(contentOf(path, files[path]), path).toEqual(contentOf(path, bytes));
  const summary = await summaryOf(viewer);
  for (const line of stdout.trim().split('\n')) if (!line.includes(' -> ')) expect(summary).toContain(line);
}

async function dropAndAsk(viewer: ViewerPage, path: string, galleryTitle: string) {
  await viewer.drop(path);
  await viewer.page.getByRole('navigation').getByText(galleryTitle, { exact: true }).first().waitFor();
  await viewer.button('Convert all').click();
}

const KOI = filesOf(join(ROOT, 'examples/directx'));
const GAME = {
  'fish/koi.x': KOI['koi.x'],
  'fish/carp.x': KOI['koi.x'],
  'art/koi.png': KOI['koi.png'],
  'broken.x': 'xof 0303txt 0032\nMesh { 9;',
  ...filesOf(join(ROOT, 'examples/gma')),
};
const gameFolder = () =>
  join(scratchFolder(Object.fromEntries(Object.entries(GAME).map(([path, bytes]) => [`game/${path}`, bytes]))), 'game');

describeWith(['chromium'], 'Convert all', () => {
  const { visit } = useBrowser();

  test("a folder or a ZIP gives the command's files and summary, and a filter gives its own rows", async () => {
    const viewer = await visit(await hostViewer());
    const game = gameFolder();
    await dropAndAsk(viewer, game, 'game');
    await dialogOf(viewer).getByLabel('Format').selectOption('gltf');
    await expectAsCommand(viewer, await (await startZip(viewer)).files, game, '--to', 'gltf');
    expect(await summaryOf(viewer)).toMatch(/3 files converted, 1 failed[\s\S]*error[\s\S]*broken\.x/i);
    await dialogOf(viewer).getByLabel('Format').selectOption('glb');
    await viewer.page.keyboard.press('Escape');

    const { 'broken.x': _broken, ...sound } = GAME;
    const zip = join(scratchFolder({ 'mod.zip': zipSync(sound) }), 'mod.zip');
    await dropAndAsk(viewer, zip, 'mod.zip');
    await expectAsCommand(viewer, await (await startZip(viewer)).files, zip);
    await viewer.page.keyboard.press('Escape');
    await viewer.page.getByRole('searchbox', { name: 'Search the models' }).fill('fish\\ca');
    await viewer.entry('carp.x').waitFor();
    await viewer.button('Convert all').click();
    expect(Object.keys(await (await startZip(viewer)).files)).toEqual(['fish/carp.glb']);
  });

  test('a served folder gets its textures from outside, and a model that is picked from a file comes alone', async () => {
    const game = gameFolder();
    cpSync(join(ROOT, 'examples/totemtech'), join(game, 'fish'), { recursive: true });
    const viewer = await visit(await startViewer(join(game, 'fish'), '--root', game));
    await viewer.button('Convert all').click();
    await expectAsCommand(viewer, await (await startZip(viewer)).files, join(game, 'fish'), '--root', game);
    await viewer.page.keyboard.press('Escape');
    await viewer.page.getByRole('searchbox', { name: 'Search the models' }).fill('coral.tlod');
    await viewer.entry('CORAL.TLOD').waitFor();
    await viewer.button('Convert all').click();
    const files = Object.values(await (await startZip(viewer)).files);
    expect(files.map((glb) => glbJson(glb).meshes.length)).toEqual([1]);
  });

  test('a served model gets the looks of the game that is its root', async () => {
    const game = scratchFolder(FPS_GAME);
    const model = join(game, 'Files/entitybank/people/Guard.X');
    const viewer = await visit(await startViewer(model, '--root', game));
    await viewer.button('Convert all').click();
    const files = await (await startZip(viewer)).files;
    const folder = scratchFolder();
    relicmesh(folder, 'convert', model, '-o', 'out', '--root', game);
    const contentsOf = (all: object) =>
      Object.entries(all)
        .map(([path, bytes]) => [path, contentOf(path, bytes)])
        .sort();
    expect(Object.keys(files)).toContain('Guard_Captain.glb');
    expect(contentsOf(files)).toEqual(contentsOf(filesOf(join(folder, 'out'))));
  });

  test("into a folder, it keeps the user's files and what is up to date, and Cancel leaves whole files", async () => {
    // While the page holds this lock, no worker can write the first model.
    const viewer = await visit(
      await hostViewer(`{ const { getFileHandle } = FileSystemDirectoryHandle.prototype;
        FileSystemDirectoryHandle.prototype.getFileHandle = async function (name, options) {
          if (name === 'carp.glb' && options.create) await navigator.locks.request('carp', () => {});
          return getFileHandle.call(this, name, options); } }`),
    );
    const { page } = viewer;
    // The system's dialog cannot be driven, so it gives the browser's own storage, which has the same interface.
    await page.evaluate(async () => {
      const out = await (await navigator.storage.getDirectory()).getDirectoryHandle('out', { create: true });
      const own = await (await out.getFileHandle('islet.glb', { create: true })).createWritable();
      await own.write('mine');
      await own.close();
      window.showDirectoryPicker = async () => out;
      navigator.locks.request('carp', () => new Promise((release) => Object.assign(window, { release })));
    });
    const written = () =>
      page.evaluate(async () => {
        const starts = {};
        const walk = async (folder, prefix) => {
          for await (const [name, handle] of folder) {
            if (handle.kind === 'file') starts[prefix + name] = await (await handle.getFile()).slice(0, 4).text();
            else if (name !== '.relicmesh') await walk(handle, `${prefix}${name}/`);
          }
        };
        await walk(await window.showDirectoryPicker(), '');
        return starts;
      });
    await dropAndAsk(viewer, gameFolder(), 'game');
    await viewer.button('Choose a folder').click();
    await eventually(() => page.evaluate(async () => (await navigator.locks.query()).pending.length)).toBe(1);
    expect(await dialogOf(viewer).innerText()).toContain('1 of 4: broken.x');
    await page.keyboard.press('Enter');
    await page.evaluate(() => window.release());
    await eventually(() => summaryOf(viewer)).toContain('It was cancelled.');
    expect(await written()).toEqual({ 'fish/carp.glb': 'glTF', 'islet.glb': 'mine' });

    await viewer.button('Choose a folder').click();
    await eventually(() => summaryOf(viewer)).toContain('2 files converted, 2 failed');
    expect(await summaryOf(viewer)).toMatch(/Up to date already: 1 file[\s\S]*"islet.glb" would change/);
    expect(await written()).toEqual({ 'fish/carp.glb': 'glTF', 'fish/koi.glb': 'glTF', 'islet.glb': 'mine' });

    await page.keyboard.press('Escape');
    await page.getByRole('searchbox', { name: 'Search the models' }).fill('koi');
    await viewer.button('Convert all').click();
    await viewer.button('Choose a folder').click();
    await eventually(() => summaryOf(viewer)).toContain('1 file converted, 0 failed');
    expect(Object.keys(await written())).toContain('fish/carp.glb');
  });
});

describeWith(['chromium', 'corpus'], 'Convert all, on whole games', () => {
  const { visit } = useBrowser();

  test("a game's folder and a disc give the command's models and pixels, while the page is used", async () => {
    const viewer = await visit(await hostViewer());
    const game = corpusPath('games/fps-creator');
    await dropAndAsk(viewer, game, 'fps-creator');
    const { files } = await startZip(viewer);
    await viewer.page.keyboard.press('Escape');
    await viewer.page.getByRole('searchbox', { name: 'Search the models' }).fill('thug');
    await viewer.open('thug.X');
    await files;
    await viewer.page.keyboard.press('p');
    await expectAsCommand(viewer, await files, game);
    await viewer.page.keyboard.press('Escape');

    const disc = corpusPath('discs/monkey.rvz');
    await dropAndAsk(viewer, disc, 'monkey.rvz');
    await expectAsCommand(viewer, await (await startZip(viewer)).files, disc);
  }, 400_000);

  test('a stage of a full-size disc opens from a part of its file', async () => {
    const viewer = await visit(
      await hostViewer(`for (const name of ['slice', 'stream', 'arrayBuffer', 'bytes'])
        File.prototype[name] = function (start = 0, end = this.size) {
          console.debug('read', start, end);
          return Blob.prototype[name].call(this, start, end); };`),
    );
    const disc = corpusPath('discs/full-size.rvz');
    const wasRead = new Uint8Array(statSync(disc).size);
    viewer.page.on('console', (message) => {
      const [word, start, end] = message.text().split(' ');
      if (word === 'read') wasRead.fill(1, Number(start), Number(end));
    });
    await viewer.drop(disc);
    await viewer.settled('full-size.rvz');
    await viewer.page.getByRole('searchbox', { name: 'Search the models' }).fill('STAGE013');
    await viewer.open('STAGE013.lz');
    expect(await viewer.button('Save').isEnabled()).toBe(true);
    const share = wasRead.reduce((sum, mark) => sum + mark, 0) / wasRead.length;
    expect(share).toBeGreaterThan(0);
    expect(share).toBeLessThan(0.5);
  });
});

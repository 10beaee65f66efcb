import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { openOverHttp } from '../../src/core/files/http-ranges.js';
import { writePak } from '../../src/formats/painkiller/index.js';
import { convert, DEFAULT_LIMITS, extract, load, openRun } from '../../src/index.js';
import { diskFiles, diskTarget } from '../../src/node/index.js';
import { serveViewer } from '../../src/node/server/server.js';
import { SharedFiles } from '../../src/node/server/shared-files.js';
import { RelicmeshLoader } from '../../src/three/index.js';
import { isoOf } from '../formats/disc/fixtures.js';
import { needBuild, scratchFolder } from '../support/command.js';

const model = (size: number, more = '') =>
  new TextEncoder().encode(`xof 0303txt 0032\nMesh m { 3; 0;0;0;, ${size};0;0;, 0;1;0;; 1; 3;0,1,2;; }\n${more}`);
const FILLER = new Uint8Array(3 * 2 ** 20).fill(1);
const contentWith = (size: number, filler = FILLER) => ({ 'a.x': model(1), 'video.bin': filler, 'b.x': model(size) });

const ARCHIVES = {
  'a.iso': isoOf,
  'a.zip': (files) => zipSync(files, { level: 0, mtime: new Date(2001, 0, 1) }),
  'a.pak': (files) =>
    writePak({ isCompressed: false, entries: Object.entries(files).map(([name, data]) => ({ name, data })) }),
};
const widthOf = ({ scene }) => Math.max(...scene.roots[0].mesh.primitives[0].positions);

test.each(Object.entries(ARCHIVES))('only what is read of %s counts against the limit', async (name, make) => {
  const limits = { maxBytes: 2 ** 18 };
  const files = diskFiles(scratchFolder({ [name]: make(contentWith(7)) }), { limits });
  expect(widthOf(await load(name, { files, limits, select: 'b.x' }))).toBe(7);
  await expect(extract(name, 'out', { files, limits })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
});

test('a large PAK is rewritten as it was', async () => {
  const pak = ARCHIVES['a.pak'](contentWith(7));
  const { files } = await convert('a.pak', 'b.pak', { files: diskFiles(scratchFolder({ 'a.pak': pak })) });
  expect(Buffer.compare(files[0].bytes, pak)).toBe(0);
});

test('a large disc is told by its content, and one of another system by name', async () => {
  const ps2 = new Uint8Array(2 ** 21);
  ps2.set(Buffer.from('CD001\x01\0PLAYSTATION'), 0x8001);
  const limits = { maxBytes: 2 ** 18 };
  const files = diskFiles(scratchFolder({ 'game.bin': isoOf(contentWith(7)), 'ps2.iso': ps2 }), { limits });
  expect(widthOf(await load('game.bin', { files, limits, select: 'b.x' }))).toBe(7);
  await expect(load('ps2.iso', { files, limits })).rejects.toThrow(/PlayStation 2/);
});

/** The disk, with a count of the bytes that are read by range. */
function countingFiles(root) {
  const disk = diskFiles(root);
  let bytesRead = 0;
  const open = async (path) => {
    const file = await disk.open(path);
    const read = (offset, length) => {
      bytesRead += length;
      return file.read(offset, length);
    };
    return file && { size: file.size, read };
  };
  return { files: { ...disk, open }, bytesRead: () => bytesRead };
}

test('the ledger notices the part of a disc that a model came from, and reads no other', async () => {
  const root = scratchFolder();
  const { files, bytesRead } = countingFiles(root);
  const convertedWith = async (content) => {
    writeFileSync(join(root, 'a.iso'), isoOf(content));
    const run = openRun({ files, root: 'a.iso' });
    const { results } = await run.convert({ target: diskTarget(root), output: 'out' });
    return results.flatMap(({ entry, wasUpToDate }) => (wasUpToDate ? [] : entry));
  };
  expect(await convertedWith(contentWith(7))).toEqual(['a.x', 'b.x']);
  expect(await convertedWith(contentWith(7, new Uint8Array(FILLER.length)))).toEqual([]);
  expect(await convertedWith(contentWith(8))).toEqual(['b.x']);
  expect(bytesRead()).toBeGreaterThan(0);
  expect(bytesRead()).toBeLessThan(2 ** 16);
});

test('the ledger also holds for an archive that is small enough to be read whole', async () => {
  const root = scratchFolder();
  const upToDateWith = async (size) => {
    writeFileSync(join(root, 'a.iso'), isoOf({ 'a.x': model(size) }));
    const run = openRun({ files: diskFiles(root), root: 'a.iso' });
    return (await run.convert({ target: diskTarget(root), output: 'out' })).results[0].wasUpToDate ?? false;
  };
  expect([await upToDateWith(1), await upToDateWith(1), await upToDateWith(2)]).toEqual([false, true, false]);
});

test('one model of a disc is converted without looking into the others', async () => {
  const root = scratchFolder({ 'a.iso': isoOf({ 'a.x': model(1), 'other.lz': FILLER }) });
  const { files, bytesRead } = countingFiles(root);
  const run = openRun({ files, root: 'a.iso', options: { select: 'a.x' } });
  expect((await run.convert({ target: diskTarget(root), output: 'out' })).results[0].outputs).toEqual(['out/a.glb']);
  expect(bytesRead()).toBeLessThan(2 ** 16);
});

test('an option may name an entry, of the input or of a disc that is the root', async () => {
  const frame = (more = '') => new TextEncoder().encode(`xof 0303txt 0032\nFrame f { }\n${more}`);
  const clip = 'AnimationSet walk { Animation { {f} AnimationKey { 2; 2; 0;3;0,0,0;;, 9;3;1,0,0;;; } } }';
  const iso = isoOf({ 'data/hero.x': frame(), 'data/walk.x': frame(clip), 'old/walk.x': frame() });
  const files = diskFiles(scratchFolder({ 'discs/a.iso': iso, 'hero.x': frame() }));
  const animations = ['elsewhere/DATA/walk.x'];
  for (const [input, options] of [
    ['discs/a.iso', { select: 'hero.x' }],
    ['hero.x', { root: 'discs/a.iso' }],
  ]) {
    expect((await load(input, { files, animations, ...options })).scene.clips).toMatchObject([{ name: 'walk' }]);
    await expect(load(input, { files, animations: ['walk.x'], ...options })).rejects.toThrow(/several entries/);
  }
});

const urlOf = (server, path) => {
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/${path}`;
};

test("the viewer's server sends ranges", async () => {
  needBuild();
  const root = scratchFolder({ 'a.bin': Uint8Array.of(0, 1, 2, 3, 4), 'empty.bin': '' });
  const url = urlOf(await serveViewer(0, new SharedFiles(root, {})), `file?path=${root.replaceAll('\\', '/')}/`);
  const open = (name) => openOverHttp((headers) => fetch(url + name, { headers }), name, DEFAULT_LIMITS);
  const file = await open('a.bin');
  expect([file.size, ...(await file.read(1, 2)), (await open('empty.bin')).size]).toEqual([5, 1, 2, 0]);
  const statusOf = async (Range) => (await fetch(`${url}a.bin`, { headers: { Range } })).status;
  expect(await Promise.all(['bytes=3-99', 'bytes=5-', 'bytes=3-1'].map(statusOf))).toEqual([206, 416, 200]);
});

test.each([true, false])('the loader takes a model from a disc on a server (with ranges: %s)', async (hasRanges) => {
  const iso = readFileSync(join(scratchFolder({ iso: isoOf(contentWith(7)) }), 'iso'));
  let sent = 0;
  const server = createServer(({ url, headers }, response) => {
    if (url !== '/a.iso?key=1') return response.writeHead(404).end();
    const [first, last] = (hasRanges && headers.range?.match(/\d+/g).map(Number)) || [0, iso.length - 1];
    sent += last + 1 - first;
    response.writeHead(hasRanges ? 206 : 200, { 'Content-Range': `bytes ${first}-${last}/${iso.length}` });
    response.end(iso.subarray(first, last + 1));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { scene } = await new RelicmeshLoader().setOptions({ select: 'b.x' }).loadAsync(urlOf(server, 'a.iso?key=1'));
  expect(Math.max(...scene.getObjectByProperty('isMesh', true).geometry.attributes.position.array)).toBe(7);
  expect(sent).toBeLessThanOrEqual(hasRanges ? 2 ** 14 : iso.length);
});

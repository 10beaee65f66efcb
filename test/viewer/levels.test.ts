// Levels, the cameras and the timeline, in Chromium.
import { expect, test } from 'vitest';
import { createNode, createTexture, imageFromPixels } from '../../src/scene/index.js';
import { FOLDER, LEVEL, yard } from '../games/painkiller/level-fixtures.js';
import { describeWith } from '../support/outside.js';
import { filesOf, plainTexture, sceneOf, square, swayingFlag } from '../three/fixtures.js';
import { eventually, useBrowser } from './page.js';

const flat = (name: string, color: number[], parts) =>
  square(name, { unlit: true, textures: { baseColor: plainTexture(`${name}.png`, [...color, 255]) } }, parts);

/** From the start, a red crate is halfway into blue fog. The green sky is a small square, which lies behind the start. */
function level() {
  const entity = { class: 'CItem', values: { 'Health.Most': 75, Note: '<b>bold</b>' } };
  const fog = { mode: 'linear', color: [0, 0, 1], start: 0, end: 20, density: 0 };
  const sky = flat('sky', [0, 200, 0], { translation: [0, 0, 50], extras: { painkiller: { part: 'sky' } } });
  const [dome] = sky.mesh.primitives;
  dome.positions = dome.positions.map((value, at) => (at % 3 === 2 ? -0.1 : value));
  const start = { translation: [0, 0, 10], rotation: [0, 1, 0, 0], extras: { painkiller: { part: 'start' } } };
  const roots = [
    flat('crate', [200, 0, 0], { extras: { painkiller: { entity } } }),
    flat('far', [0, 0, 0], { translation: [30, 30, 30] }),
    sky,
    createNode('start', start),
  ];
  return { ...sceneOf(...roots), extras: { painkiller: { levelFile: {}, ambient: [1, 1, 1], fog } } };
}

describeWith(['chromium'], 'the stage', () => {
  const { view } = useBrowser();

  test.each([LEVEL, FOLDER])('%s alone has the map and the models of its game', async (target) => {
    const viewer = await view(await yard(), target);
    expect(await viewer.banner()).toBe('');
    await (await viewer.panel('Nodes')).getByText('floor', { exact: true }).waitFor({ state: 'attached' });
  });

  test('a level opens at its start with its sky and fog, tells its entities, and is flown through', async () => {
    const viewer = await view(await filesOf(level(), 'level.glb'), 'level.glb');
    const { keyboard } = viewer.page;
    await viewer.canvas().press('g');
    const start = await viewer.picture();
    expect(start.middle).toBeNear([100, 0, 128], 3);
    expect(start.share((red, green) => red < 5 && green > 195)).toBeGreaterThan(0.9);
    await keyboard.press('m');
    const clear = await viewer.picture();
    expect(clear.middle).toBeNear([200, 0, 0], 2);

    await keyboard.press('c');
    const hint = viewer.page.locator('.hint');
    const speed = await hint.innerText();
    expect(speed).toMatch(/speed: [\d.]+ units a second/);
    await viewer.canvas().dblclick();
    expect(await viewer.page.getByRole('group', { name: 'Entity' }).innerText()).toMatch(
      /Kind\s+CItem\s+Health\.Most\s+75\s+Note\s+<b>bold<\/b>/,
    );
    await keyboard.press('Escape');
    // It is 0.35 times as far away.
    expect((await viewer.picture()).redShare / clear.redShare).toBeCloseTo(0.35 ** -2, 0);
    await viewer.canvas().click();
    for (const key of ['f', 'c', 'c']) await keyboard.press(key);
    expect(await hint.innerText()).toBe(speed);
    await keyboard.press('+');
    expect(await hint.innerText()).not.toBe(speed);
    for (const key of ['Escape', 'c', 'r']) await keyboard.press(key);
    expect((await viewer.picture()).changeFrom(clear)).toBe(0);
  });

  test('a sphere map multiplies by the normal, and a wireframe shows on black', async () => {
    // Its left half is for normals that point to the left of the view, as the square's does.
    const data = Uint8Array.from(
      { length: 64 * 4 },
      (_, at) => (at < 128 ? [255, 128, 0, 255] : [0, 0, 255, 255])[at % 4],
    );
    const layers = [
      { ...createTexture(imageFromPixels('ball.png', { width: 64, height: 1, data })), role: 'reflection-multiply' },
    ];
    const textures = { baseColor: plainTexture('base.png', [200, 200, 200, 255]) };
    const viewer = await view({
      ...(await filesOf(sceneOf(square('a', { unlit: true, textures, layers })), 'a.glb')),
      ...(await filesOf(sceneOf(square('b', { textures, layers })), 'b.glb')),
      ...(await filesOf(sceneOf(flat('c', [0, 0, 0], {})), 'c.glb')),
    });
    expect((await viewer.picture()).middle).toBeNear([200, 100, 0], 3);
    for (let i = 0; i < 8; i++) await viewer.canvas().press('ArrowLeft');
    expect((await viewer.picture()).middle).toBeNear([0, 0, 200], 3);
    await viewer.open('b.glb');
    const [red, green, blue] = (await viewer.picture()).middle;
    expect([red > 150, green / red, blue < 40]).toEqual([true, expect.closeTo(0.5, 1), true]);

    await viewer.open('c.glb');
    const bright = async () => (await viewer.picture()).share((r, _, b) => b > 120 && b > 2 * r);
    expect(await bright()).toBe(0);
    await viewer.button('Wireframe').click();
    expect(await bright()).toBeGreaterThan(0.001);
  });

  test('the timeline pauses under the pointer, steps by keys, keeps its frame, and finds one of many clips', async () => {
    const many = swayingFlag();
    many.clips = Array.from({ length: 12 }, (_, i) => ({ ...many.clips[0], name: `wave ${12 - i}` }));
    const files = { ...(await filesOf(swayingFlag(), 'a.x')), ...(await filesOf(many, 'b.glb')) };
    const viewer = await view(files);
    const { page } = viewer;
    const slider = page.getByRole('slider', { name: 'Time' });
    const frame = async () => Number.parseInt(await page.getByTitle('Frame', { exact: true }).innerText(), 10);
    await viewer.button('Play').click();
    await slider.dispatchEvent('pointerdown');
    await viewer.button('Play').waitFor();
    await slider.fill('0');
    await slider.press('ArrowRight');
    const stride = await frame();
    expect(stride).toBeGreaterThan(0);
    for (const key of ['PageUp', 'ArrowLeft']) await slider.press(key);
    expect(await frame()).toBe(10 * stride);

    await viewer.canvas().click();
    const selected = page.getByRole('tabpanel').getByRole('heading', { level: 4 });
    await selected.waitFor();
    await viewer.rereading(() => viewer.button('Blitz3D').click());
    expect([await frame(), await selected.count()]).toEqual([10 * stride, 1]);

    await viewer.open('b.glb');
    const clips = page.getByRole('combobox', { name: 'Clip' });
    expect((await clips.locator('option').allInnerTexts()).slice(0, 3)).toEqual(['wave 1', 'wave 2', 'wave 3']);
    await page.keyboard.press('z');
    await page.keyboard.type('1 wave');
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await eventually(() => clips.getAttribute('title')).toBe('wave 10');
  });
});

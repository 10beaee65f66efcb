// Driving the viewer as a user does, and looking at what it draws.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/command.js';
import { launchChromium } from '../support/outside.js';
import { startViewer } from './command.js';

export const eventually = (look: () => Promise<unknown>) => expect.poll(look, { timeout: 30_000 });

export class ViewerPage {
  constructor(readonly page) {}

  button = (name: string) => this.page.getByRole('button', { name, exact: true });
  entry = (name: string) =>
    this.page
      .getByRole('tree', { name: 'Models' })
      .getByRole('treeitem')
      .filter({ has: this.page.getByText(name, { exact: true }) });
  banner = () => this.page.locator('.banners').innerText();
  canvas = () => this.page.locator('main canvas');

  /** Waits until the model of this name is shown, or has failed. */
  async settled(name?: string) {
    if (name) await this.page.getByRole('heading', { level: 1, name, exact: true }).waitFor({ state: 'attached' });
    await this.page.locator('main[aria-busy=false]').waitFor();
  }

  async open(name: string) {
    await this.entry(name).last().click();
    await this.settled(name);
  }

  /** Gives the system's dialog paths, or a file made in memory. */
  async pick(button: string, files: string | string[] | object) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.button(button).first().click()]);
    await chooser.setFiles(files);
  }

  /** Drags files or folders from the disk onto the page. */
  drop = (...files: string[]) => this.dropAt({ x: 300, y: 200 }, ...files);

  async dropAt({ x, y }, ...files: string[]) {
    const input = await this.page.context().newCDPSession(this.page);
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await input.send('Input.dispatchDragEvent', {
        type,
        x,
        y,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    }
  }

  async panel(name: string) {
    await this.page.getByRole('tab', { name }).click();
    return this.page.getByRole('tabpanel');
  }

  async save(format: string, options: Record<string, string | true> = {}) {
    await this.button('Save').click();
    await this.page.locator(`input[value=${format}]`).check();
    for (const [name, value] of Object.entries(options)) {
      const control = this.page.locator(`.save-options [name=${name}]`);
      await (value === true ? control.check() : control.selectOption(value));
    }
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.button('Download').click()]);
    await this.page.keyboard.press('Escape');
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** Does something that makes the page read the open model again, and waits for that. */
  async rereading(step: () => Promise<unknown>) {
    const stale = await this.page.getByRole('tab').first().elementHandle();
    await step();
    await stale.waitForElementState('hidden');
    await this.settled();
  }

  async picture() {
    await this.page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
    return new Picture(await this.page.screenshot({ clip: await this.canvas().boundingBox() }));
  }
}

export class Picture {
  readonly png: PNG;

  constructor(file: Buffer) {
    this.png = PNG.sync.read(file);
  }

  get middle() {
    const at = ((this.png.height >> 1) * this.png.width + (this.png.width >> 1)) * 4;
    return [...this.png.data.subarray(at, at + 3)];
  }

  /** The share of the pixels that pass. */
  share(passes: (red: number, green: number, blue: number, at: number) => boolean) {
    const { data } = this.png;
    let count = 0;
    for (let at = 0; at < data.length; at += 4) if (passes(data[at], data[at + 1], data[at + 2], at)) count++;
    return count / (data.length / 4);
  }

  /** Neither the background nor the grid has any. */
  get redShare() {
    return this.share((red, green, blue) => red > 2 * green && red > 2 * blue);
  }

  changeFrom({ png: { data } }: Picture) {
    return this.share((...pixel) => [0, 1, 2].some((i) => Math.abs(pixel[i] - data[pixel[3] + i]) > 8));
  }
}

/** One browser for a suite. Each page fails its test if it logs an error or asks another host for anything. */
export function useBrowser() {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  async function visit(url: string, { expectedError = undefined as RegExp | undefined, ...options } = {}) {
    const page = await browser.newPage({ viewport: { width: 1100, height: 520 }, reducedMotion: 'reduce', ...options });
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => message.type() === 'error' && !expectedError?.test(message.text()) && faults.push(message.text()),
    );
    page.on('request', (request) => {
      if (new URL(request.url()).origin !== new URL(url).origin || !['GET', 'HEAD'].includes(request.method()))
        faults.push(`${request.method()} ${request.url()}`);
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    const viewer = new ViewerPage(page);
    await viewer.settled();
    return viewer;
  }

  /** `relicmesh view` on a folder of these files, or on one of them. */
  const view = async (files: object, target = '', options = {}) =>
    visit(await startViewer(join(scratchFolder(files), target)), options);
  return { visit, view, newPage: () => browser.newPage() };
}

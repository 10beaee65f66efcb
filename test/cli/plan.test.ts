// No output harms an input or another model's texture, in one run or over several.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { convert, memoryFiles, OutputPlan, save } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { openInput } from '../../src/pipeline/input.js';
import { sceneOf } from '../../src/pipeline/load.js';
import { saveModel } from '../../viewer/worker/saving.js';
import { filesIn, relicmesh, scratchFolder } from '../support/command.js';
import { sceneWith } from '../support/features.js';
import { refusalOf, sourceOf } from '../support/scenes.js';
import { COLORS, colorsShown, contentsOf, glbShowing, imageFile, xNaming } from './fixtures.js';

const shown = (folder: string, ...paths: string[]) =>
  Promise.all(paths.map((path) => colorsShown(path, diskFiles(folder))));

describe('random batches', () => {
  const color = fc.constantFrom(...Object.keys(COLORS));
  const stem = fc.constantFrom('skin', 'SKIN', 'image0');
  const format = fc.constantFrom('png', 'tga', 'dds');
  const model = fc.record({ color, stem, format, kind: fc.constantFrom('x', 'glb', 'unnamed') });
  const batch = fc.record({
    models: fc.array(model, { minLength: 2, maxLength: 5 }),
    resident: model,
    stray: fc.record({ color, stem, format }),
    target: fc.constantFrom(['x', 'out'], ['mpk', 'out'], ['pkmdl', 'Data/Models'], ['glb', 'out']),
    order: fc.array(fc.nat(), { minLength: 5, maxLength: 5 }),
    jobs: fc.constantFrom([], ['--jobs', '2']),
  });

  async function inputFiles(models) {
    const files = {};
    const inputs: string[] = [];
    for (const [i, { color, stem, format, kind }] of models.entries()) {
      inputs.push(`in/${i}/m${i}.${kind === 'x' ? 'x' : 'glb'}`);
      files[inputs[i]] =
        kind === 'x' ? xNaming(`${stem}.${format}`) : await glbShowing(color, kind === 'glb' ? stem : '');
      if (kind === 'x') files[`in/${i}/${stem}.${format}`] = await imageFile(color, format);
    }
    return { files, inputs };
  }

  /** A model that lives in the output folder already, and an image that belongs to no model there. */
  async function oldFiles({ resident, stray, target: [to, out] }) {
    const options = { imageFormat: resident.format };
    const { files } = await convert(await glbShowing(resident.color, resident.stem), `${out}/old.${to}`, options);
    const strayPath = `${to === 'pkmdl' ? 'Data/Textures/Models' : out}/${stray.stem}.${stray.format}`;
    const old = Object.fromEntries(files.map(({ path, bytes }) => [path, bytes]));
    const isFree = stray.stem.toLowerCase() !== resident.stem.toLowerCase();
    return { ...old, ...(isFree && { [strayPath]: await imageFile(stray.color, stray.format) }) };
  }

  test('run twice by the command, in any order, leave each model its texture and change no other file', async () => {
    const property = fc.asyncProperty(batch, async (given) => {
      const {
        models,
        resident,
        target: [to, out],
        order,
        jobs,
      } = given;
      const { files, inputs } = await inputFiles(models);
      const folder = scratchFolder({ ...files, ...(await oldFiles(given)) });
      const before = contentsOf(folder);
      const flags = [
        '-o',
        out,
        '--to',
        to,
        '--force',
        '--json',
        ...jobs,
        ...(to === 'glb' ? ['--textures-to', 'out'] : []),
      ];
      const shuffled = inputs.toSorted((a, b) => order[inputs.indexOf(a)] - order[inputs.indexOf(b)]);
      for (const args of [inputs, shuffled]) {
        const { results } = JSON.parse(relicmesh(folder, 'convert', ...args, ...flags).stdout);
        const outputs = inputs.map((path) => results.find(({ input }) => input === join(path)).outputs[0]);
        expect(await shown(folder, ...outputs, `${out}/old.${to}`)).toEqual(
          [...models, resident].map(({ color }) => color),
        );
        expect(contentsOf(folder)).toMatchObject(before);
      }
    });
    await fc.assert(property, { numRuns: 12 });
  }, 120_000);

  test('run by the library with one plan, need not be written before the next model is made', async () => {
    const property = fc.asyncProperty(batch, async (given) => {
      const {
        models,
        resident,
        target: [to, out],
      } = given;
      const { files, inputs } = await inputFiles(models);
      const old = { ...files, ...(await oldFiles(given)) };
      const options = {
        files: memoryFiles(old),
        plan: new OutputPlan(),
        scale: 2,
        texturesTo: to === 'glb' ? out : undefined,
      };
      const made = [];
      for (const [i, input] of inputs.entries())
        made.push(...(await convert(input, `${out}/m${i}.${to}`, options)).files);
      const paths = [...Object.keys(old), ...made.map(({ path }) => path)].map((path) => path.toLowerCase());
      expect(new Set(paths).size).toBe(paths.length);
      const after = memoryFiles([...Object.entries(old), ...made.map(({ path, bytes }) => [path, bytes])]);
      const names = [...inputs.map((_, i) => `m${i}`), 'old'];
      expect(await Promise.all(names.map((name) => colorsShown(`${out}/${name}.${to}`, after)))).toEqual(
        [...models, resident].map(({ color }) => color),
      );
    });
    await fc.assert(property);
  }, 60_000);
});

describe('one model after another', () => {
  const twoColors = async () =>
    scratchFolder({ 'red.glb': await glbShowing('red'), 'blue.glb': await glbShowing('blue') });

  test.each([
    ['shadows', 'mpk', ['--image-format', 'tga']],
    ['replaces', 'x', []],
  ])("no texture %s a neighbour's, even with --force", async (_, to, flags) => {
    const folder = await twoColors();
    relicmesh(folder, 'convert', 'red.glb', '-o', `out/red.${to}`, ...flags);
    relicmesh(folder, 'convert', 'blue.glb', '-o', `out/blue.${to}`, '--force');
    expect(await shown(folder, `out/red.${to}`, `out/blue.${to}`)).toEqual(['red', 'blue']);
  });

  test("an edited texture replaces the model's own earlier one", async () => {
    const folder = await twoColors();
    const args = ['convert', 'red.glb', 'blue.glb', '-o', 'out', '--to', 'x'];
    relicmesh(folder, ...args);
    const before = filesIn(folder);
    writeFileSync(join(folder, 'red.glb'), await glbShowing('green'));
    expect([relicmesh(folder, ...args).status, relicmesh(folder, ...args, '--force').status]).toEqual([0, 0]);
    expect([filesIn(folder), await shown(folder, 'out/red.x', 'out/blue.x')]).toEqual([before, ['green', 'blue']]);
  });
});

describe('what was read is an input', () => {
  test("a glTF's buffer", async () => {
    const { files } = await convert(await glbShowing('red'), 'b.gltf');
    const source = { 'a.gltf': files[0].bytes, 'b.bin': files[1].bytes };
    const folder = scratchFolder(source);
    const before = contentsOf(folder);
    expect(relicmesh(folder, 'convert', 'a.gltf', '-o', 'b.gltf', '--scale', '2', '-f').stderr).toContain(
      'OUTPUT_IS_INPUT',
    );
    expect(contentsOf(folder)).toEqual(before);
    const refusal = await refusalOf(() => convert('a.gltf', 'b.gltf', { files: memoryFiles(source), scale: 2 }));
    expect(refusal.code).toBe('OUTPUT_IS_INPUT');
  });

  test('a TPL that only a later model reads', async () => {
    const [model, tpl] = (await convert(await glbShowing('red', 'skin'), 'car.gma')).files;
    const folder = scratchFolder({
      'car.glb': await glbShowing('blue'),
      'out/car.tpl': tpl.bytes,
      'out/car_02.gma': model.bytes,
    });
    const { stderr } = relicmesh(
      folder,
      'convert',
      'car.glb',
      'out/car_02.gma',
      '-o',
      'out',
      '--to',
      'gma',
      '--scale',
      '2',
      '-f',
    );
    expect(stderr).toMatch(/OUTPUT_IS_INPUT {2}car\.glb\n.*car\.tpl/);
    expect(readFileSync(join(folder, 'out/car.tpl'))).toEqualBytes(tpl.bytes);
  });
});

describe('a second run', () => {
  test.each([
    ['in place', ['--to', 'x']],
    ['into a folder within the input', ['-o', 'out', '--to', 'x']],
    ['with shared textures', ['-o', 'out', '--textures-to', 'out/tex']],
  ])('%s takes no output for an input', async (_, flags) => {
    const dds = await imageFile('blue', 'dds');
    const [level] = (await convert(await glbShowing('blue', 'wall'), 'b.mpk')).files;
    const folder = scratchFolder({
      'a.glb': await glbShowing('red', 'skin'),
      'b.mpk': level.bytes,
      'art/wall.dds': dds,
    });
    const inputsOfRun = () =>
      JSON.parse(relicmesh(folder, 'convert', '.', '--json', ...flags).stdout).results.map(({ input, ok }) => [
        input,
        ok,
      ]);
    const first = inputsOfRun();
    const made = contentsOf(folder);
    expect([inputsOfRun(), contentsOf(folder)]).toEqual([first, made]);
    expect(first.at(-1)).toEqual(['b.mpk', true]);
  });

  test.each(['.', 'meshes --texture-path .'])(
    'of "%s" does not take the shared textures for the game\'s',
    async (args) => {
      const folder = scratchFolder({
        'meshes/brick/a.x': xNaming('wall.png'),
        'meshes/plank/b.x': xNaming('C:/work/shared/wall.png'),
        'art/brick/wall.png': await imageFile('red'),
        'art/plank/wall.png': await imageFile('blue'),
      });
      const run = () =>
        relicmesh(folder, 'convert', ...args.split(' '), '--textures-to', 'shared', '--force', '--json').stdout;
      const diagnosticsOf = (json: string) => JSON.parse(json).results.map(({ diagnostics }) => diagnostics);
      const first = diagnosticsOf(run());
      const made = contentsOf(folder);
      expect([diagnosticsOf(run()), contentsOf(folder)]).toEqual([first, made]);
      expect(await shown(folder, 'meshes/brick/a.glb', 'meshes/plank/b.glb')).toEqual(['red', 'blue']);
    },
  );

  test("finds the game's textures in the folder that it shares them in", async () => {
    const folder = scratchFolder({ 'meshes/a.x': xNaming('wall.bmp'), 'art/wall.png': await imageFile('red') });
    for (let run = 0; run < 2; run++) relicmesh(folder, 'convert', '.', '--textures-to', 'art', '--force');
    expect(await shown(folder, 'meshes/a.glb')).toEqual(['red']);
    expect(filesIn(folder)).toEqual(['art/wall.png', 'meshes/a.glb', 'meshes/a.x']);
  });

  test("in place, a file of the user's own with an output's name stays", async () => {
    const folder = scratchFolder({ 'a.glb': await glbShowing('red'), 'a.x': xNaming() });
    for (let run = 0; run < 2; run++) expect(relicmesh(folder, 'convert', '.', '--to', 'x', '-f').status).toBe(0);
    expect(filesIn(folder)).toEqual(['a.glb', 'a.glb.x', 'a.x', 'image0.png']);
    expect(readFileSync(join(folder, 'a.x'))).toEqualBytes(xNaming());
  });
});

describe("a save in the model's own format", () => {
  async function savedByViewer(path: string, files, to: string) {
    const file = await openInput(path, { files });
    const { blob } = await saveModel({ file, scene: await sceneOf(file) }, 'copy', { to });
    return unzipSync(new Uint8Array(await blob.arrayBuffer()));
  }

  test.each(['', '../'])('keeps textures of one name apart, from "%s"', async (up) => {
    const below = up ? '' : 'in/';
    const files = {
      'in/two.x': xNaming(`${up}brick/wall.png`, `${up}plank/wall.png`),
      [`${below}brick/wall.png`]: await imageFile('red'),
      [`${below}plank/wall.png`]: await imageFile('blue'),
    };
    const zip = await savedByViewer('in/two.x', memoryFiles(files), 'x');
    expect(Object.keys(zip)).toEqual(['copy.x', 'brick/wall.png', 'plank/wall.png']);
    expect(await colorsShown('copy.x', memoryFiles(zip))).toBe('red,blue');
    const folder = scratchFolder(files);
    relicmesh(folder, 'convert', 'in/two.x', '-o', 'far/away/two.x');
    expect(await shown(folder, 'far/away/two.x')).toEqual(['red,blue']);
  });

  const game = async () => ({
    'game/data/models/a.x': xNaming('data/art/brick/wall.png'),
    'game/data/models/b.x': xNaming('C:/work/plank/wall.png'),
    'game/data/art/brick/wall.png': await imageFile('red'),
    'game/data/art/plank/wall.png': await imageFile('blue'),
  });

  test("of a folder or a ZIP mirrors the textures' places too", async () => {
    const files = await game();
    const folder = scratchFolder({ ...files, 'mod.zip': zipSync(files) });
    for (let run = 0; run < 2; run++) {
      expect(relicmesh(folder, 'convert', 'game', '--to', 'x', '-o', 'out/game', '--strict').status).toBe(0);
      expect(relicmesh(folder, 'convert', 'mod.zip', '--to', 'x', '-o', 'unzipped', '--strict').status).toBe(0);
      for (const name of ['out', 'unzipped']) expect(filesIn(join(folder, name))).toEqual(Object.keys(files).sort());
    }
  });

  test('puts a texture beside the model where its place is taken, or is outside the output', async () => {
    const taken = { 'out/data/art/plank/wall.png': await imageFile('green') };
    const folder = scratchFolder({ ...(await game()), ...taken });
    const before = contentsOf(folder);
    relicmesh(folder, 'convert', 'game', '--to', 'x', '-o', 'out', '--force');
    relicmesh(folder, 'convert', 'game/data/models', '--root', 'game', '--to', 'x', '-o', 'copy/models');
    expect(contentsOf(folder)).toMatchObject(before);
    expect(await shown(folder, 'out/data/models/b.x', 'copy/models/a.x')).toEqual(['blue', 'red']);
    expect(filesIn(join(folder, 'copy')).filter((path) => !path.startsWith('models/'))).toEqual([]);
  });

  test('warns of a different image at the very path that the model names', async () => {
    const folder = scratchFolder({ ...(await game()), 'out/data/art/brick/wall.png': await imageFile('green') });
    const { stderr } = relicmesh(folder, 'convert', 'game', '--to', 'x', '-o', 'out');
    expect(stderr).toContain('OUTPUT_TEXTURE_NOT_COPIED');
  });

  test('includes its clips', async () => {
    const { files } = await save(sceneWith('clips'), 'hero.pkmdl');
    const clip = files.find(({ path }) => path.endsWith('.ani'));
    const zip = await savedByViewer('hero.pkmdl', sourceOf(files), 'pkmdl');
    expect(zip[clip.path.replace('hero', 'copy')]).toEqualBytes(clip.bytes);
  });

  test("warns rather than replace a neighbour's texture", async () => {
    const files = { 'a.x': xNaming('skin.png'), 'skin.png': await imageFile('red') };
    const folder = scratchFolder({ ...files, 'out/b.x': xNaming('skin.png'), 'out/skin.png': await imageFile('blue') });
    expect(relicmesh(folder, 'convert', 'a.x', '-o', 'out/a.x', '-f').stderr).toContain('OUTPUT_TEXTURE_NOT_COPIED');
    expect(await shown(folder, 'out/b.x')).toEqual(['blue']);
  });
});

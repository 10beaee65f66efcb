// Draws a lightmapped model three ways from one camera, and fails if their mean colours are more than 15% apart.
//   node scripts/compare-lightmaps.js MODEL --eye X,Y,Z --at X,Y,Z --out FOLDER
// The ways are sceneToThree, which the viewer draws with; Cycles, through the add-on; and --lightmaps bake, through
// three.js's own GLTFLoader. None adds a lamp. It needs a build, Chromium and Blender, and saves the three pictures.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'rolldown';
import { decodeImage } from '../dist/index.js';
import { BLENDER, launchChromium } from './programs.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const VIEW = { width: 320, height: 240, degrees: 70, near: 1, far: 100_000 };
const MOST_APART = 0.15;

const LIBRARIES = `
export { load } from './dist/index.js';
export { sceneToThree } from './dist/three/index.js';
export { PerspectiveCamera, Scene, WebGLRenderer } from 'three';
export { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';`;

const CYCLES = `
import bpy, json, math, sys
from mathutils import Vector
given = json.loads(sys.argv[-1])
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.preferences.addon_install(filepath=given['addon'])
bpy.ops.preferences.addon_enable(module='relicmesh')
bpy.ops.import_scene.relicmesh(filepath=given['model'])
scene = bpy.data.scenes[-1] if not bpy.context.scene.objects else bpy.context.scene
eye, at = (Vector((x, -z, y)) for x, y, z in (given['eye'], given['at']))
lens = bpy.data.cameras.new('eye')
lens.sensor_fit = 'VERTICAL'
lens.angle_y, lens.clip_start, lens.clip_end = math.radians(given['degrees']), given['near'], given['far']
scene.camera = bpy.data.objects.new('eye', lens)
scene.collection.objects.link(scene.camera)
scene.camera.location, scene.camera.rotation_euler = eye, (at - eye).to_track_quat('-Z', 'Y').to_euler()
scene.world = None
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = 'CYCLES', 8, False
scene.render.resolution_x, scene.render.resolution_y = given['width'], given['height']
scene.render.filepath = given['picture']
bpy.ops.render.render(write_still=True, scene=scene.name)`;

/** Runs in the page. */
async function draw({ isBaked, eye, at, degrees, near, far }) {
  const { GLTFLoader, load, PerspectiveCamera, Scene, sceneToThree, WebGLRenderer } = await import('/libraries.js');
  const buffer = await (await fetch(isBaked ? '/baked.glb' : '/viewer.glb')).arrayBuffer();
  const model = isBaked
    ? await new GLTFLoader().parseAsync(buffer, '')
    : await sceneToThree((await load(new Uint8Array(buffer))).scene);
  const camera = new PerspectiveCamera(degrees, innerWidth / innerHeight, near, far);
  camera.position.set(...eye);
  camera.lookAt(...at);
  const renderer = new WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  renderer.setSize(innerWidth, innerHeight);
  renderer.render(new Scene().add(model.scene), camera);
  document.body.replaceChildren(renderer.domElement);
}

const relicmesh = (...args) => execFileSync(process.execPath, [join(ROOT, 'dist/command/relicmesh.cjs'), ...args]);

async function drawInThree(model, view, out) {
  relicmesh('convert', model, '-o', join(out, 'viewer.glb'), '--force');
  relicmesh('convert', model, '-o', join(out, 'baked.glb'), '--force', '--lightmaps', 'bake');
  const entry = join(ROOT, 'libraries.js');
  const plugins = [{ resolveId: (id) => (id === entry ? id : null), load: (id) => (id === entry ? LIBRARIES : null) }];
  await build({ input: entry, platform: 'browser', logLevel: 'silent', plugins, output: { dir: join(out, 'page') } });
  writeFileSync(join(out, 'page/index.html'), '<body style="margin:0;background:#000">');
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: view.width, height: view.height } });
    await page.route('**/*', (route) => {
      const { pathname } = new URL(route.request().url());
      const folder = { '.glb': out, '.wasm': join(ROOT, 'node_modules') }[extname(pathname)] ?? join(out, 'page');
      return route.fulfill({ path: join(folder, pathname) });
    });
    await page.goto('http://localhost/index.html');
    for (const way of ['viewer', 'baked']) {
      await page.evaluate(draw, { ...view, isBaked: way === 'baked' });
      await page.screenshot({ path: join(out, `${way}.png`) });
    }
  } finally {
    await browser.close();
  }
}

function drawInCycles(model, view, out) {
  const addon = join(out, 'relicmesh.zip');
  relicmesh('blender-addon', '-o', addon);
  const given = JSON.stringify({ ...view, addon, model, picture: join(out, 'cycles.png') });
  // The user's own Blender is left as it is.
  const settings = { BLENDER_USER_SCRIPTS: join(out, 'blender'), BLENDER_USER_CONFIG: join(out, 'blender') };
  mkdirSync(settings.BLENDER_USER_SCRIPTS, { recursive: true });
  const args = ['--background', '--python-exit-code', '1', '--python-expr', CYCLES, '--', given];
  execFileSync(BLENDER, args, { env: { ...process.env, ...settings }, maxBuffer: 2 ** 26 });
}

async function meanColorOf(path) {
  const { data } = await decodeImage(readFileSync(path));
  const sums = [0, 0, 0, 0];
  for (const [at, level] of data.entries()) sums[at % 4] += level;
  return sums.slice(0, 3).map((sum) => sum / (data.length / 4));
}

const text = { type: 'string' };
const { values, positionals } = parseArgs({ allowPositionals: true, options: { eye: text, at: text, out: text } });
const [eye, at] = [values.eye, values.at].map((point) => point.split(',').map(Number));
const [model, out, view] = [resolve(positionals[0]), resolve(values.out), { ...VIEW, eye, at }];
mkdirSync(out, { recursive: true });
await drawInThree(model, view, out);
drawInCycles(model, view, out);

const ways = ['viewer', 'cycles', 'baked'];
const means = await Promise.all(ways.map((way) => meanColorOf(join(out, `${way}.png`))));
for (const [i, way] of ways.entries()) console.log(way, means[i].map((mean) => mean.toFixed(1)).join(', '));
const channels = [0, 1, 2].map((k) => means.map((mean) => mean[k]));
const apart = Math.max(...channels.map((levels) => Math.max(...levels) / Math.min(...levels) - 1));
console.log(`${(apart * 100).toFixed(1)}% apart`);
// Three black pictures give NaN, and fail too.
process.exitCode = apart <= MOST_APART ? 0 : 1;

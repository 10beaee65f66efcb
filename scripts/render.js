// Draws GLBs through three.js's own GLTFLoader in Chromium, to see what an ordinary viewer makes of them.
//   npm run render -- model.glb [more.glb…] [--time SECONDS] [--clip N] [--from X,Y,Z] [--eye X,Y,Z --at X,Y,Z]
// Each picture is saved beside its model, as a PNG.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { launchChromium } from './programs.js';

const ORIGIN = 'http://localhost';
const THREE_FOLDER = fileURLToPath(new URL('../node_modules/three', import.meta.url));
const PAGE = `<script type="importmap">{"imports":{"three":"/three/build/three.module.js"}}</script><body style="margin:0">`;

/** Runs in the page. */
async function draw({ time, clip, from, eye, at }) {
  const THREE = await import('three');
  const { GLTFLoader } = await import('/three/examples/jsm/loaders/GLTFLoader.js');
  const gltf = await new GLTFLoader().loadAsync('/model.glb');
  if (time !== undefined) {
    const mixer = new THREE.AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations[Number(clip)]).play();
    mixer.setTime(Number(time));
  }
  gltf.scene.updateMatrixWorld(true);
  const vector = (text) => new THREE.Vector3(...text.split(',').map(Number));
  const { center, radius } = new THREE.Box3().setFromObject(gltf.scene, true).getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(eye ? 70 : 35, innerWidth / innerHeight, radius / 500, radius * 20);
  camera.position.copy(
    eye
      ? vector(eye)
      : vector(from)
          .setLength(radius * 3.2)
          .add(center),
  );
  camera.lookAt(at ? vector(at) : center);
  const sun = new THREE.DirectionalLight(0xffffff, 1.6);
  sun.position.copy(camera.position).sub(center);
  const scene = new THREE.Scene().add(gltf.scene, sun, new THREE.AmbientLight(0xffffff, 1.8));
  scene.background = new THREE.Color(0x8899aa);
  const renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  renderer.setSize(innerWidth, innerHeight);
  document.body.append(renderer.domElement);
  renderer.render(scene, camera);
}

const text = (fallback) => ({ type: 'string', default: fallback });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { time: text(), clip: text('0'), from: text('1,0.6,1.6'), eye: text(), at: text() },
});
const browser = await launchChromium();
for (const model of positionals) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === '/') return route.fulfill({ body: PAGE, contentType: 'text/html' });
    if (pathname === '/model.glb') return route.fulfill({ path: model });
    return pathname.startsWith('/three/')
      ? route.fulfill({ path: pathname.replace('/three', THREE_FOLDER) })
      : route.abort();
  });
  await page.goto(ORIGIN);
  await page.evaluate(draw, values);
  const path = `${model.replace(/\.glb$/i, '')}.png`;
  await page.screenshot({ path });
  console.log(path);
}
await browser.close();

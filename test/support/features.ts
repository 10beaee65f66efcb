// A textured quad with one more feature.
import type { Feature } from '../../src/scene/features.js';
import { createHelperGroup, createHelperMaterial } from '../../src/scene/geometry/helper-geometry.js';
import { rigidInfluences } from '../../src/scene/geometry/influences.js';
import {
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
} from '../../src/scene/index.js';

const four = (...values: number[]) => Float32Array.from([values, values, values, values].flat());
const texture = (name: string, shade: number, parts = {}) =>
  createTexture(
    imageFromPixels(name, {
      width: 8,
      height: 8,
      data: new Uint8Array(256).map((_, at) => (at % 4 === 3 ? 255 : shade)),
    }),
    parts,
  );
const uvs = (size: number) => Float32Array.of(0, 0, size, 0, size, size, 0, size);

export function quad(material = createMaterial('paint', { textures: { baseColor: texture('paint.png', 200) } })) {
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0);
  return createPrimitive(positions, Uint32Array.of(0, 1, 2, 0, 2, 3), {
    normals: four(0, 0, 1),
    uvs: [uvs(1)],
    material,
  });
}

export function sceneWith(feature: Feature) {
  const part = quad();
  const { material } = part;
  const node = createNode('quad', { mesh: { name: 'quad', primitives: [part] } });
  const scene = createScene('a', { roots: [node] });
  const base = material.textures.baseColor;
  const addUvSets = (count: number) => {
    for (let set = 1; set <= count; set++) {
      part.uvs.push(uvs(1 / (set + 1)));
      material.layers.push({ ...texture(`layer${set}.png`, 40 * set, { uvSet: set }), role: 'multiply' });
    }
  };
  const scaleKeys = (...values: number[]) =>
    scene.clips.push({
      name: 'grow',
      channels: [
        {
          node,
          path: 'scale',
          interpolation: 'linear',
          times: Float32Array.of(0, 1),
          values: Float32Array.from(values),
        },
      ],
    });
  const fade = (parts: object) => {
    const data = new Uint8Array(256).map((_, at) => (at % 4 === 3 ? at : 200));
    base.image = imageFromPixels('fade.png', { width: 8, height: 8, data });
    Object.assign(material, parts);
  };
  const additions: Record<Feature, () => unknown> = {
    skins() {
      const joint = createNode('joint');
      scene.roots.push(joint);
      part.influences = rigidInfluences(4);
      node.skin = {
        name: 'skin',
        joints: [joint],
        inverseBindMatrices: [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]],
      };
    },
    clips: () =>
      scene.clips.push({
        name: 'slide',
        channels: [
          {
            node,
            path: 'translation',
            interpolation: 'linear',
            times: Float32Array.of(0, 1),
            values: Float32Array.of(0, 0, 0, 1, 0, 0),
          },
        ],
      }),
    mirroringKeys: () => scaleKeys(1, 1, 1, -1, 1, 1),
    hiddenAtRest: () => [Object.assign(node, { scale: [0, 0, 0] }), scaleKeys(0, 0, 0, 1, 1, 1)],
    morphs: () => Object.assign(part, { targets: [{ positions: four(0, 0, 2) }] }),
    lights: () => scene.roots.push(createNode('lamp', { light: { type: 'point', color: [1, 1, 1], intensity: 1 } })),
    cameras: () =>
      scene.roots.push(createNode('eye', { camera: { type: 'perspective', yfov: 1, znear: 0.5, zfar: 20 } })),
    empties: () => scene.roots.push(createNode('spawn', { translation: [9, 9, 9] })),
    helpers: () =>
      scene.roots.push(
        createHelperGroup([
          createNode('barrier', {
            helper: true,
            mesh: { name: 'barrier', primitives: [quad(createHelperMaterial())] },
          }),
        ]),
      ),
    tangents: () => Object.assign(part, { tangents: four(1, 0, 0, 1) }),
    vertexColors: () => part.colors.push(four(1, 0, 0, 1)),
    moreColorSets: () => part.colors.push(four(1, 0, 0, 1), four(0, 1, 0, 1)),
    secondUvSet: () => addUvSets(1),
    thirdUvSet: () => addUvSets(2),
    baseColor: () => Object.assign(material, { baseColor: [1, 0, 0, 1], textures: {} }),
    emission: () => Object.assign(material, { emissive: [0, 1, 0] }),
    specular: () => Object.assign(material, { specular: [1, 1, 1], roughness: 0.4 }),
    metal: () => Object.assign(material, { metallic: 1 }),
    normalMap: () => Object.assign(material.textures, { normal: texture('normal.png', 128) }),
    occlusionMap: () => Object.assign(material.textures, { occlusion: texture('shade.png', 90) }),
    emissiveMap: () => Object.assign(material.textures, { emissive: texture('glow.png', 60) }),
    specularMap: () => Object.assign(material.textures, { specular: texture('shine.png', 150) }),
    layers: () => material.layers.push({ ...texture('detail.png', 30), role: 'multiply' }),
    singleSided: () => Object.assign(material, { doubleSided: false }),
    doubleSided: () => Object.assign(material, { doubleSided: true }),
    opaqueAlpha: () => fade({}),
    softMask: () => fade({ alphaMode: 'mask' }),
    alphaCutoff: () => fade({ alphaMode: 'mask', alphaCutoff: 0.2 }),
    unlit: () => Object.assign(material, { unlit: true }),
    additive: () => Object.assign(material, { additive: true, alphaMode: 'blend' }),
    clamp: () => Object.assign(base, { wrapU: 'clamp' }),
    mirror: () => Object.assign(base, { wrapV: 'mirror' }),
    nearest: () => Object.assign(base, { nearest: true }),
  };
  additions[feature]();
  return scene;
}

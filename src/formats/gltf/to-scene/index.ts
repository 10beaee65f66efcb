import type {
  Material as GltfMaterial,
  Mesh as GltfMesh,
  Skin as GltfSkin,
  Node,
  Root,
  GLTF as Schema,
} from '@gltf-transform/core';
import { getOrCreate, isRecord, nodesUnder } from '../../../core/collections.js';
import { plural } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { hasShear } from '../../../core/math/decompose.js';
import { identityMatrix, matrixAt } from '../../../core/math/matrix.js';
import { createFrameNodes, type FrameNodes } from '../../../scene/animation/shear.js';
import { createNode, createScene } from '../../../scene/create.js';
import { targetCount } from '../../../scene/geometry/morphs.js';
import type { Material, Mesh, Scene, SceneNode, Skin } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { GLTF } from '../codes.js';
import type { GltfDocument } from '../document/types.js';
import { propertiesIn, unlessEmpty, unpackExtras } from '../extras.js';
import { restoreAdditive } from '../rules/additive.js';
import { restoreClipFrames } from '../rules/clip-frames.js';
import { restoreMaterialNames } from '../rules/material-names.js';
import { readCamera, readInstances, readLight, readSkin } from './attachments.js';
import { readClip } from './clips.js';
import { MaterialReader } from './materials.js';
import { GeometryReader } from './meshes.js';
import { openGltf } from './open.js';
import { numberOr, numbersOr, textOf } from './values.js';

/** From the JSON, since glTF-Transform drops the shear of a matrix. */
function placeNode({ name, matrix, translation, rotation, scale }: Schema.INode): FrameNodes {
  if (matrix) {
    const affine = matrixAt(numbersOr(matrix, identityMatrix()));
    return createFrameNodes(textOf(name), affine, hasShear(affine));
  }
  const node = createNode(textOf(name), {
    translation: numbersOr(translation, [0, 0, 0]),
    rotation: numbersOr(rotation, [0, 0, 0, 1]),
    scale: numbersOr(scale, [1, 1, 1]),
  });
  return { outer: node, inner: node };
}

function weightsOf(owner: GltfMesh | Node): number[] | undefined {
  const weights: unknown = owner.getWeights();
  return Array.isArray(weights) && weights.length > 0 ? weights.map((weight) => numberOr(weight, 0)) : undefined;
}

function createMeshReader(materials: MaterialReader, job: Job): (source: GltfMesh) => Mesh {
  const geometry = new GeometryReader(job.report);
  const meshes = new Map<GltfMesh, Mesh>();
  const known = new Map<GltfMaterial, Material>();
  const read = (source: GltfMesh): Mesh => {
    const name = textOf(source.getName());
    const primitives = source.listPrimitives().flatMap((part) => {
      const primitive = geometry.read(part, name);
      const material = part.getMaterial();
      if (primitive && material) primitive.material = getOrCreate(known, material, () => materials.read(material));
      return primitive ?? [];
    });
    if (targetCount({ name, primitives }) === 0) return { name, primitives };
    const { targetNames } = source.getExtras() ?? {};
    return {
      name,
      primitives,
      weights: weightsOf(source),
      targetNames: Array.isArray(targetNames) ? targetNames.map(textOf) : undefined,
    };
  };
  return (source) => getOrCreate(meshes, source, () => read(source));
}

/** The top nodes of the scene, and those that its skins need. Without a scene, all top nodes. */
function findRoots(root: Root, frames: Map<Node, FrameNodes>): SceneNode[] {
  const tops = root.listNodes().filter((node) => !node.getParentNode());
  const outerOf = (node: Node): SceneNode => (frames.get(node) as FrameNodes).outer;
  const listed = (root.getDefaultScene() ?? root.listScenes()[0])?.listChildren() ?? tops;
  const roots = new Set(listed.filter((node) => !node.getParentNode()).map(outerOf));
  const rootOf = new Map(tops.map(outerOf).flatMap((top) => nodesUnder([top]).map((node) => [node, top] as const)));
  for (const top of roots) {
    for (const skin of new Set(nodesUnder([top]).map((node) => node.skin))) {
      for (const joint of skin?.joints ?? []) roots.add(rootOf.get(joint) as SceneNode);
    }
  }
  return [...roots];
}

function hintAtBlender({ asset, scenes = [], nodes = [], materials = [] }: Schema.IGLTF, job: Job): void {
  const hasExtras = [...scenes, ...nodes, ...materials].some(({ extras }) => isRecord(extras) && 'relicmesh' in extras);
  if (!hasExtras && /blender/i.test(textOf(asset.generator)))
    job.report.add(GLTF.NO_EXTRAS, 'The file has no relicmesh properties.');
}

export async function gltfToScene(source: GltfDocument, job: Job): Promise<Scene> {
  const { report } = job;
  const { document, images, accessors } = await openGltf(source, job);
  const root = document.getRoot();
  const readMesh = createMeshReader(
    new MaterialReader(
      new Map(root.listTextures().map((texture, i) => [texture, images[i]])),
      report,
      source.json.asset.generator === 'relicmesh',
    ),
    job,
  );
  const frames = new Map(root.listNodes().map((node, i) => [node, placeNode(source.json.nodes?.[i] ?? {})]));
  const nodesOn = (side: keyof FrameNodes): Map<Node, SceneNode> =>
    new Map([...frames].map(([node, frame]) => [node, frame[side]]));
  const outers = nodesOn('outer');
  const inners = nodesOn('inner');
  const cameraNumbers = new Map(root.listCameras().map((camera, number) => [camera, number]));
  const skins = new Map<GltfSkin, Skin>();

  for (const [node, { outer, inner }] of frames) {
    const mesh = node.getMesh();
    const skin = node.getSkin();
    const camera = node.getCamera();
    const instances = readInstances(node);
    const { helper, ...extras } = unpackExtras(node.getExtras(), outer.name, report);
    Object.assign(
      outer,
      { helper: helper === true || undefined, extras: unlessEmpty(extras) },
      propertiesIn(node.getExtras()),
    );
    inner.children = node.listChildren().map((child) => outers.get(child) as SceneNode);
    inner.light = readLight(node);
    if (camera) inner.camera = readCamera(camera, source.json.cameras?.[cameraNumbers.get(camera) as number]);
    if (skin) inner.skin = getOrCreate(skins, skin, () => readSkin(skin, inners));
    if (!mesh) continue;
    const weights = weightsOf(node);
    const shown = { mesh: readMesh(mesh), ...(weights && { weights }) };
    if (!instances) Object.assign(inner, shown);
    instances?.forEach((transform, i) => {
      inner.children.push(createNode(`${outer.name}_${i}`, { ...transform, ...shown }));
    });
  }

  const main = root.getDefaultScene() ?? root.listScenes()[0];
  const name = textOf(main?.getName()) || stemOf(job.path);
  const count = Math.max(0, root.listScenes().length - 1);
  report.add(GLTF.NOT_CARRIED, `Only the main scene is read; the file has ${plural(count, 'other')}.`, { count });
  hintAtBlender(source.json, job);
  const looseMeshes = (): SceneNode[] =>
    root.listMeshes().map((mesh) => createNode(textOf(mesh.getName()), { mesh: readMesh(mesh) }));
  const parts = { frames: [...frames.values()], accessors };
  const scene = createScene(name, {
    roots: frames.size > 0 ? findRoots(root, frames) : looseMeshes(),
    clips: (source.json.animations ?? []).map((animation, number) => readClip(animation, number, parts, report)),
    extras: unlessEmpty(unpackExtras(main?.getExtras(), name, report)),
    ...propertiesIn(main?.getExtras()),
  });
  restoreMaterialNames(scene, report);
  restoreClipFrames(scene, textOf(source.json.asset.generator), report);
  // A glTF's times are seconds, so another rate renumbers its frames and leaves its speed.
  for (const clip of scene.clips) clip.frameRate &&= job.options.ticksPerSecond ?? clip.frameRate;
  await restoreAdditive(scene, job);
  return scene;
}

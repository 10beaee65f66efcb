// A model as three.js draws its GLB. Loading, skinning and playing are all three.js's, so they check our own.
import { AnimationMixer, Box3, Matrix3, Matrix4, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** What takes a vertex of a mesh to the world. */
function vertexMatrix(mesh, vertex: number) {
  if (!mesh.isSkinnedMesh) return mesh.matrixWorld;
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  const sum = new Matrix4().multiplyScalar(0);
  for (let slot = 0; slot < 4; slot++) {
    const start = skinIndex.getComponent(vertex, slot) * 16;
    const weight = skinWeight.getComponent(vertex, slot);
    for (let at = 0; at < 16; at++) sum.elements[at] += weight * mesh.skeleton.boneMatrices[start + at];
  }
  return sum;
}

/**
 * At rest, or at a time of the first clip. `volume` is about the box's centre, and positive when the faces point
 * outwards; `agreement` is 1 when the normals point as the faces do.
 */
export async function measureDrawn(glb: Uint8Array, seconds?: number) {
  const loader = new GLTFLoader().register(() => ({ name: 'no-images', loadTexture: async () => null }));
  const { scene, animations } = await loader.parseAsync(new Uint8Array(glb).buffer, '');
  if (seconds !== undefined) {
    const mixer = new AnimationMixer(scene);
    mixer.clipAction(animations[0]).play();
    mixer.setTime(seconds);
  }
  scene.updateMatrixWorld(true);
  const box = new Box3();
  const faceSum = new Vector3();
  const figures = { volume: 0, area: 0, agreement: 0 };
  for (const mesh of scene.getObjectsByProperty('isMesh', true)) {
    mesh.skeleton?.update();
    const { position, normal } = mesh.geometry.attributes;
    const vertices = Array.from({ length: position.count }, (_, vertex) => {
      const matrix = vertexMatrix(mesh, vertex);
      const direction = normal ? new Vector3().fromBufferAttribute(normal, vertex) : new Vector3();
      return {
        point: new Vector3().fromBufferAttribute(position, vertex).applyMatrix4(matrix),
        normal: direction.applyNormalMatrix(new Matrix3().getNormalMatrix(matrix)),
      };
    });
    const side = Math.sign(mesh.matrixWorld.determinant());
    const indices = mesh.geometry.index.array;
    for (let at = 0; at < indices.length; at += 3) {
      const corners = [0, 1, 2].map((corner) => vertices[indices[at + corner]]);
      const [a, b, c] = corners.map(({ point }) => point);
      const face = b.clone().sub(a).cross(c.clone().sub(a)).multiplyScalar(side);
      faceSum.add(face);
      figures.area += face.length() / 2;
      figures.volume += a.dot(face) / 6;
      for (const corner of corners) {
        box.expandByPoint(corner.point);
        figures.agreement += corner.normal.dot(face) / 6;
      }
    }
  }
  return {
    box: [...box.min, ...box.max],
    size: box.getSize(new Vector3()).length(),
    area: figures.area,
    volume: figures.volume - box.getCenter(new Vector3()).dot(faceSum) / 6,
    agreement: figures.agreement / figures.area,
    duration: animations[0]?.duration,
  };
}

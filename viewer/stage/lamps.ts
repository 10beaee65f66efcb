import { type Camera, DirectionalLight, HemisphereLight, Light, type Object3D, type Scene } from 'three';

/** Soft light from above, and a lamp over the viewer's shoulder, so that no side of a model is ever dark. */
export function addLamps(scene: Scene, camera: Camera): void {
  const lamp = new DirectionalLight(0xffffff, 1.7);
  lamp.position.set(-0.5, 0.7, 1);
  scene.add(new HemisphereLight(0xffffff, 0xa8a8b0, 1.6), camera.add(lamp, lamp.target));
}

/** A level may have more lights than a shader can take, in units that only its game knows. */
export function switchOffOwnLights(model: Object3D): void {
  model.traverse((object) => {
    if (object instanceof Light) object.visible = false;
  });
}

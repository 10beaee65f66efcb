import { getOrCreate } from 'relicmesh/toolkit';
import {
  AmbientLight,
  type Camera,
  DirectionalLight,
  HemisphereLight,
  Light,
  type Object3D,
  PointLight,
  type Scene,
  SpotLight,
  Vector3,
} from 'three';

/** Of each kind. A level may have more lights than a shader can take, and another count needs other shaders. */
const MOST_LIGHTS = 8;

/** Soft light from above, and a lamp over the viewer's shoulder, so that no side of a model is ever dark. */
export function addLamps(scene: Scene, camera: Camera): Light[] {
  const lamp = new DirectionalLight(0xffffff, 1.7);
  const soft = new HemisphereLight(0xffffff, 0xa8a8b0, 1.6);
  lamp.position.set(-0.5, 0.7, 1);
  scene.add(soft, camera.add(lamp, lamp.target));
  return [soft, lamp];
}

/** How far `eye` is outside a light's range. */
function gapTo(light: Light, eye: Vector3): number {
  if (!(light instanceof PointLight || light instanceof SpotLight)) return 0;
  return light.getWorldPosition(new Vector3()).distanceTo(eye) - light.distance;
}

/** A model's own lights. They start switched off. */
export class OwnLights {
  /** Whether they are all the light that its game gives it. Other models' lights are in units that we do not know. */
  readonly areComplete: boolean;
  readonly #byKind = new Map<string, Light[]>();

  constructor(model: Object3D) {
    model.traverse((object) => {
      if (object instanceof Light) getOrCreate(this.#byKind, object.type, () => []).push(object);
    });
    this.areComplete = model.children.some((child) => child instanceof AmbientLight);
    this.switchOff();
  }

  switchOff(): void {
    for (const lights of this.#byKind.values()) for (const light of lights) light.visible = false;
  }

  switchOnNear(eye: Vector3): void {
    for (const lights of this.#byKind.values()) {
      const ranked = lights.map((light) => ({ light, gap: gapTo(light, eye) })).sort((a, b) => a.gap - b.gap);
      for (const [rank, { light }] of ranked.entries()) light.visible = rank < MOST_LIGHTS;
    }
  }
}

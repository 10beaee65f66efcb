import type { ThreeModel } from 'relicmesh/three';
import type { Box3, Fog, Vector3 } from 'three';
import { OwnLights } from './lamps.js';

/** Outside a level the fog draws back this much faster than the camera, so that an overview shows the level. */
const FOG_RETREAT = 5;

/** A level's fog and lights, which both depend on where the camera is. */
export class Atmosphere {
  readonly isOn = { fog: true, lights: true };
  readonly #lights: OwnLights;
  readonly #fog?: Fog;
  /** Where a player can be. */
  readonly #inside: Box3;

  constructor(
    private readonly model: ThreeModel,
    bounds: Box3,
  ) {
    this.#lights = new OwnLights(model.scene);
    this.#fog = model.fog?.clone();
    this.#inside = model.start ? bounds.clone().expandByPoint(model.start.eye) : bounds;
  }

  has(part: 'fog' | 'lights'): boolean {
    return part === 'fog' ? this.#fog !== undefined : this.#lights.areComplete;
  }

  get fog(): Fog | undefined {
    return this.isOn.fog ? this.#fog : undefined;
  }

  /** Whether its own lights take the place of the viewer's lamps. */
  get isLit(): boolean {
    return this.isOn.lights && this.has('lights');
  }

  follow(eye: Vector3): void {
    if (this.isLit) this.#lights.switchOnNear(eye);
    else this.#lights.switchOff();
    if (!this.#fog || !this.model.fog) return;
    const retreat = this.#inside.distanceToPoint(eye) * FOG_RETREAT;
    this.#fog.near = this.model.fog.near + retreat;
    this.#fog.far = this.model.fog.far + retreat;
  }
}

import type { ThreeModel } from 'relicmesh/three';
import { Box3, MathUtils, PerspectiveCamera, Sphere, Vector3 } from 'three';
import { OrbitControls } from 'three/examples/jsm/controls/OrbitControls.js';
import { FlyControls } from './fly-controls.js';
import { FIELD_OF_VIEW, framePoints, radiusOf } from './framing.js';

export type CameraMode = 'orbit' | 'fly';

const KEY_TURN = Math.PI / 24;
const KEY_ZOOM = 0.85;
const TURNS: Record<string, [left: number, up: number]> = {
  ArrowLeft: [KEY_TURN, 0],
  ArrowRight: [-KEY_TURN, 0],
  ArrowUp: [0, KEY_TURN],
  ArrowDown: [0, -KEY_TURN],
};
const ZOOMS: Record<string, number> = { '+': 1, '=': 1, '-': -1 };
// A player sees more to the sides than suits one model.
const PLAYER_FIELD_OF_VIEW = 60;
/** Closing in on a spot leaves this share of the way to it. */
const SHARE_LEFT = 0.35;
// It leaves room for a clip's motion.
const FILL = 0.76;
const SECONDS_TO_FLY_ACROSS = 8;
// A level's ground may reach the horizon. How far its player looks ahead tells the size of what stands on it.
const SPEED_PER_LOOK = 3;
const NEAR_PER_REACH = 0.01;
// In flight, a nearer clipping plane would make far surfaces flicker.
const LEAST_REACH_PER_SPEED = 0.05;
// A clip may carry a model well outside its bounds at rest.
const FAR_RADII = 50;

/** The camera, and its two ways of moving. */
export class CameraRig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #orbit: OrbitControls;
  readonly #fly: FlyControls;
  readonly #world = new Sphere(new Vector3(), 1);
  /** How far away the thing was that the camera was last aimed at. */
  #distance = 1;

  constructor(
    canvas: HTMLElement,
    private readonly onChange: () => void,
    onFlightWanted: () => void,
  ) {
    this.#orbit = new OrbitControls(this.camera, canvas);
    this.#orbit.zoomToCursor = true;
    this.#orbit.addEventListener('change', onChange);
    this.#fly = new FlyControls(this.camera, canvas, onChange, onFlightWanted);
    canvas.addEventListener('keydown', (event) => this.#press(event));
  }

  get mode(): CameraMode {
    return this.#fly.enabled ? 'fly' : 'orbit';
  }

  set mode(mode: CameraMode) {
    if (mode === 'orbit' && this.#fly.enabled) {
      const ahead = this.camera
        .getWorldDirection(new Vector3())
        .multiplyScalar(Math.min(this.#fly.speed * 2, this.#distance));
      this.#orbit.target.copy(this.camera.position).add(ahead);
    } else if (!this.#fly.enabled) this.#distance = this.#orbit.getDistance();
    this.#fly.enabled = mode === 'fly';
    this.#orbit.enabled = mode === 'orbit';
    this.onChange();
  }

  /** Of flight, in the model's units a second. */
  get speed(): number {
    return this.#fly.speed;
  }

  set onSpeedChange(listener: () => void) {
    this.#fly.onSpeedChange = listener;
  }

  /** For a new model. It flies at a speed that suits `subject`, and sees as far as `extent` reaches. */
  reset(subject: Vector3[], extent: Vector3[], start: ThreeModel['start']): void {
    const box = new Box3().setFromPoints(extent);
    this.#world.set(box.getCenter(new Vector3()), radiusOf(box));
    const across = (2 * radiusOf(new Box3().setFromPoints(subject))) / SECONDS_TO_FLY_ACROSS;
    this.#fly.speed = Math.min(across, start ? start.eye.distanceTo(start.target) * SPEED_PER_LOOK : across);
    this.camera.fov = start ? PLAYER_FIELD_OF_VIEW : FIELD_OF_VIEW;
  }

  frame(points: Vector3[], direction: Readonly<Vector3> = this.camera.getWorldDirection(new Vector3()).negate()): void {
    this.#aimAt(framePoints(this.camera, points, direction, FILL));
  }

  place(eye: Vector3, target: Vector3): void {
    this.camera.position.copy(eye);
    this.#aimAt(target);
  }

  /** It moves along its line of sight to the spot, and so through no wall. */
  closeInOn(spot: Vector3): void {
    this.place(spot.clone().lerp(this.camera.position, SHARE_LEFT), spot);
  }

  /** Whether it is still moving. The clipping planes follow the camera, since models come in every size. */
  advance(seconds: number): boolean {
    const isMoving = this.#fly.advance(seconds);
    const { camera } = this;
    const reach = this.#fly.enabled
      ? MathUtils.clamp(this.#distance, this.speed * LEAST_REACH_PER_SPEED, this.speed)
      : this.#orbit.getDistance();
    camera.far = camera.position.distanceTo(this.#world.center) + this.#world.radius * FAR_RADII;
    camera.near = Math.min(reach * NEAR_PER_REACH, camera.far / 2);
    camera.updateProjectionMatrix();
    return isMoving;
  }

  #aimAt(target: Vector3): void {
    this.#orbit.target.copy(target);
    this.#distance = this.camera.position.distanceTo(target);
    this.camera.lookAt(target);
    this.onChange();
  }

  #press(event: KeyboardEvent): void {
    const turn = TURNS[event.key];
    const zoom = ZOOMS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (turn && this.#fly.enabled) this.#fly.turn(...turn);
    else if (turn) {
      this.#orbit.rotateLeft(turn[0]);
      this.#orbit.rotateUp(turn[1]);
    } else if (zoom && this.#fly.enabled) this.#fly.changeSpeed(zoom);
    else if (zoom) this.#orbit.dollyIn(KEY_ZOOM ** zoom);
    else return;
    event.preventDefault();
  }
}

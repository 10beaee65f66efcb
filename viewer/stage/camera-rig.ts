import { Box3, PerspectiveCamera, Sphere, Vector3 } from 'three';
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
// It leaves room for a clip's motion.
const FILL = 0.76;
const SECONDS_TO_FLY_ACROSS = 8;
const NEAR_PER_REACH = 0.01;
// A clip may carry a model well outside its bounds at rest.
const FAR_RADII = 50;

/** The camera, and its two ways of moving. */
export class CameraRig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #orbit: OrbitControls;
  readonly #fly: FlyControls;
  readonly #world = new Sphere(new Vector3(), 1);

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
      const ahead = this.camera.getWorldDirection(new Vector3()).multiplyScalar(this.#fly.speed * 2);
      this.#orbit.target.copy(this.camera.position).add(ahead);
    }
    this.#fly.enabled = mode === 'fly';
    this.#orbit.enabled = mode === 'orbit';
    this.onChange();
  }

  /** For a new model. It frames `points`, and sees as far as `extent` reaches. */
  reset(points: Vector3[], extent: Vector3[], direction: Readonly<Vector3>): void {
    const box = new Box3().setFromPoints(extent);
    this.#world.set(box.getCenter(new Vector3()), radiusOf(box));
    this.frame(points, direction);
  }

  frame(points: Vector3[], direction: Readonly<Vector3> = this.camera.getWorldDirection(new Vector3()).negate()): void {
    this.#orbit.target.copy(framePoints(this.camera, points, direction, FILL));
    this.#fly.speed = (2 * radiusOf(new Box3().setFromPoints(points))) / SECONDS_TO_FLY_ACROSS;
    this.onChange();
  }

  /** Whether it is still moving. The clipping planes follow the camera, since models come in every size. */
  advance(seconds: number): boolean {
    const isMoving = this.#fly.advance(seconds);
    const { camera } = this;
    const reach = this.#fly.enabled ? this.#fly.speed : this.#orbit.getDistance();
    camera.far = camera.position.distanceTo(this.#world.center) + this.#world.radius * FAR_RADII;
    camera.near = Math.min(reach * NEAR_PER_REACH, camera.far / 2);
    camera.updateProjectionMatrix();
    return isMoving;
  }

  #press(event: KeyboardEvent): void {
    const turn = TURNS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (turn && this.#fly.enabled) this.#fly.turn(...turn);
    else if (turn) {
      this.#orbit.rotateLeft(turn[0]);
      this.#orbit.rotateUp(turn[1]);
    } else if (this.#orbit.enabled && ['+', '='].includes(event.key)) this.#orbit.dollyIn(KEY_ZOOM);
    else if (this.#orbit.enabled && event.key === '-') this.#orbit.dollyOut(KEY_ZOOM);
    else return;
    event.preventDefault();
  }
}

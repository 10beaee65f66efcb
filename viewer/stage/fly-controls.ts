import { type Camera, Euler, MathUtils, Vector3 } from 'three';
import { isTaken } from '../ui/keyboard.js';

// By the place of the key and not its letter, so that any keyboard layout works.
const STEPS: Record<string, [x: number, y: number, z: number]> = {
  KeyW: [0, 0, -1],
  KeyS: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyQ: [0, -1, 0],
  KeyE: [0, 1, 0],
};

const RADIANS_PER_PIXEL = 0.004;
const STEEPEST = Math.PI / 2 - 0.01;
const SPEED_FACTOR = 1.25;
const HURRY_FACTOR = 4;

/** Drag to look, W A S D Q E to move, and the wheel or + and - for speed. */
export class FlyControls {
  enabled = false;
  /** In the model's units a second. */
  speed = 1;
  onSpeedChange?: () => void;
  readonly #held = new Set<string>();
  #isHurried = false;

  constructor(
    private readonly camera: Camera,
    canvas: HTMLElement,
    private readonly onChange: () => void,
    /** A key for flying was pressed while it is not enabled. */
    private readonly onWanted: () => void,
  ) {
    canvas.addEventListener('pointerdown', ({ pointerId }) => this.enabled && canvas.setPointerCapture(pointerId));
    canvas.addEventListener('pointermove', ({ pointerId, movementX, movementY }) => {
      if (!this.enabled || !canvas.hasPointerCapture(pointerId)) return;
      this.turn(-movementX * RADIANS_PER_PIXEL, -movementY * RADIANS_PER_PIXEL);
    });
    canvas.addEventListener('wheel', (event) => this.#roll(event), { passive: false });
    addEventListener('keydown', (event) => this.#press(event, true));
    addEventListener('keyup', (event) => this.#press(event, false));
    addEventListener('blur', () => this.#held.clear());
  }

  turn(left: number, up: number): void {
    const angles = new Euler().setFromQuaternion(this.camera.quaternion, 'YXZ');
    angles.set(MathUtils.clamp(angles.x + up, -STEEPEST, STEEPEST), angles.y + left, 0);
    this.camera.quaternion.setFromEuler(angles);
    this.onChange();
  }

  changeSpeed(steps: number): void {
    this.speed *= SPEED_FACTOR ** steps;
    this.onSpeedChange?.();
    this.onChange();
  }

  /** Whether the camera is moving. */
  advance(seconds: number): boolean {
    if (!this.enabled || this.#held.size === 0) return false;
    const step = [...this.#held].reduce((sum, key) => sum.add(new Vector3(...STEPS[key])), new Vector3());
    const motion = step.clone().setY(0).applyQuaternion(this.camera.quaternion);
    motion.y += step.y;
    this.camera.position.addScaledVector(motion, this.speed * seconds * (this.#isHurried ? HURRY_FACTOR : 1));
    return true;
  }

  #roll(event: WheelEvent): void {
    if (!this.enabled) return;
    event.preventDefault();
    this.changeSpeed(-Math.sign(event.deltaY));
  }

  #press(event: KeyboardEvent, isDown: boolean): void {
    this.#isHurried = event.shiftKey;
    if (!isDown) this.#held.delete(event.code);
    if (!isDown || !(event.code in STEPS) || isTaken(event)) return;
    if (!this.enabled) this.onWanted();
    this.#held.add(event.code);
    event.preventDefault();
    this.onChange();
  }
}

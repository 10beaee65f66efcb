import type { ThreeModel } from 'relicmesh/three';
import { type AnimationAction, type AnimationClip, AnimationMixer, LoopOnce, LoopRepeat } from 'three';

/** Plays one clip of a model at a time, starting in the first pose of the first. Without a clip, the model is at rest. */
export class Player {
  readonly clips: AnimationClip[];
  readonly #mixer: AnimationMixer;
  #action?: AnimationAction;
  #time = 0;
  /** The time that has passed before this round of the clip. Textures scroll on when it starts again. */
  #earlier = 0;
  #isPlaying = false;
  speed = 1;

  constructor(
    private readonly model: ThreeModel,
    private readonly onChange?: () => void,
    /** Clips that loop beside whichever is chosen. */
    private readonly ambient: AnimationClip[] = [],
  ) {
    this.clips = model.animations;
    this.#mixer = new AnimationMixer(model.scene);
    this.clip = this.clips.at(0);
    model.scene.updateMatrixWorld();
  }

  get clip(): AnimationClip | undefined {
    return this.#action?.getClip();
  }

  set clip(clip: AnimationClip | undefined) {
    this.#mixer.stopAllAction();
    // The player does the looping, so that scrubbing to the very end shows the last pose and not the first.
    this.#action = clip && this.#mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
    const beside = clip ? this.ambient.filter((other) => other !== clip) : [];
    for (const other of beside) this.#mixer.clipAction(other).setLoop(LoopRepeat, Number.POSITIVE_INFINITY).play();
    this.time = 0;
  }

  get duration(): number {
    return this.clip?.duration ?? 0;
  }

  get time(): number {
    return this.#time;
  }

  set time(seconds: number) {
    this.#time = seconds;
    if (this.#action) this.#action.time = seconds;
    this.#mixer.update(0);
    this.model.scrollTo?.(this.#earlier + seconds);
    this.onChange?.();
  }

  /** Whether anything moves with time. */
  get canPlay(): boolean {
    return this.duration > 0 || this.model.scrollTo !== undefined;
  }

  get isPlaying(): boolean {
    return this.#isPlaying && this.canPlay;
  }

  set isPlaying(isPlaying: boolean) {
    this.#isPlaying = isPlaying;
    this.onChange?.();
  }

  advance(seconds: number): void {
    if (!this.isPlaying) return;
    const step = seconds * this.speed;
    for (const clip of this.ambient) {
      const action = this.#mixer.clipAction(clip);
      action.time = (action.time + step) % (clip.duration || 1);
    }
    const time = this.duration > 0 ? (this.#time + step) % this.duration : 0;
    this.#earlier += this.#time + step - time;
    this.time = time;
  }
}

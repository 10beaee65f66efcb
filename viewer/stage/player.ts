import { type AnimationAction, type AnimationClip, AnimationMixer, LoopOnce, LoopRepeat, type Object3D } from 'three';

/** Plays one clip of a model at a time, starting in the first pose of the first. Without a clip, the model is at rest. */
export class Player {
  readonly #mixer: AnimationMixer;
  #action?: AnimationAction;
  #time = 0;
  #isPlaying = false;
  speed = 1;

  constructor(
    root: Object3D,
    readonly clips: AnimationClip[],
    private readonly onChange?: () => void,
    /** Clips that loop beside whichever is chosen. */
    private readonly ambient: AnimationClip[] = [],
  ) {
    this.#mixer = new AnimationMixer(root);
    this.clip = clips.at(0);
    root.updateMatrixWorld();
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
    this.onChange?.();
  }

  get isPlaying(): boolean {
    return this.#isPlaying && this.duration > 0;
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
    this.time = (this.#time + step) % this.duration;
  }
}

import type { Player } from '../stage/player.js';
import { button, fill, h } from './dom.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const SLIDER_STEPS = 1000;
const KEY_STEP_SECONDS = 1 / 30;
const AT_REST = 'rest';

/** The controls of a model's clips. It is hidden when there are none. */
export class Timeline {
  readonly #clips = h('select', { ariaLabel: 'Clip', className: 'clips' });
  readonly #speed = h(
    'select',
    { ariaLabel: 'Speed' },
    SPEEDS.map((speed) => new Option(`${speed}×`, String(speed), false, speed === 1)),
  );
  readonly #slider = h('input', { type: 'range', ariaLabel: 'Time', min: '0', max: String(SLIDER_STEPS) });
  readonly #clock = h('span', 'clock');
  readonly #play = button('Play', () => this.togglePlaying(), { icon: 'play', kind: 'icon', key: 'Space' });
  readonly #pause = button('Pause', () => this.togglePlaying(), { icon: 'pause', kind: 'icon', key: 'Space' });
  readonly element = h(
    'div',
    { className: 'timeline', hidden: true },
    this.#play,
    this.#pause,
    this.#clips,
    this.#slider,
    this.#clock,
    this.#speed,
  );
  #player?: Player;

  constructor() {
    this.#clips.onchange = (): void => this.playClip(Number(this.#clips.value));
    this.#speed.onchange = (): void => this.#change({ speed: Number(this.#speed.value) });
    this.#slider.oninput = (): void =>
      this.#seek((this.#slider.valueAsNumber / SLIDER_STEPS) * (this.#player?.duration ?? 0));
  }

  setPlayer(player: Player | undefined): void {
    const clips = player?.clips ?? [];
    this.#player = player;
    this.element.hidden = clips.length === 0;
    fill(
      this.#clips,
      clips.map(({ name }, i) => new Option(name || `Clip ${i + 1}`, String(i))),
      new Option('At rest', AT_REST),
    );
    this.playClip(0, !matchMedia('(prefers-reduced-motion: reduce)').matches);
  }

  /** An index that no clip has puts the model at rest. */
  playClip(index: number, isPlaying = true): void {
    const clip = this.#player?.clips[index];
    this.#clips.value = clip ? String(index) : AT_REST;
    this.#change({ clip, isPlaying, speed: Number(this.#speed.value) });
  }

  togglePlaying(): void {
    this.#change({ isPlaying: !this.#player?.isPlaying });
  }

  step(steps: number): void {
    const { time = 0, duration = 0 } = this.#player ?? {};
    this.#seek(Math.max(0, Math.min(time + steps * KEY_STEP_SECONDS, duration)));
  }

  refresh(): void {
    const { time = 0, duration = 0, isPlaying = false } = this.#player ?? {};
    const [shown, other] = isPlaying ? [this.#pause, this.#play] : [this.#play, this.#pause];
    const hadFocus = document.activeElement === other;
    shown.hidden = false;
    other.hidden = true;
    if (hadFocus) shown.focus();
    this.#play.disabled = duration === 0;
    this.#slider.disabled = duration === 0;
    this.#slider.valueAsNumber = duration === 0 ? 0 : (time / duration) * SLIDER_STEPS;
    this.#clock.textContent = `${time.toFixed(2)} / ${duration.toFixed(2)} s`;
    this.#slider.ariaValueText = this.#clock.textContent;
  }

  #seek(time: number): void {
    this.#change({ isPlaying: false, time });
  }

  #change(changes: Partial<Pick<Player, 'clip' | 'time' | 'speed' | 'isPlaying'>>): void {
    if (this.#player) Object.assign(this.#player, changes);
    this.refresh();
  }
}

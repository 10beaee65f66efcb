import type { ClipRange } from 'relicmesh/toolkit';
import type { Player } from '../stage/player.js';
import { button, fill, h } from '../ui/dom.js';
import { findClip } from './clip-finder.js';
import { RangeForm } from './range-form.js';
import type { Track } from './tracks.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const SLIDER_STEPS = 1000;
// Some files count thousands of ticks a second. A key steps by several of those, and else by one frame.
const MOST_STEPS_PER_SECOND = 60;
const AT_REST = 'rest';
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};
// A longer list is sorted by name, and can be searched.
const MOST_CLIPS_AT_A_GLANCE = 10;

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** The controls of a model's clips. It is hidden when nothing can move. */
export class Timeline {
  readonly #clips = h('select', { ariaLabel: 'Clip', className: 'clips' });
  readonly #find = button('Find a clip', () => this.findClip(), { icon: 'search', kind: 'icon', key: 'Z' });
  readonly #speed = h(
    'select',
    { ariaLabel: 'Speed', className: 'speed' },
    SPEEDS.map((speed) => new Option(`${speed}×`, String(speed), false, speed === 1)),
  );
  readonly #slider = h('input', { type: 'range', ariaLabel: 'Time', min: '0', max: String(SLIDER_STEPS) });
  readonly #bands = h('div', 'bands');
  readonly #frame = h('span', { title: 'Frame' });
  readonly #clock = h('span', 'seconds');
  readonly #play = button('Play', () => this.togglePlaying(), { icon: 'play', kind: 'icon', key: 'Space' });
  readonly #pause = button('Pause', () => this.togglePlaying(), { icon: 'pause', kind: 'icon', key: 'Space' });
  readonly #marks = [
    button('Mark the start of a clip', () => this.mark('start'), { icon: 'start', kind: 'icon', key: '[' }),
    button('Mark the end of a clip', () => this.mark('end'), { icon: 'end', kind: 'icon', key: ']' }),
  ];
  readonly #form: RangeForm;
  readonly element: HTMLElement;
  #player?: Player;
  #tracks: Track[] = [];

  constructor(onAddClip: (name: string, range: ClipRange) => void) {
    this.#form = new RangeForm({
      onChange: (frame) => {
        if (frame !== undefined) this.#seekFrame(frame);
        this.#showBands();
      },
      isTaken: (name) => this.#tracks.some((track) => track.isCut && track.name === name),
      onAdd: (name, start, end) => {
        const hasOneSource = this.#tracks.filter(({ isCut }) => !isCut).length === 1;
        this.#slider.focus();
        onAddClip(name, hasOneSource ? [start, end] : [start, end, this.#track?.name]);
      },
    });
    const bar = [this.#play, this.#pause, this.#clips, this.#find, h('div', 'scrubber', this.#slider, this.#bands)];
    const tools = [h('span', 'clock', this.#frame, this.#clock), h('div', 'group', this.#marks), this.#speed];
    this.element = h('div', { className: 'timeline', hidden: true }, h('div', 'bar', bar, tools), this.#form.element);
    this.#clips.onchange = (): void => this.playClip(Number(this.#clips.value));
    this.#speed.onchange = (): void => this.#change({ speed: Number(this.#speed.value) });
    this.#slider.onpointerdown = (): void => this.#change({ isPlaying: false });
    this.#slider.onkeydown = (event): void => {
      if (!(event.key in KEY_STEPS) || event.altKey) return;
      event.preventDefault();
      this.step(KEY_STEPS[event.key]);
    };
    this.#slider.oninput = (): void =>
      this.#seek((this.#slider.valueAsNumber / SLIDER_STEPS) * (this.#player?.duration ?? 0));
  }

  get #track(): Track | undefined {
    return this.#tracks[Number(this.#clips.value)];
  }

  get #listed(): Track[] {
    const tracks = this.#tracks;
    return tracks.length > MOST_CLIPS_AT_A_GLANCE ? tracks.toSorted((a, b) => byName(a.label, b.label)) : tracks;
  }

  /** With `keepsPlace`, it goes on in the same clip at the same frame, also where that has another rate. */
  setPlayer(player: Player | undefined, tracks: Track[] = [], keepsPlace = false): void {
    const old = keepsPlace && !this.element.hidden ? this.#player : undefined;
    const oldTrack = this.#track;
    const hadClips = this.#tracks.length > 0;
    const same = tracks.findIndex(({ name, isCut }) => name === oldTrack?.name && isCut === oldTrack.isCut);
    const { time = 0, isPlaying = !matchMedia('(prefers-reduced-motion: reduce)').matches } = old ?? {};
    this.#player = player;
    this.#tracks = tracks;
    this.element.hidden = tracks.length === 0 && !player?.canPlay;
    this.element.classList.toggle('no-clips', tracks.length === 0);
    this.#find.hidden = tracks.length <= MOST_CLIPS_AT_A_GLANCE;
    fill(
      this.#clips,
      this.#listed.map((track) => new Option(track.label, String(tracks.indexOf(track)))),
      new Option('At rest', AT_REST),
    );
    this.playClip(!old ? 0 : oldTrack || !hadClips ? Math.max(0, same) : -1, isPlaying);
    const frame = time * (oldTrack?.frameRate ?? 0);
    this.#change({ time: Math.min(frame / (this.#track?.frameRate ?? 1), player?.duration ?? 0) });
  }

  findClip(): void {
    if (this.#tracks.length > 0) findClip(this.#listed, (track) => this.playClip(this.#tracks.indexOf(track)));
  }

  /** An index that no clip has puts the model at rest. */
  playClip(index: number, isPlaying = true): void {
    const clip = this.#player?.clips[index];
    this.#clips.value = clip ? String(index) : AT_REST;
    this.#clips.title = this.#track?.label ?? '';
    this.#change({ clip, isPlaying, speed: Number(this.#speed.value) });
    this.#form.close();
  }

  togglePlaying(): void {
    this.#change({ isPlaying: !this.#player?.isPlaying });
  }

  step(steps: number): void {
    const { time = 0, duration = 0 } = this.#player ?? {};
    const rate = this.#track?.frameRate ?? 1;
    const stride = duration < 1 ? 1 : Math.ceil(rate / MOST_STEPS_PER_SECOND);
    this.#seekFrame(Math.round(time * rate) + steps * stride);
  }

  /** In a clip that was cut, it first goes to the timeline that clips are cut from. */
  mark(side: 'start' | 'end'): void {
    if (this.#track?.isCut !== false) {
      const source = this.#tracks.findLastIndex(({ isCut }) => !isCut);
      this.playClip(source, false);
    }
    const rate = this.#track?.frameRate;
    if (!this.#player || !rate) return;
    const frame = Math.round(this.#player.time * rate);
    this.#seekFrame(frame);
    this.#form.mark(side, frame, Math.round(this.#player.duration * rate));
    this.#showBands();
  }

  refresh(): void {
    const { time = 0, duration = 0, isPlaying = false } = this.#player ?? {};
    const rate = this.#track?.frameRate ?? 0;
    const [shown, other] = isPlaying ? [this.#pause, this.#play] : [this.#play, this.#pause];
    const hadFocus = document.activeElement === other;
    shown.hidden = false;
    other.hidden = true;
    if (hadFocus) shown.focus();
    this.#play.disabled = !this.#player?.canPlay;
    this.#slider.disabled = duration === 0;
    this.#slider.valueAsNumber = duration === 0 ? 0 : (time / duration) * SLIDER_STEPS;
    const lastFrame = String(Math.round(duration * rate));
    // Figure spaces keep the slider from changing its length.
    this.#frame.textContent = `${String(Math.round(time * rate)).padStart(lastFrame.length, '\u2007')} / ${lastFrame}`;
    this.#clock.textContent = `${time.toFixed(2)} / ${duration.toFixed(2)} s`;
    this.#slider.ariaValueText = `Frame ${this.#frame.textContent.trim()}, ${this.#clock.textContent}`;
  }

  #showBands(): void {
    const { frameRate = 1, cuts = [] } = this.#track ?? {};
    const percent = (seconds: number): string => `${Math.min(1, seconds / (this.#player?.duration || 1)) * 100}%`;
    const band = ([start, end]: number[], className: string): HTMLElement => {
      const element = h('span', className);
      element.style.left = percent(start);
      element.style.right = `calc(100% - ${percent(end)})`;
      return element;
    };
    const marked = this.#form.range?.map((frame) => frame / frameRate);
    fill(
      this.#bands,
      cuts.map((cut) => band(cut, 'cut')),
      marked && band(marked, 'marked'),
    );
  }

  #seekFrame(frame: number): void {
    this.#seek(Math.max(0, Math.min(frame / (this.#track?.frameRate ?? 1), this.#player?.duration ?? 0)));
  }

  #seek(time: number): void {
    this.#change({ isPlaying: false, time });
  }

  #change(changes: Partial<Pick<Player, 'clip' | 'time' | 'speed' | 'isPlaying'>>): void {
    if (this.#player) Object.assign(this.#player, changes);
    this.refresh();
  }
}

import type { LoadOptions } from 'relicmesh';
import type { CameraMode } from '../stage/camera-rig.js';
import type { Feature } from '../stage/exhibit.js';
import type { Stage } from '../stage/stage.js';
import { button, h } from './dom.js';
import { labelOf, numberText } from './text.js';

export type Reading = LoadOptions['blitz3d'];

/** Each feature's key, in the order of their buttons. */
export const FEATURE_KEYS: Record<Feature, string> = {
  wireframe: 'X',
  normals: 'N',
  skeleton: 'B',
  lightmaps: 'L',
  helpers: 'H',
  grid: 'G',
  scenery: 'Y',
  fog: 'M',
  lights: 'I',
};

/** Few models have these, so their buttons take no room from the others. */
const LEVEL_FEATURES: Feature[] = ['scenery', 'fog', 'lights'];

const FLIGHT_HINT = 'Drag to look · W A S D to move · Q E down and up · wheel for speed';

const group = (ariaLabel: string, buttons: HTMLElement[], className = 'group'): HTMLElement =>
  h('div', { className, role: 'group', ariaLabel }, buttons);

/** The controls above the stage. */
export class Toolbar {
  readonly element: HTMLElement;
  /** To lie over the stage. */
  readonly hint = h('p', 'hint');
  readonly #cameras = new Map<CameraMode, HTMLButtonElement>();
  readonly #features = new Map<Feature, HTMLButtonElement>();
  readonly #start = button('Start', () => this.stage.returnToStart(), { icon: 'flag', kind: 'icon', key: 'R' });
  readonly #faithful: HTMLButtonElement;
  readonly #blitz3d: HTMLButtonElement;
  readonly #readings: HTMLElement;

  constructor(
    private readonly stage: Stage,
    private readonly events: { onFeature(): void; onReading(reading: Reading): void },
  ) {
    for (const mode of ['orbit', 'fly'] as const) {
      this.#cameras.set(
        mode,
        button(labelOf(mode), () => this.setCamera(mode), { icon: mode, kind: 'compact', key: 'C' }),
      );
    }
    for (const [feature, key] of Object.entries(FEATURE_KEYS) as [Feature, string][]) {
      this.#features.set(
        feature,
        button(labelOf(feature), () => this.toggle(feature), { icon: feature, kind: 'icon', key }),
      );
    }
    this.#faithful = button('Faithful', () => events.onReading(undefined));
    this.#blitz3d = button('Blitz3D', () => events.onReading('anim'));
    this.#faithful.title = 'Show all that the file says';
    this.#blitz3d.title = "Show what Blitz3D's LoadAnimMesh makes of the file";
    this.#readings = group('Reading', [this.#faithful, this.#blitz3d], 'segments readings');
    this.element = h(
      'div',
      'toolbar',
      group('Camera', [...this.#cameras.values()], 'segments'),
      button('Frame', () => stage.frame(), { icon: 'frame', kind: 'compact', key: 'F' }),
      this.#start,
      group('Show', [...this.#features.values()]),
      this.#readings,
    );
    stage.rig.onSpeedChange = (): void => this.refresh();
    this.showReading(false, undefined);
    this.refresh();
  }

  setCamera(mode: CameraMode): void {
    this.stage.rig.mode = mode;
    this.stage.canvas.focus({ preventScroll: true });
    this.refresh();
  }

  toggle(feature: Feature): void {
    if (!this.stage.exhibit?.has(feature)) return;
    this.stage.setFeature(feature, !this.stage.features[feature]);
    this.refresh();
    this.events.onFeature();
  }

  showReading(isOffered: boolean, reading: Reading): void {
    this.#readings.hidden = !isOffered;
    this.#faithful.ariaPressed = String(!reading);
    this.#blitz3d.ariaPressed = String(Boolean(reading));
  }

  refresh(): void {
    const { rig, exhibit, features } = this.stage;
    const speed = numberText(Number(rig.speed.toPrecision(2)));
    this.hint.textContent = rig.mode === 'fly' ? `${FLIGHT_HINT}: ${speed} units a second` : '';
    this.#start.hidden = !exhibit?.model.start;
    for (const [mode, element] of this.#cameras) element.ariaPressed = String(mode === rig.mode);
    for (const [feature, element] of this.#features) {
      element.disabled = !exhibit?.has(feature);
      element.hidden = element.disabled && LEVEL_FEATURES.includes(feature);
      element.ariaPressed = String(features[feature] && !element.disabled);
    }
  }
}

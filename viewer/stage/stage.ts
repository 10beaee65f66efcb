// The canvas. It draws only while something changes.

import type { Diagnostic, Scene } from 'relicmesh';
import { Reporter } from 'relicmesh';
import { sceneToThree } from 'relicmesh/three';
import { type Light, MathUtils, Raycaster, Scene as ThreeScene, Vector2, type Vector3, WebGLRenderer } from 'three';
import { CameraRig } from './camera-rig.js';
import { Exhibit, type Feature } from './exhibit.js';
import { addLamps } from './lamps.js';
import type { Hit, Picked } from './picking.js';

export interface StageEvents {
  onPick(picked: Picked | undefined): void;
  onFlightWanted(): void;
  onDraw(): void;
}

// A press that moves further than this is a drag.
const CLICK_PIXELS = 4;
// A click this near to an entity's dot is on it.
const DOT_PIXELS = 9;
// After a stall, such as a hidden tab, time does not leap.
const LONGEST_STEP_SECONDS = 0.25;
const MOST_PIXEL_RATIO = 2;

export class Stage {
  readonly canvas = document.createElement('canvas');
  readonly rig = new CameraRig(
    this.canvas,
    () => this.#redraw(),
    () => this.events.onFlightWanted(),
  );
  /** They last from one model to the next. */
  readonly features: Record<Feature, boolean> = {
    wireframe: false,
    normals: false,
    skeleton: false,
    lightmaps: true,
    helpers: false,
    grid: true,
    scenery: true,
    fog: true,
    lights: true,
  };
  exhibit?: Exhibit;
  readonly #renderer = new WebGLRenderer({ canvas: this.canvas, antialias: true });
  readonly #scene = new ThreeScene();
  readonly #lamps: Light[] = addLamps(this.#scene, this.rig.camera);
  #isDrawDue = false;
  /** When the last frame was, while there is motion. */
  #movingSince?: number;

  constructor(private readonly events: StageEvents) {
    const { canvas } = this;
    canvas.tabIndex = 0;
    canvas.ariaLabel = 'The model. The arrow keys turn the view.';
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener('webglcontextrestored', () => this.#redraw());
    canvas.addEventListener('dblclick', (event) => this.#closeIn(event));
    canvas.addEventListener('pointerdown', (down) => {
      canvas.focus({ preventScroll: true });
      canvas.addEventListener('pointerup', (up) => this.#release(down, up), { once: true });
    });
  }

  /** The diagnostics tell what three.js cannot draw of the scene. */
  async show(scene: Scene, keepsView: boolean): Promise<{ exhibit: Exhibit; diagnostics: Diagnostic[] }> {
    const report = new Reporter();
    const model = await sceneToThree(scene, { report });
    const exhibit = new Exhibit(scene, model, () => this.#redraw());
    for (const [feature, isOn] of Object.entries(this.features)) exhibit.show(feature as Feature, isOn);
    if (keepsView && this.exhibit) exhibit.takeOver(this.exhibit);
    else {
      this.rig.reset(exhibit.outline(), exhibit.extent(), model.start);
      this.#showFirstView(exhibit);
    }
    this.#replaceExhibit(exhibit);
    return { exhibit, diagnostics: report.diagnostics };
  }

  clear(): void {
    this.#replaceExhibit(undefined);
  }

  setFeature(feature: Feature, isOn: boolean): void {
    this.features[feature] = isOn;
    this.exhibit?.show(feature, isOn);
  }

  /** Takes its background from the style sheet. */
  applyTheme(): void {
    this.#renderer.setClearColor(getComputedStyle(this.canvas).backgroundColor);
    this.#redraw();
  }

  frame(): void {
    const { exhibit } = this;
    // From a player's height, a whole level would be seen edge on.
    if (exhibit) this.#frame(exhibit, exhibit.model.start && !exhibit.selection ? exhibit.firstDirection() : undefined);
  }

  /** Back to the view that the model opened with. */
  returnToStart(): void {
    if (this.exhibit) this.#showFirstView(this.exhibit);
  }

  /** The view, without the marks of the selection. */
  picture(): Promise<Blob> {
    const selection = this.exhibit?.selection;
    this.exhibit?.select(undefined);
    this.#draw(0);
    this.exhibit?.select(selection);
    return new Promise((resolve, reject) => {
      this.canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error('The browser could not make a picture.'))));
    });
  }

  #showFirstView(exhibit: Exhibit): void {
    const { start } = exhibit.model;
    exhibit.restoreScenery();
    if (start) this.rig.place(start.eye, start.target);
    else this.#frame(exhibit, exhibit.firstDirection());
  }

  #frame(exhibit: Exhibit, direction?: Vector3): void {
    const points = exhibit.outline();
    this.rig.frame(points, direction);
    exhibit.clearSight(this.rig.camera.position, points);
  }

  /** Within a level, the node under the pointer may be the whole room, and framing that would leave it. */
  #closeIn(event: MouseEvent): void {
    const { exhibit, rig } = this;
    const isWithin = rig.mode === 'fly' || exhibit?.bounds.containsPoint(rig.camera.position);
    const hit = isWithin && this.#hitAt(event);
    if (hit) rig.closeInOn(hit.point);
    else if (!isWithin) this.frame();
  }

  /** The old one is freed only after the new one is drawn, so that the shaders that they share are kept. */
  #replaceExhibit(exhibit: Exhibit | undefined): void {
    const old = this.exhibit;
    old?.root.removeFromParent();
    this.exhibit = exhibit;
    if (exhibit) this.#scene.add(exhibit.root);
    this.#draw(0);
    old?.dispose();
    this.#showMemory();
  }

  #release(down: PointerEvent, up: PointerEvent): void {
    if (down.button !== 0 || Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > CLICK_PIXELS) return;
    this.events.onPick(this.#hitAt(up));
  }

  #hitAt({ offsetX, offsetY }: MouseEvent): Hit | undefined {
    const { clientWidth, clientHeight } = this.canvas;
    const { camera } = this.rig;
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight), camera);
    return this.exhibit?.pick(caster, (MathUtils.degToRad(camera.fov) * DOT_PIXELS) / clientHeight);
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.#renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, MOST_PIXEL_RATIO));
    this.rig.camera.aspect = clientWidth / clientHeight;
    this.#draw(0);
  }

  #redraw(): void {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame((now) => {
      const isMoving = this.#draw(Math.min((now - (this.#movingSince ?? now)) / 1000, LONGEST_STEP_SECONDS));
      this.#movingSince = isMoving ? now : undefined;
      this.#isDrawDue = false;
      if (isMoving) this.#redraw();
    });
  }

  /** Whether anything is in motion. */
  #draw(seconds: number): boolean {
    const isFlying = this.rig.advance(seconds);
    this.exhibit?.advance(seconds, this.rig.camera.position);
    const { fog, isLit = false } = this.exhibit?.atmosphere ?? {};
    this.#scene.fog = fog ?? null;
    this.#scene.background = fog?.color ?? null;
    for (const lamp of this.#lamps) lamp.visible = !isLit;
    this.#renderer.render(this.#scene, this.rig.camera);
    this.#showMemory();
    this.events.onDraw();
    return isFlying || this.exhibit?.player.isPlaying === true;
  }

  /** What the renderer holds on the GPU, where tests and developer tools can watch it for leaks. */
  #showMemory(): void {
    const { geometries, textures } = this.#renderer.info.memory;
    const memory = `${geometries} geometries, ${textures} textures`;
    if (this.canvas.dataset.memory !== memory) this.canvas.dataset.memory = memory;
  }
}

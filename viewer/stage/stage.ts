// The canvas. It draws only while something changes.

import type { Diagnostic, Scene } from 'relicmesh';
import { Reporter } from 'relicmesh';
import { sceneToThree } from 'relicmesh/three';
import { Raycaster, Scene as ThreeScene, Vector2, WebGLRenderer } from 'three';
import { CameraRig } from './camera-rig.js';
import { Exhibit, type Feature, type Picked } from './exhibit.js';
import { firstDirection, meshesUnder } from './framing.js';
import { addLamps } from './lamps.js';

export interface StageEvents {
  onPick(picked: Picked | undefined): void;
  onFlightWanted(): void;
  onDraw(): void;
}

// A press that moves further than this is a drag.
const CLICK_PIXELS = 4;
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
  };
  exhibit?: Exhibit;
  readonly #renderer = new WebGLRenderer({ canvas: this.canvas, antialias: true });
  readonly #scene = new ThreeScene();
  #isDrawDue = false;
  /** When the last frame was, while there is motion. */
  #movingSince?: number;

  constructor(private readonly events: StageEvents) {
    const { canvas } = this;
    canvas.tabIndex = 0;
    canvas.ariaLabel = 'The model. The arrow keys turn the view.';
    addLamps(this.#scene, this.rig.camera);
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener('webglcontextrestored', () => this.#redraw());
    canvas.addEventListener('dblclick', () => this.frame());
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
    if (!keepsView || !this.exhibit)
      this.rig.reset(exhibit.outline(), exhibit.extent(), firstDirection(meshesUnder(model.scene)));
    for (const [feature, isOn] of Object.entries(this.features)) exhibit.show(feature as Feature, isOn);
    if (keepsView && this.exhibit) exhibit.takeOver(this.exhibit);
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
    if (this.exhibit) this.rig.frame(this.exhibit.outline());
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
    const { clientWidth, clientHeight } = this.canvas;
    const ray = new Raycaster();
    ray.setFromCamera(
      new Vector2((2 * up.offsetX) / clientWidth - 1, 1 - (2 * up.offsetY) / clientHeight),
      this.rig.camera,
    );
    this.events.onPick(this.exhibit?.pick(ray));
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
    this.exhibit?.advance(seconds);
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

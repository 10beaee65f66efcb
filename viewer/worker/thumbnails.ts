// Thumbnails are drawn in the worker, so that the page never waits for their shaders and textures.

import type { Scene } from 'relicmesh';
import type { ThreeModel } from 'relicmesh/three';
import { sceneToThree } from 'relicmesh/three';
import { Color, PerspectiveCamera, Scene as ThreeScene, WebGLRenderer } from 'three';
import { FIELD_OF_VIEW, firstDirection, framePoints, meshesUnder, samplePoints } from '../stage/framing.js';
import { addLamps, OwnLights } from '../stage/lamps.js';
import { Player } from '../stage/player.js';
import { sceneryInTheWay, subjectOf } from '../stage/scenery.js';

const SIZE = 112;
const FILL = 0.88;
// One shade serves both themes, and shows additive surfaces.
const BACKGROUND = 0x5b6472;

export class ThumbnailPainter {
  readonly #canvas = new OffscreenCanvas(SIZE, SIZE);
  readonly #renderer = new WebGLRenderer({ canvas: this.#canvas, antialias: true });
  readonly #scene = new ThreeScene();
  readonly #camera = new PerspectiveCamera(FIELD_OF_VIEW);
  /** Kept until the next is drawn, so that the shaders that they share are not compiled again. */
  #previous?: ThreeModel;

  constructor() {
    this.#scene.background = new Color(BACKGROUND);
    addLamps(this.#scene, this.#camera);
  }

  /** Undefined for a model with nothing to draw. */
  async paint(source: Scene): Promise<Blob | undefined> {
    const model = await sceneToThree(source);
    new OwnLights(model.scene).switchOff();
    // The pose at rest is often not one that the game ever shows.
    new Player(model).time = 0;
    const meshes = meshesUnder(model.scene);
    const subject = subjectOf(meshes);
    const points = samplePoints(subject);
    if (points.length === 0) return undefined;
    const target = framePoints(this.#camera, points, firstDirection(subject, model.front), FILL);
    const distance = target.distanceTo(this.#camera.position);
    for (const mesh of sceneryInTheWay(meshes, this.#camera.position, points)) mesh.visible = false;
    this.#camera.near = distance / 100;
    this.#camera.far = distance * 4;
    this.#camera.updateProjectionMatrix();
    this.#renderer.render(this.#scene.add(model.scene), this.#camera);
    model.scene.removeFromParent();
    this.#previous?.dispose();
    this.#previous = model;
    return this.#canvas.convertToBlob();
  }
}

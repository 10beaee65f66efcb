// Where the clips put each node. They all play at once, since Blender gives each object a clip of its own.
import { getOrCreate, maxOf } from '../../../../core/collections.js';
import { compose, identityMatrix, type Mat4, multiply, type Transform } from '../../../../core/math/matrix.js';
import { FRAME_RATE } from '../../../../formats/gma/rules/curves.js';
import { poseAt, sampleChannel, valueWidth } from '../../../../scene/animation/pose.js';
import { parentsOf, worldMatrices } from '../../../../scene/traverse.js';
import type { Channel, Clip, Scene, SceneNode } from '../../../../scene/types.js';

/** A loop lasts whole seconds. Keys from Blender's frame 1 on end just after one. */
export const OVERHANG = 0.1;
const LONGEST_LOOP = 2 ** 20;
const LEAST_CHANGE = 1e-5;

const wholeSeconds = (channels: Channel[]): number =>
  Math.min(
    LONGEST_LOOP,
    maxOf(channels, ({ times }) => Math.max(1, Math.ceil(times[times.length - 1] - OVERHANG))),
  );

const endOf = (channels: Channel[]): number => maxOf(channels, ({ times }) => times[times.length - 1]);

/** For the second game, whose loops last any number of frames. */
function exactSeconds(channels: Channel[]): number {
  const end = Math.min(LONGEST_LOOP, endOf(channels));
  const overhangs = end > 1 && end % 1 <= OVERHANG && channels.every(({ times }) => times[0] > 0);
  return channels.length === 0
    ? 0
    : overhangs
      ? Math.floor(end)
      : Math.max(1, Math.round(end * FRAME_RATE)) / FRAME_RATE;
}

function varies({ path, interpolation, values }: Channel): boolean {
  const width = valueWidth(path);
  const isCubic = interpolation === 'cubic';
  const still = (at: number): number => {
    if (!isCubic) return values[at % width];
    return Math.floor(at / width) % 3 === 1 ? values[width + (at % width)] : 0;
  };
  return values.some((value, at) => Math.abs(value - still(at)) > LEAST_CHANGE * (1 + Math.abs(value)));
}

export class Timeline {
  /** At 0 s. */
  readonly worlds: Map<SceneNode, Mat4>;
  /** The length of the stage's loop, or 0 if only scenery moves. */
  readonly stageSeconds: number;
  readonly #parents: Map<SceneNode, SceneNode>;
  readonly #lengthOf: (channels: Channel[]) => number;
  readonly #start: Map<SceneNode, Transform>;
  readonly #moving = new Map<SceneNode, Channel[]>();
  /** For each node, the nearest at or above it that has moving keys. */
  readonly #movers = new Map<SceneNode | undefined, SceneNode | undefined>();
  /** The length of the clip that a channel of the stage is in. */
  readonly #periods = new Map<Channel, number>();

  /** `onStage` are the nodes that place something other than scenery. Of two clips that move one thing, the first counts. */
  constructor(
    scene: Scene,
    onStage: SceneNode[],
    hasWholeSeconds: boolean,
    onOverruled: (clip: Clip, node: SceneNode) => void,
  ) {
    this.#lengthOf = hasWholeSeconds ? wholeSeconds : exactSeconds;
    this.#parents = parentsOf(scene);
    const relevant = new Set(onStage);
    for (const node of relevant) relevant.add(this.#parents.get(node) ?? node);
    const chosen = new Map<SceneNode, Channel[]>();
    for (const clip of scene.clips) {
      const moving = clip.channels.filter((channel) => {
        const own = getOrCreate(chosen, channel.node, () => []);
        const isFirst = own.every(({ path }) => path !== channel.path);
        if (isFirst) own.push(channel);
        else if (varies(channel)) onOverruled(clip, channel.node);
        return isFirst && varies(channel);
      });
      for (const channel of moving) getOrCreate(this.#moving, channel.node, () => []).push(channel);
      const ofStage = moving.filter(({ node }) => relevant.has(node));
      const period = this.#lengthOf(ofStage);
      for (const channel of ofStage) this.#periods.set(channel, period);
    }
    this.stageSeconds = maxOf(this.#periods.values(), (period) => period);
    this.#start = poseAt({ name: '', channels: [...chosen.values()].flat() }, 0);
    this.worlds = worldMatrices(scene, this.#start);
    for (const node of this.worlds.keys())
      this.#movers.set(node, this.#moving.has(node) ? node : this.#movers.get(this.#parents.get(node)));
  }

  /** A node's own transform at 0 s. */
  startOf(node: SceneNode): Transform {
    return this.#start.get(node) ?? node;
  }

  hasKeys(node: SceneNode): boolean {
    return this.#moving.has(node);
  }

  moves(node: SceneNode): boolean {
    return this.#movers.get(node) !== undefined;
  }

  /** The moving channels of a node and of those above it. */
  channelsOf(node: SceneNode): Channel[] {
    return this.chainOf(node).flatMap((link) => this.#moving.get(link) ?? []);
  }

  /** How long a piece of scenery moves for. */
  secondsOf(node: SceneNode): number {
    return this.#lengthOf(this.channelsOf(node));
  }

  /** The length of the longest clip that moves a node of the stage. */
  periodOf(node: SceneNode): number {
    return maxOf(this.channelsOf(node), (channel) => this.#periods.get(channel) ?? 0) || this.secondsOf(node);
  }

  /** The time of the last key that moves a node. */
  endOf(node: SceneNode): number {
    return Math.min(LONGEST_LOOP, endOf(this.channelsOf(node)));
  }

  /** The node and those above it, as far as the last that moves. */
  chainOf(node: SceneNode): SceneNode[] {
    const chain: SceneNode[] = [];
    for (let link: SceneNode | undefined = node; link && this.moves(link); link = this.#parents.get(link))
      chain.push(link);
    return chain;
  }

  /** Within a loop of `length` seconds, in which a clip repeats if it fits a whole number of times. */
  worldAt(node: SceneNode, seconds: number, length: number): Mat4 {
    const chain = this.chainOf(node);
    const base = chain.length > 0 ? this.#parents.get(chain[chain.length - 1]) : node;
    return chain.reduceRight(
      (world, link) => {
        const { translation, rotation, scale } = this.startOf(link);
        const local = { translation, rotation, scale };
        for (const channel of this.#moving.get(link) ?? []) {
          const period = this.#periods.get(channel) ?? length;
          const fits = length > period && Math.abs(length / period - Math.round(length / period)) < 1e-6;
          const repeats = fits && seconds > 0 ? Math.ceil(seconds / period) - 1 : 0;
          Object.assign(local, { [channel.path]: sampleChannel(channel, seconds - repeats * period) });
        }
        return multiply(world, compose(local));
      },
      (base && this.worlds.get(base)) ?? identityMatrix(),
    );
  }
}

// What lies above and below a place in a map, for putting a player there.
import { add, cross, lengthOf, scaled, subtract, type Vec3, vec3At } from '../../../../core/math/vector.js';
import { flattenScene } from '../../../../scene/geometry/bake.js';
import type { Primitive, Scene } from '../../../../scene/types.js';
import { levelLookOf } from '../../rules/keywords.js';

/** In the game's units, as all lengths here. The game's own spawn points are about this high above their floors. */
const SPAWN_HEIGHT = 2;
const HIGHEST_SPAWN = 10;
/** A spawn point that stands on the floor may be this far in it. */
const TOLERANCE = 0.05;
/** A floor that is less than this above a player's feet leaves no room. */
const HEADROOM = 1.5;
const MOST_TRIED = 200;

interface Hit {
  /** Above the place; negative below it. */
  height: number;
  facesUp: boolean;
}

export class Floors {
  readonly #solids: Primitive[];

  constructor(
    map: Scene,
    private readonly mapScale: number,
  ) {
    const isSolid = (name: string): boolean =>
      !/noclip/i.test(name) && (!levelLookOf(name).hidden || /barrier/i.test(name));
    this.#solids = flattenScene(map).flatMap(({ node, primitives }) => (isSolid(node.name) ? primitives : []));
  }

  /** What is wrong with a place for a player, as the end of a sentence. */
  faultAt(place: Vec3): string | undefined {
    const hits = this.#hitsAt(scaled(place, 1 / this.mapScale));
    // Where a solid stands on the floor, its underside is in the floor's plane.
    const below = hits.findLast(({ height }) => height <= TOLERANCE);
    const above = hits.find(({ height }) => height > TOLERANCE);
    if (above?.facesUp && (!below?.facesUp || above.height < HEADROOM)) return 'is inside the map, or under its floor';
    if (!below) return 'has no floor below it';
    return -below.height > HIGHEST_SPAWN ? `is ${(-below.height).toFixed(1)} units above the floor` : undefined;
  }

  /** A place above a large, low piece of floor. */
  findSpawn(): Vec3 | undefined {
    const floors: { centre: Vec3; area: number }[] = [];
    for (const { positions, indices } of this.#solids) {
      for (let at = 0; at < indices.length; at += 3) {
        const [a, b, c] = [0, 1, 2].map((corner) => scaled(vec3At(positions, indices[at + corner] * 3), this.mapScale));
        const normal = cross(subtract(b, a), subtract(c, a));
        if (normal[1] > 0.8 * lengthOf(normal))
          floors.push({ centre: scaled(add(add(a, b), c), 1 / 3), area: normal[1] });
      }
    }
    const largest = floors.sort((a, b) => b.area - a.area).slice(0, MOST_TRIED);
    const isLarge = ({ area }: { area: number }): boolean => area >= largest[0].area / 4;
    // A roof is as large as the floor under it.
    const tried = [...largest.filter(isLarge).sort((a, b) => a.centre[1] - b.centre[1]), ...largest];
    return tried.map(({ centre }) => add(centre, [0, SPAWN_HEIGHT, 0])).find((place) => !this.faultAt(place));
  }

  /** From the lowest up. Of two at one height, the one that faces up is first. */
  #hitsAt([x, y, z]: Vec3): Hit[] {
    const hits: Hit[] = [];
    for (const { positions: p, indices } of this.#solids) {
      const side = (from: number, to: number): number =>
        (p[from + 2] - z) * (p[to] - x) - (p[from] - x) * (p[to + 2] - z);
      for (let at = 0; at < indices.length; at += 3) {
        const [a, b, c] = [indices[at] * 3, indices[at + 1] * 3, indices[at + 2] * 3];
        const [u, v, w] = [side(b, c), side(c, a), side(a, b)];
        const area = u + v + w;
        if (area === 0 || u / area < 0 || v / area < 0 || w / area < 0) continue;
        const height = ((u * p[a + 1] + v * p[b + 1] + w * p[c + 1]) / area - y) * this.mapScale;
        hits.push({ height: Math.round(height * 1000) / 1000, facesUp: area > 0 });
      }
    }
    return hits.sort((a, b) => a.height - b.height || Number(b.facesUp) - Number(a.facesUp));
  }
}

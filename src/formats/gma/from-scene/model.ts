import { getOrCreate, sumOf } from '../../../core/collections.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { add, lengthOf, lerp, scaled, subtract, type Vec3, vec3At } from '../../../core/math/vector.js';
import { SCENE } from '../../../scene/codes.js';
import { boundsOf, extremesOf, vertexCount } from '../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import {
  isPooled,
  KIND_FLAGS,
  LAYERS_PER_SHAPE,
  MODEL_FLAG,
  type ModelKind,
  NO_LAYER,
  rowsOf,
} from '../document/layout.js';
import type { GmaLayer, GmaModel, GmaShape } from '../document/types.js';
import { attributeMask, fitsSixteenBits } from '../document/vertices.js';
import type { ModelExtras } from '../extras.js';
import type { GmaJob } from '../options.js';
import { type LayerPlan, type MaterialPlan, sparePlans } from './materials.js';
import { displayListOf, poolOf, type ShapeSource, shapeSourceOf, stripLists, verticesOf } from './meshes.js';
import { countBlendedVertices, type ModelBone, type Piece, stitchingPieces, unsetSlots } from './skins.js';

const ROUNDS = 12;
/** Covers the rounding of the radius to 32 bits. */
const MARGIN = 1 + 2 ** -20;

export function centreOf(pointSets: Float32Array[]): Vec3 {
  const { min, max } = boundsOf(extremesOf(pointSets));
  return scaled(add(min, max), 0.5);
}

function farthestFrom(centre: Vec3, pointSets: Float32Array[]): Vec3 {
  const [x, y, z] = centre;
  let farthest = centre;
  let most = 0;
  for (const points of pointSets) {
    for (let at = 0; at < points.length; at += 3) {
      const square = (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2;
      if (square <= most) continue;
      most = square;
      farthest = vec3At(points, at);
    }
  }
  return farthest;
}

/** A sphere that holds every point, as centre and radius. From the box's centre it edges towards the farthest point. */
export function boundingSphere(pointSets: Float32Array[], slack: number): Float32Array {
  let centre = centreOf(pointSets);
  let best = [...centre, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    centre = vec3At(Float32Array.from(centre), 0);
    const farthest = farthestFrom(centre, pointSets);
    const radius = lengthOf(subtract(farthest, centre));
    if (radius < best[3]) best = [...centre, radius];
    centre = lerp(centre, farthest, 0.15 * 0.75 ** round);
  }
  return Float32Array.of(best[0], best[1], best[2], best[3] * MARGIN + slack);
}

export interface ModelSource {
  name: string;
  kind: ModelKind;
  /** In model space. */
  primitives: Primitive[];
  /** Those of a stitching or skin model. */
  bones?: ModelBone[];
  kept: ModelExtras;
}

/** What a surface's geometry adds to a shape. */
type ShapeGeometry = Partial<GmaShape> & { surface: ShapeSource };

interface Body extends Pick<GmaModel, 'pool'> {
  shapes: ShapeGeometry[];
  isSixteenBit: boolean;
}

/** How far rounding to 16 bits can move a vertex. */
const ROUNDING_SLACK = 1 / 8192;

/** The model's layers, each once, in the order that they had; and the place of each plan among them. */
function layerTableOf(plans: LayerPlan[]): { layers: GmaLayer[]; places: Map<LayerPlan, number> } {
  const placeBefore = ({ kept }: LayerPlan): number => kept?.layer.index ?? NO_LAYER;
  const layers: GmaLayer[] = [];
  const known = new Map<string, number>();
  const places = new Map<LayerPlan, number>();
  for (const plan of plans.toSorted((a, b) => placeBefore(a) - placeBefore(b))) {
    const append = (): number => layers.push({ ...plan.layer, index: layers.length }) - 1;
    places.set(plan, getOrCreate(known, JSON.stringify(plan.layer), append));
  }
  return { layers, places };
}

function inlineBody({ name, bones, kept }: ModelSource, surfaces: ShapeSource[], { report }: GmaJob): Body {
  const count = bones ? sumOf(surfaces, ({ primitive }) => countBlendedVertices(primitive)) : 0;
  report.add(GMA.WEIGHTS_DROPPED, `${quote(name)} has ${plural(count, 'vertex', 'vertices')} on several bones.`, {
    count,
  });
  const parts = surfaces.flatMap((surface) => {
    const pieces: Piece[] = bones
      ? stitchingPieces(surface.primitive, bones)
      : [{ primitive: surface.primitive, slots: unsetSlots() }];
    return pieces.map(({ primitive, slots, selectors }) => {
      const vertices = {
        ...verticesOf(primitive, surface.style.attributes),
        ...(selectors && { selector: selectors }),
      };
      return { surface, slots, vertices, indices: primitive.indices };
    });
  });
  const isSixteenBit = kept.sixteenBit === true && parts.every(({ vertices }) => fitsSixteenBits(vertices));
  if (kept.sixteenBit && !isSixteenBit) report.add(GMA.FLOATS_USED, `${quote(name)} has outgrown 16 bits.`);
  const shapes = parts.map(({ surface, slots, vertices, indices }) => ({
    surface,
    slots,
    attributes: attributeMask(...Object.keys(vertices)),
    lists: stripLists(indices).map((strips) => strips && displayListOf(strips, vertices, isSixteenBit)),
  }));
  return { shapes, isSixteenBit };
}

function pooledBody({ kind, bones, kept }: ModelSource, surfaces: ShapeSource[], { options }: GmaJob): Body {
  const pool = poolOf(surfaces, bones);
  if (!bones && (kept.statesOffsets || options.game === 'fzero'))
    Object.assign(pool, { weights: [], parents: new Int16Array() });
  let first = 0;
  const shapes = surfaces.map((surface) => {
    const strips = stripLists(surface.primitive.indices, first);
    first += vertexCount(surface.primitive);
    return { surface, strips };
  });
  // Only Super Monkey Ball takes the flag on a pool of floats, so it stays only where it was.
  return { pool, shapes, isSixteenBit: kind === 'effective' && kept.kind === kind && kept.sixteenBit === true };
}

function shapeOf({ surface, ...geometry }: ShapeGeometry, places: Map<LayerPlan, number>): GmaShape {
  const { plan, style, primitive } = surface;
  return {
    ...style,
    layerCount: plan.layers.length,
    layers: Array.from({ length: LAYERS_PER_SHAPE }, (_, place) => places.get(plan.layers[place]) ?? NO_LAYER),
    slots: unsetSlots(),
    sortPoint: Float32Array.from(centreOf([primitive.positions])),
    lists: [],
    strips: [],
    ...geometry,
  };
}

function reportDroppedAttributes(
  name: string,
  given: Primitive,
  { plan, primitive }: ShapeSource,
  { report }: GmaJob,
): void {
  const drop = (what: string): void => report.add(SCENE.FEATURE_DROPPED, `${quote(name)} loses ${what}.`);
  if (given.tangents && !primitive.tangents) drop('its tangents');
  if (!given.tangents && plan.style.attributes & attributeMask('normalFrame'))
    drop('the tangents that the scene lacks');
  if (!plan.isKept && given.uvs.length > Math.max(1, primitive.uvs.length)) drop('a UV set that no texture reads');
}

export function buildModel(source: ModelSource, planOf: (primitive: Primitive) => MaterialPlan, job: GmaJob): GmaModel {
  const { name, kind, primitives, bones = [], kept } = source;
  const all = primitives.map((primitive) => {
    const surface = shapeSourceOf(primitive, planOf(primitive), isPooled(kind));
    reportDroppedAttributes(name, primitive, surface, job);
    return surface;
  });
  const surfaces = all.toSorted((a, b) => Number(a.plan.translucent) - Number(b.plan.translucent));
  const { pool, shapes, isSixteenBit } = (isPooled(kind) ? pooledBody : inlineBody)(source, surfaces, job);
  const { layers, places } = layerTableOf([...surfaces.flatMap(({ plan }) => plan.layers), ...sparePlans(kept)]);
  const group = (translucent: boolean): GmaShape[] =>
    shapes.filter(({ surface }) => surface.plan.translucent === translucent).map((shape) => shapeOf(shape, places));
  return {
    flags: KIND_FLAGS[kind] | (isSixteenBit ? MODEL_FLAG.SIXTEEN_BIT : 0),
    sphere: boundingSphere(
      surfaces.map(({ primitive }) => primitive.positions),
      isSixteenBit ? ROUNDING_SLACK : 0,
    ),
    unknown1f: 0,
    unknown24: 0,
    slots: shapes[0]?.slots ?? unsetSlots(),
    unknown30: [0, 0, 0, 0],
    layers,
    matrices: bones.map(({ matrix }) => rowsOf(matrix)),
    opaqueShapes: group(false),
    translucentShapes: group(true),
    pool,
  };
}

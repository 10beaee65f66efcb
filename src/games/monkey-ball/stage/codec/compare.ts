// Whether two models are the same, although their strips and the order of their vertices may differ.

import { groupBy } from '../../../../core/collections.js';
import { Reporter } from '../../../../core/diagnostics.js';
import { kindOf, shapesOf } from '../../../../formats/gma/document/layout.js';
import type { GmaModel, GmaShape } from '../../../../formats/gma/document/types.js';
import { DEFAULT_STYLE } from '../../../../formats/gma/extras.js';
import type { GmaJob } from '../../../../formats/gma/options.js';
import { primitivesOfShapes } from '../../../../formats/gma/to-scene/meshes.js';
import { bindMatricesOf } from '../../../../formats/gma/to-scene/skeleton.js';
import { gather } from '../../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../../scene/types.js';
import { identify, trianglesOf } from '../rules/shapes.js';

/** Blender stores normals coarsely, and colours in bytes. */
const TOLERANCES = { normal: 0.05, uv: 2e-4, color: 0.01 };
/** More triangles than this in one place are not worth pairing up. */
const MOST_IN_ONE_PLACE = 16;

interface Face {
  key: string;
  /** Its corners' normals and UVs, and their colours, each in multiples of its tolerance. */
  values: number[];
  colors: number[];
}

/** By the shapes' numbers, at rest. A shape without vertices has none. */
function primitivesByShape(model: GmaModel, job: GmaJob): (Primitive | undefined)[] {
  const report = new Reporter();
  const matrices = ['skin', 'stitching'].includes(kindOf(model)) ? bindMatricesOf(model, '', report) : undefined;
  return primitivesOfShapes(model, '', matrices, { ...job, report });
}

export const primitivesOf = (model: GmaModel, job: GmaJob): Primitive[] =>
  primitivesByShape(model, job).flatMap((part) => part ?? []);

function lookOf(shape: GmaShape, { layers, translucentShapes }: GmaModel): string {
  const style = Object.keys(DEFAULT_STYLE).map((key) => (key === 'attributes' ? 0 : shape[key as keyof GmaShape]));
  const used = shape.layers.slice(0, shape.layerCount).flatMap((index) => layers[index] ?? []);
  const records = used.map((layer) => Object.entries({ ...layer, index: 0 }).sort());
  return JSON.stringify([style, records, translucentShapes.includes(shape)]);
}

function facesOf(model: GmaModel, looks: Map<string, number>, job: GmaJob): Face[] {
  const shapes = shapesOf(model);
  return primitivesByShape(model, job).flatMap((primitive, number) => {
    if (!primitive) return [];
    const look = lookOf(shapes[number], model);
    if (!looks.has(look)) looks.set(look, looks.size);
    const { normals, uvs, colors, indices } = primitive;
    return trianglesOf([primitive]).flatMap((corners, i): Face | [] => {
      const found = identify(corners);
      if (!found) return [];
      const vertices = [0, 1, 2].map((step) => indices[3 * i + ((found.first + step) % 3)]);
      const of = (values: Float32Array | undefined, width: number, tolerance: number): number[] =>
        values ? Array.from(gather(values, width, vertices), (value) => value / tolerance) : [];
      return {
        key: `${looks.get(look)} ${found.key}`,
        values: [...of(normals, 3, TOLERANCES.normal), ...uvs.flatMap((set) => of(set, 2, TOLERANCES.uv))],
        colors: of(colors[0], 4, TOLERANCES.color),
      };
    });
  });
}

function covers(faces: Face[], others: Face[], fields: ('values' | 'colors')[]): boolean {
  const byKey = groupBy(faces, ({ key }) => key);
  const isNear = (a: number[], b: number[]): boolean =>
    a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) <= 1);
  return others.every((other) =>
    byKey
      .get(other.key)
      ?.slice(0, MOST_IN_ONE_PLACE)
      .some((face) => fields.every((field) => isNear(face[field], other[field]))),
  );
}

export function differenceOf(a: GmaModel, b: GmaModel, job: GmaJob): 'none' | 'colors' | 'more' {
  const looks = new Map<string, number>();
  const first = facesOf(a, looks, job);
  const second = facesOf(b, looks, job);
  const agreeIn = (...fields: ('values' | 'colors')[]): boolean =>
    covers(first, second, fields) && covers(second, first, fields);
  return agreeIn('values', 'colors') ? 'none' : agreeIn('values') ? 'colors' : 'more';
}

// Whether two models are the same, although their strips and the order of their vertices may differ.

import { groupBy } from '../../../../core/collections.js';
import { quote, Reporter } from '../../../../core/diagnostics.js';
import type { FoundFile } from '../../../../core/files/file-source.js';
import { fileNameOf } from '../../../../core/files/paths.js';
import { recover } from '../../../../core/recover.js';
import { kindOf, shapesOf } from '../../../../formats/gma/document/layout.js';
import { readGma } from '../../../../formats/gma/document/read.js';
import type { GmaDocument, GmaModel, GmaShape } from '../../../../formats/gma/document/types.js';
import { DEFAULT_STYLE } from '../../../../formats/gma/extras.js';
import type { GmaJob } from '../../../../formats/gma/options.js';
import { textOfName } from '../../../../formats/gma/rules/names.js';
import { readReplaced } from '../../../../formats/gma/rules/replaced.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import type { StageDocument } from '../../../../formats/gma/stage/document/types.js';
import { namesIn } from '../../../../formats/gma/stage/document/write-shared.js';
import { primitivesOfShapes } from '../../../../formats/gma/to-scene/meshes.js';
import { bindMatricesOf } from '../../../../formats/gma/to-scene/skeleton.js';
import { gather } from '../../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../../scene/types.js';
import { definitionIn } from '../rules/files.js';
import { identify, shapeChecksum, trianglesOf } from '../rules/shapes.js';

/** Blender stores normals coarsely, and colours in bytes. */
const TOLERANCES = { normal: 0.05, uv: 2e-4, color: 0.01 };
/** More triangles than this in one place are not worth pairing up. */
const MOST_NAMESAKES = 16;

interface Face {
  key: string;
  /** Its corners' normals and UVs, and their colours, each in multiples of its tolerance. */
  values: number[];
  colors: number[];
}

/** One for each shape that has vertices, at rest. */
export function primitivesOf(model: GmaModel, job: GmaJob): (Primitive | undefined)[] {
  const report = new Reporter();
  const matrices = ['skin', 'stitching'].includes(kindOf(model)) ? bindMatricesOf(model, '', report) : undefined;
  return primitivesOfShapes(model, '', matrices, { ...job, report });
}

function lookOf(shape: GmaShape, { layers, translucentShapes }: GmaModel): string {
  const style = Object.keys(DEFAULT_STYLE).map((key) => (key === 'attributes' ? 0 : shape[key as keyof GmaShape]));
  const used = shape.layers.slice(0, shape.layerCount).flatMap((index) => layers[index] ?? []);
  const records = used.map((layer) => Object.entries({ ...layer, index: 0 }).sort());
  return JSON.stringify([style, records, translucentShapes.includes(shape)]);
}

function facesOf(model: GmaModel, looks: Map<string, number>, job: GmaJob): Face[] {
  const shapes = shapesOf(model);
  return primitivesOf(model, job).flatMap((primitive, number) => {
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
      ?.slice(0, MOST_NAMESAKES)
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

const modelsByName = ({ entries }: GmaDocument): Map<string, GmaModel> =>
  new Map(entries.flatMap(({ name, model }) => (model ? [[name, model]] : [])));

function soundDefinitionIn({ bytes }: FoundFile, job: GmaJob): StageDocument | undefined {
  return recover(() => definitionIn(bytes, job));
}

/** For a GMA that is written beside its stage's definition, and without it. */
export async function reportOutOfStep(definition: FoundFile, written: Uint8Array, job: GmaJob): Promise<void> {
  const stage = soundDefinitionIn(definition, job);
  if (!stage) return;
  const replaced = await readReplaced(job, false);
  const before = replaced && modelsByName(replaced);
  const after = modelsByName(readGma(written, { limits: job.limits }));
  const file = quote(fileNameOf(definition.path));
  const warn = (name: string, fault: string): void =>
    job.report.add(STAGE.OUT_OF_STEP, `${quote(textOfName(name, job))} ${fault}.`);
  const checksumOf = (model: GmaModel): number => shapeChecksum(primitivesOf(model, job).flatMap((part) => part ?? []));
  for (const name of new Set(stage.groups.flatMap(({ parts }) => parts.map((part) => part.name)))) {
    const old = before?.get(name);
    const model = after.get(name);
    if (old && !model) warn(name, `is gone, but ${file} still has its collision`);
    if (old && model && checksumOf(old) !== checksumOf(model))
      warn(name, `has a new shape or place, but ${file} has the old collision`);
  }
  const named = new Set(namesIn(stage));
  const isKnown = (name: string): boolean => named.has(name) || before?.has(name) === true;
  // With no GMA to compare, a few unnamed models are usual: the game finds goals and the like by itself.
  if (!before && [...after.keys()].some(isKnown)) return;
  for (const name of after.keys()) if (!isKnown(name)) warn(name, `will not be drawn, since ${file} does not name it`);
}

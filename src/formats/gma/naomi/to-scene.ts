// A NaomiLib mesh says nothing that a GMA shape cannot. So it becomes one, and a scene of it can be written as a GMA.
import { getOrCreate, groupBy } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { clamp } from '../../../core/math/vector.js';
import type { Scene } from '../../../scene/types.js';
import { LAYER_FLAG, NO_LAYER, SHAPE_FLAG, SLOT_COUNT, UNSET_SLOT } from '../document/layout.js';
import { DRAW } from '../document/shape.js';
import type { GmaDisplayList, GmaDocument, GmaLayer, GmaModel, GmaShape, GmaVertices } from '../document/types.js';
import { attributeMask } from '../document/vertices.js';
import { DEFAULT_LAYER, DEFAULT_STYLE } from '../extras.js';
import type { GmaJob } from '../options.js';
import { CUSTOM_BLEND, withSampling } from '../rules/material-rules.js';
import { NAOMI_TPL } from '../rules/tpl-search.js';
import { gmaToScene } from '../to-scene/index.js';
import { NAOMI } from './codes.js';
import type { NaomiDocument, NaomiList, NaomiMesh, NaomiModel, NaomiVertex } from './document/read.js';
import { LIST_FLAG, MESH_KIND } from './document/read.js';

const BLENDS = 0x07000000;
const TEXTURE_WORD = { CLAMP_V: 1 << 15, CLAMP_U: 1 << 16, MIRROR_V: 1 << 17, MIRROR_U: 1 << 18 } as const;
const SIDES = { MASK: 3, CLOCKWISE: 2, COUNTER_CLOCKWISE: 3 } as const;
const NO_SLOTS: number[] = new Array(SLOT_COUNT).fill(UNSET_SLOT);

const isTwoSided = ({ flags }: NaomiList): boolean => (flags & SIDES.MASK) < SIDES.CLOCKWISE;
const isClockwise = ({ flags }: NaomiList): boolean => (flags & SIDES.MASK) !== SIDES.COUNTER_CLOCKWISE;
const blends = ({ flags }: NaomiMesh): boolean => (flags & BLENDS) !== 0;

function layerOf({ texture, textureWord }: NaomiMesh, index: number): GmaLayer {
  const wrap = (clamps: number, mirrors: number): 'clamp' | 'mirror' | 'repeat' =>
    textureWord & clamps ? 'clamp' : textureWord & mirrors ? 'mirror' : 'repeat';
  return withSampling(
    { ...DEFAULT_LAYER, flags: LAYER_FLAG.MIPMAPS, texture: Math.min(texture, 0xffff), index },
    {
      wrapU: wrap(TEXTURE_WORD.CLAMP_U, TEXTURE_WORD.MIRROR_U),
      wrapV: wrap(TEXTURE_WORD.CLAMP_V, TEXTURE_WORD.MIRROR_V),
      nearest: false,
    },
  );
}

function verticesOf(vertices: NaomiVertex[], { kind, texture }: NaomiMesh): GmaVertices {
  const floats = (key: 'position' | 'normal' | 'uv'): Float32Array => {
    const numbers: number[] = [];
    for (const vertex of vertices) {
      const values = vertex[key] ?? [];
      for (let at = 0; at < values.length; at++) numbers.push(values[at]);
    }
    return new Float32Array(numbers);
  };
  const colors = (): number[] => vertices.flatMap(({ argb = [] }) => [...argb.slice(1), argb[0]]);
  return {
    position: floats('position'),
    ...(kind === MESH_KIND.COLORED ? { color0: new Uint8Array(colors()) } : { normal: floats('normal') }),
    // NaomiLib's V runs up the image.
    ...(texture >= 0 && { uv0: floats('uv').map((value, at) => (at % 2 ? 1 - value : value)) }),
  };
}

function displayListOf(lists: NaomiList[], mesh: NaomiMesh): GmaDisplayList {
  const commands = lists.map(({ flags, vertices }) => ({
    zerosBefore: 0,
    opcode: flags & LIST_FLAG.STRIP ? DRAW.STRIP : DRAW.TRIANGLES,
    count: vertices.length,
  }));
  const vertices = lists.flatMap((list) => list.vertices);
  return { commands, vertices: verticesOf(vertices, mesh) };
}

/** One for its one-sided lists, and one for the others. Both libraries number the blend factors alike. */
function shapesOf(mesh: NaomiMesh, layer: GmaLayer | undefined): GmaShape[] {
  const { textureWord, kind, argb } = mesh;
  const [alpha, ...color] = [...argb].map((value) => Math.round(clamp(value, 0, 1) * 255));
  const flags = SHAPE_FLAG.STORED_COLORS | (kind < 0 ? SHAPE_FLAG.UNLIT : 0) | (blends(mesh) ? CUSTOM_BLEND : 0);
  return [...groupBy(mesh.lists, isTwoSided)].map(([twoSided, own]) => {
    const wound = (clockwise: boolean): NaomiList[] => own.filter((list) => isClockwise(list) === clockwise);
    const lists = [wound(false), wound(true)].map((alike) => displayListOf(alike, mesh));
    return {
      ...DEFAULT_STYLE,
      flags: flags | (twoSided ? SHAPE_FLAG.DOUBLE_SIDED : 0),
      color: [...color, 255],
      alpha: blends(mesh) ? alpha : 255,
      blend: blends(mesh) ? (textureWord >>> 29) | (((textureWord >>> 26) & 7) << 4) : 0,
      attributes: attributeMask(...Object.keys(lists[0].vertices)),
      layerCount: layer ? 1 : 0,
      layers: [layer?.index ?? NO_LAYER, NO_LAYER, NO_LAYER],
      slots: NO_SLOTS,
      sortPoint: mesh.sphere.slice(0, 3),
      lists,
      strips: [],
    };
  });
}

function modelOf({ sphere, meshes }: NaomiModel, name: string, report: Reporter): GmaModel {
  const layers: GmaLayer[] = [];
  const shapesFor = (mesh: NaomiMesh): GmaShape[] => {
    if (mesh.kind === MESH_KIND.BUMPED) report.add(NAOMI.MESH_SKIPPED, `${quote(name)} has a bump-mapped mesh.`);
    if (mesh.texture < 0 || mesh.lists.length === 0) return shapesOf(mesh, undefined);
    layers.push(layerOf(mesh, layers.length));
    return shapesOf(mesh, layers.at(-1));
  };
  return {
    flags: 0,
    sphere,
    unknown1f: 0,
    unknown24: 0,
    slots: NO_SLOTS,
    unknown30: [0, 0, 0, 0],
    layers,
    matrices: [],
    opaqueShapes: meshes.filter((mesh) => !blends(mesh)).flatMap(shapesFor),
    translucentShapes: meshes.filter(blends).flatMap(shapesFor),
  };
}

/** The same models, in the same slots. Their TPL is the one that `NAOMI_TPL` finds. */
export function naomiAsGma({ entries }: NaomiDocument, report: Reporter): GmaDocument {
  const models = new Map<NaomiModel, GmaModel>();
  return {
    container: 'gma',
    byteOrder: 'big',
    entries: entries.map(({ name, model }) => ({
      name,
      model: model && getOrCreate(models, model, () => modelOf(model, name, report)),
    })),
  };
}

/** A node with a mesh for each model, both under the model's name. */
export function naomiToScene(document: NaomiDocument, job: GmaJob): Promise<Scene> {
  return gmaToScene(naomiAsGma(document, job.report), job, NAOMI_TPL);
}

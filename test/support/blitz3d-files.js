// B3D, 3DS, MD2 and RMesh files, spelt out field by field from their layouts. Nothing here comes from relicmesh's writers.
import { join, LITTLE, text, zeros } from '../formats/gma/fixtures.js';

const { u16, u32, f32 } = LITTLE;
const str = (value) => text(`${value}\0`);
const fixed = (value, size) => text(value.padEnd(size, '\0'));

const tagged = (tag, ...parts) => join(text(tag), u32(join(parts).length), parts);

export const b3d = {
  chunk: tagged,
  file: (...chunks) => tagged('BB3D', u32(1), chunks),
  texture: (file, { flags = 1, blend = 2, place = [0, 0, 1, 1, 0] } = {}) =>
    join(str(file), u32(flags, blend), f32(...place)),
  brush: (name, textures, { color = [1, 1, 1, 1], blend = 1, fx = 0 } = {}) =>
    join(str(name), f32(...color, 0), u32(blend, fx, ...textures)),
  brushes: (layers, ...brushes) => tagged('BRUS', u32(layers), brushes),
  node: (name, { at = [0, 0, 0], scale = [1, 1, 1], turn = [1, 0, 0, 0] }, ...chunks) =>
    tagged('NODE', str(name), f32(...at, ...scale, ...turn), chunks),
  /** Corners (0, 0, 1), (0, 1, 1) and (1, 0, 1), facing -Z; half red, with two UV sets. Each of `brushes` draws it once. */
  triangle: (brushes = [-1], meshBrush = -1) =>
    tagged(
      'MESH',
      u32(meshBrush),
      tagged(
        'VRTS',
        u32(2, 2, 2),
        [
          [0, 0],
          [0, 1],
          [1, 0],
        ].map(([x, y]) => f32(x, y, 1, 0.5, 0, 0, 1, x, y, x / 2, y / 2)),
      ),
      brushes.map((brush) => tagged('TRIS', u32(brush, 0, 1, 2))),
    ),
  bone: (...weights) =>
    tagged(
      'BONE',
      weights.map(([vertex, weight]) => join(u32(vertex), f32(weight))),
    ),
  keys: (flags, ...keys) =>
    tagged(
      'KEYS',
      u32(flags),
      keys.map(([frame, ...values]) => join(u32(frame), f32(...values))),
    ),
  anim: (length, rate = 10) => tagged('ANIM', u32(0, length), f32(rate)),
  sequence: (name, first, last) => tagged('SEQS', str(name), u32(first, last, 0)),
};

const numbered = (id, ...parts) => join(u16(id), u32(join(parts).length + 6), parts);
const percent = (value) => numbered(0x30, u16(value));

/** A key is its frame and values, or `{ key, mask, spline }`. */
function track(id, keys) {
  const stored = (given) => {
    const {
      key: [frame, ...values],
      mask = 0,
      spline = [],
    } = Array.isArray(given) ? { key: given } : given;
    return join(u32(frame), u16(mask), f32(...spline, ...values));
  };
  return keys ? numbered(id, zeros(10), u32(keys.length), keys.map(stored)) : [];
}

export const max3ds = {
  chunk: numbered,
  percent,
  file: (edited, nodes, length = 10) =>
    numbered(
      0x4d4d,
      numbered(2, u32(3)),
      numbered(0x3d3d, edited),
      nodes ? numbered(0xb000, numbered(0xb00a, u16(5), str('scene'), u32(length)), nodes) : [],
    ),
  material: (name, color, ...more) =>
    numbered(0xafff, numbered(0xa000, str(name)), numbered(0xa020, numbered(0x11, Uint8Array.from(color))), more),
  map: (id, file, ...more) => numbered(id, percent(100), numbered(0xa300, str(file)), more),
  /** By default the corners (1, 0, 0), (2, 0, 0) and (1, 0, 1), facing -Y. */
  mesh: (
    name,
    { points = [1, 0, 0, 2, 0, 0, 1, 0, 1], faces = [[0, 1, 2]], uvs, matrix, smoothing, materials = {} } = {},
  ) =>
    numbered(
      0x4000,
      str(name),
      numbered(
        0x4100,
        numbered(0x4110, u16(points.length / 3), f32(...points)),
        uvs ? numbered(0x4140, u16(uvs.length / 2), f32(...uvs)) : [],
        matrix ? numbered(0x4160, f32(...matrix)) : [],
        numbered(
          0x4120,
          u16(faces.length),
          faces.map((face) => u16(...face, 7)),
          Object.entries(materials).map(([material, own]) => numbered(0x4130, str(material), u16(own.length, ...own))),
          smoothing ? numbered(0x4150, u32(...smoothing)) : [],
        ),
      ),
    ),
  spotlight: (name, at, target) =>
    numbered(
      0x4000,
      str(name),
      numbered(0x4600, f32(...at), numbered(0x10, f32(1, 0, 0)), numbered(0x4610, f32(...target, 30, 60))),
    ),
  camera: (name, at, target) => numbered(0x4000, str(name), numbered(0x4700, f32(...at, ...target, 0, 40))),
  node: (name, { kind = 0xb002, id, parent = 0xffff, instance, pivot, moves, turns, scales } = {}) =>
    numbered(
      kind,
      id === undefined ? [] : numbered(0xb030, u16(id)),
      numbered(0xb010, str(name), u16(0, 0, parent)),
      instance ? numbered(0xb011, str(instance)) : [],
      pivot ? numbered(0xb013, f32(...pivot)) : [],
      track(0xb020, moves),
      track(0xb021, turns),
      track(0xb022, scales),
    ),
};

/** One triangle that faces +X, 2 wide and 4 high, on a skin of 8 by 4. Frame n stands n further along X. */
export function md2(frameNames, skins = [], { padding = 0, triangle = [0, 1, 2, 0, 1, 2] } = {}) {
  const frame = (name, n) =>
    join(f32(1, 0.5, 2, n, 0, 0), fixed(name, 16), Uint8Array.of(0, 0, 0, 0, 0, 0, 2, 0, 0, 4, 0, 0), zeros(padding));
  const sections = [
    join(skins.map((skin) => fixed(skin, 64))),
    u16(0, 4, 0, 0, 8, 4),
    u16(...triangle),
    join(frameNames.map(frame)),
  ];
  const offsets = [0, 1, 2, 3, 4, 4].map((count) => 68 + join(sections.slice(0, count)).length);
  return join(
    text('IDP2'),
    u32(8, 8, 4, 52 + padding, skins.length, 3, 3, 1, 0, frameNames.length, ...offsets),
    sections,
  );
}

const counted = (value) => join(u32(value.length), text(value));
const listOf = (items) => join(u32(items.length), items);
const solid = join(listOf([f32(0, 0, 5), f32(0, 1, 5), f32(1, 0, 5)]), listOf([u32(0, 1, 2)]));

export const rmesh = {
  text: counted,
  solid,
  /** The corners of `b3d.triangle`. */
  surface: (lightmap, color, { kind = 1, level = 255 } = {}) =>
    join(
      [Uint8Array.of(lightmap ? 2 : 1), counted(lightmap), Uint8Array.of(kind), counted(color)],
      listOf(
        [
          [0, 0],
          [0, 1],
          [1, 0],
        ].map(([x, y]) => join(f32(x, y, 1, x, y, x / 2, y / 2), Uint8Array.of(level, level, level))),
      ),
      listOf([u32(0, 1, 2)]),
    ),
  model: (file, at, turn = [0, 0, 0], size = 1) =>
    join(counted('model'), counted(file), f32(...at, ...turn, size, size, size)),
  light: (at) => join(counted('light'), f32(...at, 600), counted('255 0 0'), f32(2)),
  spotlight: (at, angles) =>
    join(counted('spotlight'), f32(...at, 600), counted('255 255 255'), f32(1), counted(angles), u32(30, 60)),
  file: ({
    surfaces = [],
    solids = [],
    triggers,
    entities = [],
    header = triggers ? 'RoomMesh.HasTriggerBox' : 'RoomMesh',
  }) =>
    join(
      counted(header),
      listOf(surfaces),
      listOf(solids),
      triggers ? listOf(triggers.map((name) => join(listOf([solid]), counted(name)))) : [],
      listOf(entities),
      counted('EOF'),
    ),
};

/** One file of each format, with a little of everything. */
export const SAMPLE_FILES = {
  'flag.b3d': b3d.file(
    b3d.chunk(
      'TEXS',
      b3d.texture('red.png', { flags: 3 }),
      b3d.texture('light.png', { flags: 0x10001, place: [0.5, 0, 2, 2, 1] }),
    ),
    b3d.brushes(2, b3d.brush('cloth', [0, 1]), b3d.brush('glow', [-1, -1], { blend: 3, fx: 2 })),
    b3d.node(
      'flag',
      { at: [1, 0, 0] },
      b3d.triangle([0, -1], 1),
      b3d.anim(10),
      b3d.sequence('wave', 2, 6),
      b3d.node(
        'pole',
        {},
        b3d.bone([0, 1], [1, 0.5]),
        b3d.node(
          'tip',
          { at: [0, 1, 0] },
          b3d.bone([1, 0.5]),
          b3d.keys(5, [1, 0, 1, 0, 1, 0, 0, 0], [10, 1, 1, 0, 0, 0, 1, 0]),
        ),
      ),
      b3d.node('plate', {}, b3d.chunk('PIVO'), b3d.keys(2, [0, 1, 1, 1], [5, 2, 2, 2])),
    ),
  ),
  'sign.3ds': max3ds.file(
    [
      max3ds.material(
        'paint',
        [255, 0, 0],
        max3ds.map(0xa200, 'RED.PNG', numbered(0xa354, f32(2))),
        max3ds.map(0xa210, 'OPACITY_.TGA'),
        numbered(0xa050, percent(20)),
      ),
      max3ds.mesh('board', {
        faces: [
          [0, 1, 2],
          [0, 2, 1],
        ],
        uvs: [0, 0, 1, 0, 0, 1],
        matrix: [1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0],
        smoothing: [1, 2],
        materials: { paint: [0] },
      }),
      max3ds.spotlight('lamp', [0, 0, 5], [0, 0, 0]),
      max3ds.camera('eye', [0, -5, 0], [0, 0, 0]),
    ],
    [
      max3ds.node('$$$DUMMY', {
        id: 0,
        instance: 'post',
        turns: [
          [0, 0, 0, 0, 0],
          [8, 4, 0, 0, 1],
        ],
      }),
      max3ds.node('board', {
        id: 1,
        parent: 0,
        pivot: [0, 1, 0],
        moves: [[0, 1, 0, 0], { key: [4, 2, 0, 0], mask: 9, spline: [0.5, 0.5] }, [8, 2, 2, 0]],
        scales: [[0, 1, 1, 1]],
      }),
      max3ds.node('eye', { kind: 0xb003, id: 2, moves: [[0, 0, -5, 0]] }),
      max3ds.node('eye', { kind: 0xb004, id: 3, parent: 1, moves: [[0, 0, 0, 0]] }),
    ],
  ),
  'imp.md2': md2(['run1', 'run2', 'pain101', 'pain201'], ['models/imp/red.pcx']),
  'room.rmesh': rmesh.file({
    surfaces: [rmesh.surface('light.png', 'red.png'), rmesh.surface('', 'red.png', { kind: 3, level: 64 })],
    solids: [solid],
    triggers: ['alarm'],
    entities: [
      rmesh.light([1, 2, 3]),
      rmesh.spotlight([0, 2, 0], '90 0 0'),
      rmesh.model('sign.3ds', [0, 0, 2]),
      rmesh.model('flag.b3d', [2, 0, 0]),
    ],
  }),
};

// The lists and links in a STAGEnnn.lz of Super Monkey Ball 2, read from its bytes with none of relicmesh's code.
import { unpack } from './ball.js';

/** Each list's place in the header and in a group, and the size of its records. */
const LISTS = {
  goals: [0x18, 0x44, 20],
  bumpers: [0x20, 0x4c, 32],
  jamabars: [0x28, 0x54, 32],
  bananas: [0x30, 0x5c, 16],
  cones: [0x38, 0x64, 32],
  spheres: [0x40, 0x6c, 20],
  cylinders: [0x48, 0x74, 28],
  boxes: [0x50, 0x7c, 32],
  mirrors: [0x70, 0x84, 12],
  instances: [0x84, 0x8c, 36],
  parts: [0x94, 0x94, 4],
  switches: [0xa8, 0xa8, 24],
  wormholes: [0xb4, 0xc4, 28],
};

export function secondGameBytes(file) {
  const view = unpack(file);
  const word = (at) => view.getUint32(at);
  const floats = (at, length = 3) =>
    Array.from({ length }, (_, i) => Number(view.getFloat32(at + 4 * i).toFixed(3)) + 0);
  const records = (list, size) => Array.from({ length: word(list) }, (_, i) => word(list + 4) + i * size);
  const textAt = (at) => (view.getUint8(at) ? String.fromCharCode(view.getUint8(at)) + textAt(at + 1) : '');
  const starts = records(8, 0x49c);
  const listOf = (group, kind) => records(group + LISTS[kind][1], LISTS[kind][2]);
  const references = records(0x8c, 12);
  const groups = starts.map((at) => {
    const each = (kind, read) => listOf(at, kind).map(read);
    return {
      position: floats(at),
      playback: view.getUint16(at + 0x12),
      id: view.getUint16(at + 0xa4),
      state: word(at + 0xcc),
      loop: floats(at + 0xd0, 2),
      conveyor: floats(at + 0x18),
      seesaw: floats(at + 0xb8),
      hasBounds: word(at + 0xb4) !== 0,
      scroll: word(at + 0xd8) ? floats(word(at + 0xd8), 2) : undefined,
      parts: each('parts', (part) => textAt(word(word(word(part) + 8) + 4))),
      partFlags: each('parts', (part) => word(word(part))),
      mirrors: each('mirrors', (mirror) => textAt(word(mirror))),
      goals: each('goals', (goal) => [view.getUint8(goal + 18), view.getUint8(goal + 19)]),
      cylinders: each('cylinders', (cylinder) => floats(cylinder + 12, 2)),
      switches: each('switches', (item) => ({ state: view.getUint16(item + 18), id: view.getUint16(item + 20) })),
      wormholes: each('wormholes', (hole) => ({ at: floats(hole + 4), to: floats(word(hole + 24) + 4) })),
    };
  });
  /** The kinds of which the groups' lists together are not the header's. */
  const strayLists = Object.keys(LISTS).filter(
    (kind) => String(starts.flatMap((at) => listOf(at, kind))) !== String(records(LISTS[kind][0], LISTS[kind][2])),
  );
  if (
    starts.some((at) =>
      [...listOf(at, 'parts'), ...listOf(at, 'instances')].some((item) => !references.includes(word(item))),
    )
  )
    strayLists.push('references');
  return {
    headerSize: word(0x10),
    fallOutY: floats(word(0x14), 1)[0],
    groups,
    groupWith: (name) => groups.find(({ parts }) => parts.includes(name)),
    strayLists,
    scenery: [0x58, 0x60].map((list) => records(list, 0x38).map((at) => textAt(word(at + 4)))),
    fog: word(0xbc)
      ? [view.getUint8(word(0xbc)), ...[0, 1, 2, 3, 4].map((i) => floats(word(word(0xb0) + 8 * i + 4) + 8, 1)[0])]
      : undefined,
  };
}

// What the game makes of a STAGEnnn.lz, worked out from its bytes with none of relicmesh's code.

export function unpack(file) {
  const size = new DataView(file.buffer, file.byteOffset).getUint32(4, true);
  const ring = new Uint8Array(4096);
  const out = [];
  const emit = (byte) => {
    ring[(0xfee + out.length) & 4095] = byte;
    out.push(byte);
  };
  for (let at = 8; out.length < size; ) {
    const flags = file[at++];
    for (let bit = 0; bit < 8 && out.length < size; bit++) {
      const first = file[at++];
      const second = flags & (1 << bit) ? undefined : file[at++];
      if (second === undefined) emit(first);
      else for (let i = 0; i < (second & 15) + 3; i++) emit(ring[(first + ((second & 0xf0) << 4) + i) & 4095]);
    }
  }
  return new DataView(Uint8Array.from(out).buffer);
}

/** About one axis, by radians. */
function turned(point, axis, angle) {
  const [u, v] = [1, 2].map((step) => (axis + step) % 3);
  const result = [...point];
  result[u] = point[u] * Math.cos(angle) - point[v] * Math.sin(angle);
  result[v] = point[u] * Math.sin(angle) + point[v] * Math.cos(angle);
  return result;
}

const turnedInOrder = (point, axes, angles, sign = 1) =>
  axes.reduce((result, axis) => turned(result, axis, sign * angles[axis]), point);
const plus = (a, b, factor = 1) => a.map((value, axis) => value + factor * b[axis]);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** The size of a group in each game, and where it has these. */
const FIRST = { size: 0xc4, triangles: 0x1c, goals: 0x3c, bananas: 0x5c };
const SECOND = { size: 0x49c, triangles: 0x24, goals: 0x44, bananas: 0x5c };

/** The stage after so many seconds of play. `started` is the id of the groups that a switch starts at once. */
export function playStage(file, seconds = 0, started = undefined) {
  const view = unpack(file);
  const word = (at) => view.getInt32(at);
  const floats = (at, count = 3) => times(count, (i) => view.getFloat32(at + 4 * i));
  const anglesAt = (at) => times(3, (i) => (view.getInt16(at + 2 * i) * Math.PI) / 0x8000);
  const records = (list, size) => times(word(list), (i) => word(list + 4) + i * size);
  const game = word(0x10) === 0xa0 ? FIRST : SECOND;

  /** Undefined for a group that stays at rest. */
  function clockOf(group) {
    if (game === FIRST) return ((seconds + word(0)) % (word(4) - word(0))) + word(0);
    const speed = view.getUint16(group + 0xa4) === started ? 1 : [1, 0, -1, 2, -2][word(group + 0xcc)];
    const [start, end] = floats(floats(group + 0xd0, 2).some(Boolean) ? group + 0xd0 : 0, 2);
    if (speed === 0 || group === word(12)) return undefined;
    if (view.getUint16(group + 0x12) === 1) return Math.min(speed * seconds, end);
    return ((((speed * seconds) % (end - start)) + end - start) % (end - start)) + start;
  }

  function keyed(list, clock, rest, unit) {
    const keys = records(list, 20).map((at) => [word(at), ...floats(at + 4, 4)]);
    const next = keys.findIndex(([, time]) => time > clock);
    if (keys.length === 0) return rest;
    if (next <= 0) return keys.at(next)[2] * unit;
    const [kind, start, from, , leaving] = keys[next - 1];
    const [, end, to, arriving] = keys[next];
    const t = kind === 0 ? 0 : (clock - start) / (end - start);
    if (kind < 2) return (from + (to - from) * t) * unit;
    const slopes = (t ** 3 - 2 * t * t + t) * leaving + (t ** 3 - t * t) * arriving;
    return (from + (to - from) * (3 * t * t - 2 * t ** 3) + slopes * (end - start)) * unit;
  }

  const groups = records(8, game.size).map((at) => {
    const rest = { position: floats(at), angles: anglesAt(at + 12) };
    const clock = clockOf(at);
    const keys = clock !== undefined && word(at + 0x14);
    const now = {
      angles: rest.angles.map((angle, i) => (keys ? keyed(keys + 8 * i, clock, angle, Math.PI / 180) : angle)),
      position: rest.position.map((value, i) => (keys ? keyed(keys + 24 + 8 * i, clock, value, 1) : value)),
    };
    const carry = (from, to) => (point) => {
      const local = turnedInOrder(plus(point, from.position, -1), [2, 1, 0], from.angles, -1);
      return plus(turnedInOrder(local, [0, 1, 2], to.angles), to.position);
    };
    return { at, toWorld: carry(rest, now), toRest: carry(now, rest) };
  });

  /** Those of the one cell that the ball's centre is in. */
  function trianglesNear({ at, toRest }, centre) {
    const [x, , z] = toRest(centre);
    const list = at + game.triangles;
    const [originX, originZ, sizeX, sizeZ] = floats(list + 8, 4);
    const column = Math.floor((x - originX) / sizeX);
    const row = Math.floor((z - originZ) / sizeZ);
    if (!(column >= 0 && row >= 0 && column < word(list + 0x18) && row < word(list + 0x1c))) return [];
    const triangles = [];
    const cell = word(word(list + 4) + 4 * (row * word(list + 0x18) + column));
    for (let entry = cell; cell && view.getInt16(entry) >= 0; entry += 2)
      triangles.push(word(list) + 0x40 * view.getInt16(entry));
    return triangles;
  }

  /** The point of a triangle's front that the ball is over, by its angles and edge normals; and how far off it is. */
  function contactWith(triangle, centre) {
    const angles = anglesAt(triangle + 0x18);
    const [u, v, distance] = turnedInOrder(plus(centre, floats(triangle), -1), [1, 0, 2], angles, -1);
    const [bu, bv, cu, cv, nu, nv, mu, mv] = floats(triangle + 0x20, 8);
    const insides = [v, (u - bu) * nu + (v - bv) * nv, (u - cu) * mu + (v - cv) * mv];
    const isOver = distance >= 0 && insides.every((inside) => inside >= -0.01);
    return isOver ? [{ distance, point: plus(centre, floats(triangle + 12), -distance) }] : [];
  }

  const placed = (list, size) =>
    groups.flatMap(({ at, toWorld }) => records(at + list, size).map((item) => toWorld(floats(item))));
  return {
    start: floats(word(0x10)),
    goals: placed(game.goals, 20),
    bananas: placed(game.bananas, 16),
    /** Where each group has carried this point of its rest space. */
    carried: (point) => groups.map(({ toWorld }) => toWorld(point)),
    /** The height of the surface that a ball with this centre touches; undefined if it falls. */
    floorUnder: (centre) =>
      groups
        .flatMap((group) =>
          trianglesNear(group, centre)
            .flatMap((triangle) => contactWith(triangle, group.toRest(centre)))
            .filter(({ distance }) => distance <= 0.51)
            .map(({ point }) => group.toWorld(point)[1]),
        )
        .find((height) => height < centre[1] - 0.25),
  };
}

// Archives read field by field from the layouts, with none of the product's readers.
import { idOf } from './bytes.js';

function fieldsOf(bytes: Buffer) {
  let at = 0;
  const take = (size: number) => {
    at += size;
    return bytes.subarray(at - size, at);
  };
  const times = (count: number, item) => Array.from({ length: count }, () => item());
  const read = {
    take,
    times,
    u8: () => take(1)[0],
    u16: () => take(2).readUInt16BE(),
    i16: () => take(2).readInt16BE(),
    u32: () => take(4).readUInt32BE(),
    f32: () => take(4).readFloatBE(),
    floats: (count: number) => times(count, read.f32),
    list: (item) => times(read.u32(), item),
    header: () => ({
      sphere: read.floats(4),
      box: read.floats(19),
      junk: take(4),
      kind: read.u16(),
      flags: read.u16(),
    }),
    table: () => read.list(() => [read.u32(), read.u32()]),
    /** The game walks a payload without its size, so each must end exactly. */
    end(value) {
      if (at !== bytes.length) throw new Error(`The fields take ${at} of ${bytes.length} bytes.`);
      return value;
    },
  };
  return read;
}

/** Each whole record by its id, in the archive's order. */
export function recordsOf(archive: Uint8Array): Map<number, Buffer> {
  const bytes = Buffer.from(archive);
  const records = new Map();
  for (let chunk = 2048; chunk < bytes.length; chunk += bytes.readUInt32BE(256)) {
    for (let left = bytes.readUInt32BE(chunk), at = chunk + 4; left > 0; left--, at += bytes.readUInt32BE(at))
      records.set(bytes.readUInt32BE(at + 8), bytes.subarray(at, at + bytes.readUInt32BE(at)));
  }
  return records;
}

const SLOT_SIZES = [16, 16, 36, 80, 16, 36, 80, 16, 36, 80, 16, 36, 80, 16, 20, 16, 16];

const LAYOUTS = {
  LOD(read) {
    const header = read.header();
    const volumes = [...SLOT_SIZES.map((size) => read.u8() && read.take(size)), read.take(8)];
    const [flags, parts] = [read.u16(), read.list(read.u32)];
    return { header, volumes, parts, animations: flags & 0x80 ? read.table() : [], sounds: read.table() };
  },
  SKIN(read) {
    const weights = () => read.list(() => [read.u32(), read.f32()]);
    const section = () => ({ part: read.u16(), positions: weights(), normals: weights() });
    return {
      header: read.header(),
      parts: read.list(read.u32),
      items: read.list(() => read.take(8)),
      groups: read.list(() => ({ bone: read.u32(), sections: read.list(section) })),
      tables: read.u8() && [read.table(), read.table()],
      tail: read.list(() => [read.list(read.u32), read.list(read.u32)]),
    };
  },
  MESH(read) {
    const header = read.header();
    const [positions, uvs, normals] = [3, 2, 3].map((width) => read.list(() => read.floats(width)));
    const strips = read.list(() => ({ indices: read.list(read.u16), material: read.u32(), order: read.u32() }));
    const skinMaterials = read.times(header.flags & 4 ? strips.length : 0, read.u32);
    const corners = read.list(() => read.list(() => [read.u16(), read.u16()]));
    const materials = read.list(read.u32);
    const collision = [16, 80, 36, 16].map((size) => read.list(() => read.take(size)));
    const triangles = strips.flatMap(({ indices, order }) =>
      indices
        .slice(2)
        .map((_, k) => ((k + order) % 2 ? [k, k + 2, k + 1] : [k, k + 1, k + 2]).map((at) => positions[indices[at]])),
    );
    return {
      header,
      positions,
      uvs,
      normals,
      strips,
      skinMaterials,
      corners,
      materials,
      collision,
      triangles,
      drawOrder: read.list(read.u32),
    };
  },
  MATERIAL: (read) => ({ color: read.floats(4), middle: read.take(85), texture: read.u32(), reflection: read.u32() }),
  ANIMATION(read) {
    const curve = (key) => ({ mode: read.u16(), keys: read.list(key) });
    const key = () => read.times(10, read.i16);
    const event = () => {
      const [code, value] = [read.u32(), read.u32()];
      return { code, value, text: code >= 17 && code <= 19 && read.list(read.u8), argument: read.u32() };
    };
    return {
      seconds: read.f32(),
      flags: read.u16(),
      visibility: read.list(() => [read.take(6), curve(() => read.take(16))]),
      bones: read.list(() => ({
        bone: read.u32(),
        index: read.u16(),
        translation: curve(key),
        rotation: curve(key),
        scale: curve(key),
        events: curve(() => [read.i16(), read.list(event)]),
      })),
      materials: read.u32(),
    };
  },
  SOUND(read) {
    const [flags, rate, , size, , , nibbles, , ratio] = read.times(9, read.u32);
    read.take(10);
    const [coefficients, state] = [read.times(16, read.i16), read.times(7, read.i16)];
    const samples = [0, 0];
    for (const [head, ...pairs] of read.times(size / 8, () => read.take(8))) {
      const [first, second] = coefficients.slice(((head >> 4) & 7) * 2);
      for (const nibble of pairs.flatMap((pair) => [(pair << 24) >> 28, (pair << 28) >> 28])) {
        const sum = nibble * 2 ** (head & 15) * 2048 + 1024 + first * samples.at(-1) + second * samples.at(-2);
        samples.push(Math.max(-32_768, Math.min(32_767, sum >> 11)));
      }
    }
    return { flags, rate, size, ratio, state, samples: samples.slice(2, 2 + nibbles - size / 4) };
  },
};

/** The fields of the record with this name or id. */
export function walk(archive: Uint8Array, name: string | number) {
  const record = recordsOf(archive).get(typeof name === 'string' ? idOf(name) : name);
  const type = Object.keys(LAYOUTS).find((each) => idOf(each) === record.readUInt32BE(4));
  const read = fieldsOf(record.subarray(16));
  return read.end(LAYOUTS[type](read));
}

/** The ids of the records of `before` that `after` lacks or has changed, and of those that it has gained. */
export function compare(before: Uint8Array, after: Uint8Array) {
  const [old, now] = [recordsOf(before), recordsOf(after)];
  return {
    changed: new Set([...old.keys()].filter((id) => !now.get(id)?.equals(old.get(id)))),
    added: [...now.keys()].filter((id) => !old.has(id)),
  };
}

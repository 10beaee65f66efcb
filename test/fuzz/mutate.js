// The ways in which a file is damaged: cuts, flipped bytes, moved pieces, and extreme counts and offsets.
const WORDS = [
  0, 1, 2, 3, 0x7f, 0xff, 0x100, 0x7fff, 0x8000, 0xffff, 0x10000, 0xffffff, 0x7f7fffff, 0x7f800000, 0x7fc00000,
  0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff,
];
const NUMBERS = [
  '0',
  '-1',
  '1',
  '2',
  '3',
  '4',
  '7',
  '0.5',
  '255',
  '65536',
  '2147483648',
  '4294967295',
  '4000000000',
  '3e38',
  '1e999',
  '1e-44',
  'null',
  '"a"',
  '[]',
  '{}',
];

const below = (random, bound) => Math.floor(random() * bound);
const pick = (random, list) => list[below(random, list.length)];
/** Headers and tables are near the start, so a third of the places fall there. */
const placeIn = (random, bytes) => below(random, random() < 0.33 ? Math.min(bytes.length, 256) : bytes.length);
const spliced = (bytes, start, end, inserted) =>
  Buffer.concat([bytes.subarray(0, start), inserted, bytes.subarray(end)]);

function cut(bytes, random) {
  return bytes.subarray(0, below(random, bytes.length));
}

function flipBit(bytes, random) {
  bytes[placeIn(random, bytes)] ^= 1 << below(random, 8);
  return bytes;
}

function replaceByte(bytes, random) {
  bytes[placeIn(random, bytes)] = random() < 0.5 ? below(random, 256) : bytes[below(random, bytes.length)];
  return bytes;
}

function movePiece(bytes, random) {
  const [at, from, size] = [placeIn(random, bytes), below(random, bytes.length), 1 + below(random, 64)];
  return spliced(
    bytes,
    at,
    at + pick(random, [0, size, size]),
    bytes.subarray(from, from + pick(random, [0, size, size])),
  );
}

function extremeWord(bytes, random) {
  const size = pick(random, [2, 4, 4]);
  const at = placeIn(random, bytes) & (random() < 0.7 ? -size : -1);
  if (at + size > bytes.length) return bytes;
  const order = pick(random, ['LE', 'BE']);
  const old = bytes[`readUInt${order}`](at, size);
  const value =
    random() < 0.6
      ? pick(random, WORDS)
      : pick(random, [old + 1, old - 1, old * 2, bytes.length, bytes.length - at, at]);
  bytes[`writeUInt${order}`]((value >>> 0) % 256 ** size, at, size);
  return bytes;
}

function extremeNumber(bytes, random) {
  const from = below(random, bytes.length);
  const match = /-?\d[\d.]*/.exec(bytes.toString('latin1', from, from + 200));
  return match
    ? spliced(bytes, from + match.index, from + match.index + match[0].length, Buffer.from(pick(random, NUMBERS)))
    : bytes;
}

const FOR_BINARY = [cut, flipBit, flipBit, replaceByte, movePiece, extremeWord, extremeWord, extremeWord];
const FOR_TEXT = [cut, flipBit, replaceByte, movePiece, extremeNumber, extremeNumber, extremeNumber];

export function mutate(original, random) {
  const mutations = original.subarray(0, 512).includes(0) ? FOR_BINARY : FOR_TEXT;
  let bytes = Buffer.from(original);
  for (let left = pick(random, [1, 1, 1, 2, 3, 6]); left > 0 && bytes.length > 0; left--)
    bytes = pick(random, mutations)(bytes, random);
  return new Uint8Array(bytes);
}

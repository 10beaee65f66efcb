// Reads the plain decimals of a text .x file, such as "-0.25". It finds where they start 64 bytes at a time, and reads
// each without a branch for its digits. `npm run build-wasm` compiles it into src/formats/directx/document/wasm.ts.

const SPACE: u8 = 32;
const COMMA: u8 = 44;
const MINUS: u8 = 45;
const POINT: u8 = 46;
const SEMICOLON: u8 = 59;
/** Up to 15 digits, both a mantissa and its power of ten are exact, so their quotient is rounded rightly. */
const LONGEST: u32 = 15;

/**
 * A shape for each length of a number and each length of its whole part. It has 32 bytes: the places of the 16 last
 * digits, and the power of ten that divides them. That is 0 for what is no number.
 */
const shapes = memory.data(18 * 32 * 32, 16);
/** For each byte, 1 if it is white space or a separator. */
const gapBytes = memory.data(256);
/** V8 builds a vector of constants anew at each use, but keeps one that was loaded. */
const VECTORS = memory.data<u32>([0x30303030, 0x09090909, 0x0a010a01, 0x00010064, 0x00012710]);

let count: u32 = 0;

function shapeAt(length: u32, whole: u32): usize {
  return shapes + (length * 32 + whole) * 32;
}

function fillTables(): void {
  for (let byte: u32 = 0; byte < 256; byte++)
    store<u8>(gapBytes + byte, byte <= SPACE || byte === COMMA || byte === SEMICOLON);
  for (let length: u32 = 1; length <= LONGEST; length++) {
    for (let whole: u32 = length === 1 ? 1 : 0; whole <= length; whole++) {
      const digits = i32(whole < length ? length - 1 : length);
      // A negative place gives a zero.
      for (let i = 0; i < 16; i++)
        store<i8>(shapeAt(length, whole) + i, i + digits - 16 + i32(i + digits - 16 >= i32(whole)));
      let divisor: f64 = 1;
      for (let place = i32(whole); place < digits; place++) divisor *= 10;
      store<f64>(shapeAt(length, whole), divisor, 16);
    }
  }
}

fillTables();

/** Makes room for `size` bytes, and returns their address. Each call gives the same memory. */
export function allocate(size: u32): usize {
  const start = (__heap_base + 15) & ~15;
  const pages = i32((start + size) >> 16) + 1;
  if (pages > memory.size()) memory.grow(pages - memory.size());
  return start;
}

/** How many numbers the last scan has read. */
export function numberCount(): u32 {
  return count;
}

/** A bit for each of 16 bytes, set for white space and separators. */
function gapsAt(at: usize): u64 {
  const bytes = v128.load(at);
  const separators = v128.or(i8x16.eq(bytes, i8x16.splat(COMMA)), i8x16.eq(bytes, i8x16.splat(SEMICOLON)));
  return i8x16.bitmask(v128.or(i8x16.le_u(bytes, i8x16.splat(SPACE)), separators));
}

/** Stores the 16 last digits of each number at `to`, and its signed divisor at `divisors`. Returns where it stopped. */
function findDigits(from: usize, end: usize, to: usize, divisors: usize): usize {
  const zeros = v128.load32_splat(VECTORS);
  const nines = v128.load32_splat(VECTORS, 4);
  let found: u32 = 0;
  let taken = from;
  let followsGap: u64 = 1;
  for (let block = from; block < end; block += 64) {
    const gaps =
      inline.always(gapsAt(block)) |
      (inline.always(gapsAt(block + 16)) << 16) |
      (inline.always(gapsAt(block + 32)) << 32) |
      (inline.always(gapsAt(block + 48)) << 48);
    for (let starts = ~gaps & ((gaps << 1) | followsGap); starts !== 0; starts &= starts - 1) {
      const start = block + usize(ctz(starts));
      const minus = u32(load<u8>(start) === MINUS);
      const at = start + minus;
      const digits = i8x16.sub(v128.load(at), zeros);
      const others = ~i8x16.bitmask(i8x16.le_u(digits, nines));
      const whole: u32 = ctz(others);
      const length: u32 = ctz(others & (others - u32(load<u8>(at + whole) === POINT)));
      const shape = inline.always(shapeAt(length, whole));
      const divisor = load<u64>(shape, 16);
      taken = at + length;
      if (divisor === 0 || !load<bool>(gapBytes + load<u8>(taken))) {
        count = found;
        return start;
      }
      v128.store(to + found * 16, i8x16.swizzle(digits, v128.load(shape)));
      store<u64>(divisors + found * 8, divisor | (u64(minus) << 63));
      found++;
    }
    followsGap = gaps >> 63;
  }
  count = found;
  return max(taken, end);
}

/** Joins 16 digits into four numbers of four. */
function foursAt(at: usize): v128 {
  const twos = i16x8.shr_u(i16x8.mul(v128.load(at), v128.load32_splat(VECTORS, 8)), 8);
  return i32x4.dot_i16x8_s(twos, v128.load32_splat(VECTORS, 12));
}

/** Replaces each divisor with its number, two at a time. */
function divideDigits(digits: usize, divisors: usize): void {
  for (let number: u32 = 0; number < count; number += 2) {
    const at = digits + number * 16;
    const fours = i16x8.narrow_i32x4_s(inline.always(foursAt(at)), inline.always(foursAt(at + 16)));
    const eights = i32x4.dot_i16x8_s(fours, v128.load32_splat(VECTORS, 16));
    const high = f64x2.convert_low_i32x4_s(i32x4.shuffle(eights, eights, 0, 2, 0, 2));
    const low = f64x2.convert_low_i32x4_s(i32x4.shuffle(eights, eights, 1, 3, 1, 3));
    const mantissas = f64x2.add(f64x2.mul(high, f64x2.splat(1e8)), low);
    v128.store(divisors + number * 8, f64x2.div(mantissas, v128.load(divisors + number * 8)));
  }
}

/**
 * Stores the numbers from `from` on as doubles at `output`, and returns where it stopped: at the first word that is no
 * plain decimal, or at the first gap from `end` on. `end - from` must be a multiple of 64, and 32 more bytes are read.
 * `spare` needs 16 bytes for each number. Two short loops keep a processor busier than one long one.
 */
export function scan(from: usize, end: usize, output: usize, spare: usize): usize {
  const stop = findDigits(from, end, spare, output);
  divideDigits(spare, output);
  return stop;
}

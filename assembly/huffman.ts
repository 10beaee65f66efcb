// Deflate's Huffman codes (RFC 1951), in AssemblyScript. A table has 32-bit entries, one for each symbol.

/** The most symbols of any alphabet. */
const MOST_SYMBOLS = 286;

/** The symbols in use, each below its count, in rising order. */
const sorted = memory.data(MOST_SYMBOLS * 8, 8);
/** Of a tree's nodes: first the leaves in that order, then the inner nodes as they are made. */
const weights = memory.data(MOST_SYMBOLS * 8, 4);
const parents = memory.data(MOST_SYMBOLS * 8, 4);
const depths = memory.data(MOST_SYMBOLS * 8, 4);
const nextCodes = memory.data(16 * 4, 4);

export function get(table: usize, index: u32): u32 {
  return load<u32>(table + (index << 2));
}

export function set(table: usize, index: u32, value: u32): void {
  store<u32>(table + (index << 2), value);
}

export function increment(table: usize, index: u32): void {
  set(table, index, get(table, index) + 1);
}

/** Returns how many symbols are in use. The first two always are, since a code needs two. */
function sortSymbols(counts: usize, size: u32): u32 {
  let used: u32 = 0;
  for (let symbol: u32 = 0; symbol < size; symbol++) {
    if (get(counts, symbol) === 0 && symbol > 1) continue;
    const item = (u64(get(counts, symbol)) << 32) | symbol;
    let at = sorted + (used++ << 3);
    for (; at > sorted && load<u64>(at - 8) > item; at -= 8) store<u64>(at, load<u64>(at - 8));
    store<u64>(at, item);
  }
  return used;
}

/** Fills `depths`, with no leaf weighing less than `leastWeight`. Returns the greatest depth. */
function buildTree(leaves: u32, leastWeight: u32): u32 {
  for (let leaf: u32 = 0; leaf < leaves; leaf++) set(weights, leaf, max(get(sorted, leaf * 2 + 1), leastWeight));
  const root = leaves * 2 - 2;
  let leaf: u32 = 0;
  let inner = leaves;
  for (let node = leaves; node <= root; node++) {
    let weight: u32 = 0;
    for (let side = 0; side < 2; side++) {
      const takesLeaf = leaf < leaves && (inner === node || get(weights, leaf) <= get(weights, inner));
      const child = takesLeaf ? leaf++ : inner++;
      weight += get(weights, child);
      set(parents, child, node);
    }
    set(weights, node, weight);
  }
  set(depths, root, 0);
  for (let node = root; node > 0; node--) set(depths, node - 1, get(depths, get(parents, node - 1)) + 1);
  return get(depths, 0);
}

/** An entry of `codes` has the code's length in its low 8 bits, and above them its bits in the order of writing. */
export function makeCodes(counts: usize, size: u32, longest: u32, codes: usize): void {
  const leaves = sortSymbols(counts, size);
  let leastWeight: u32 = 1;
  while (buildTree(leaves, leastWeight) > longest) leastWeight *= 2;
  memory.fill(codes, 0, size << 2);
  memory.fill(nextCodes, 0, 16 * 4);
  for (let leaf: u32 = 0; leaf < leaves; leaf++) {
    set(codes, get(sorted, leaf * 2), get(depths, leaf));
    increment(nextCodes, get(depths, leaf));
  }
  for (let length: u32 = 1, first: u32 = 0; length <= longest; length++) {
    const count = get(nextCodes, length);
    set(nextCodes, length, first);
    first = (first + count) << 1;
  }
  for (let symbol: u32 = 0; symbol < size; symbol++) {
    const length = get(codes, symbol);
    const code = get(nextCodes, length);
    let reversed: u32 = 0;
    for (let bit: u32 = 0; bit < length; bit++) reversed = (reversed << 1) | ((code >> bit) & 1);
    increment(nextCodes, length);
    set(codes, symbol, (reversed << 8) | length);
  }
}

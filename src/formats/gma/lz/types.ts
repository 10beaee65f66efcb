export interface LzDocument {
  /** Monkey Ball and F-Zero AX count the header in the packed size; F-Zero GX does not. */
  variant: 'smb' | 'fzero';
  /** The unpacked file. */
  content: Uint8Array;
}

// LZSS. A match names a place in a ring of the latest output, which starts as zeros.
export const RING_SIZE = 4096;
export const RING_START = 0xfee;
export const SHORTEST_MATCH = 3;
export const LONGEST_MATCH = 18;

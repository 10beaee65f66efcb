/** A PAK or PKM archive. */
export interface PakDocument {
  /** Whether every file is a zlib stream, or every file is stored as it is. */
  isCompressed: boolean;
  /** The game's own archives are in the order of their upper-cased names. */
  entries: PakEntry[];
}

export interface PakEntry {
  /** With "/" between its parts. A folder's ends in "/". It is untrusted: it may hold "..". */
  name: string;
  /** Unpacked; empty for a folder. */
  data: Uint8Array;
}

/** An archive with its files still packed, so that one of thousands can be had at little cost. */
export interface PackedArchive {
  isCompressed: boolean;
  entries: PackedEntry[];
}

export interface PackedEntry {
  name: string;
  /** When unpacked. */
  size: number;
  /** Where `packed` lay in the file that it was read from. */
  offset?: number;
  packed: Uint8Array;
}

/** The flag for compression, and the offset of the directory. */
export const HEADER_SIZE = 5;
/** A name's length, and the offset and two sizes of its data. */
export const SMALLEST_ENTRY = 16;

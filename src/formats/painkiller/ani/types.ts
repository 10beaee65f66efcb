/** One clip of a skinned model. */
export interface AniDocument {
  /** In seconds, and one frame longer than the span of the keys. */
  duration: number;
  tracks: AniTrack[];
  /** Bytes after the last track. */
  unused?: Uint8Array;
}

export interface AniTrack {
  /** The name of the bone that it moves. */
  bone: string;
  /** In seconds. The clip starts at the first key of its first track, which need not be at 0. */
  times: Float32Array;
  /** 16 floats a key, which replace the bone's matrix. */
  matrices: Float32Array;
}

export const ANI_MAGIC = 'skel';
/** A time and a matrix. */
export const KEY_FLOATS = 17;

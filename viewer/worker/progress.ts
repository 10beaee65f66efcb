export interface Progress {
  text: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
}

export type OnProgress = (progress: Progress) => void;

import { extensionOf, withoutExtension } from '../../../core/paths.js';
import type { Codec, Job } from '../../format.js';
import { looksLikeLz } from '../sniff.js';
import { readLz, variantOf } from './read.js';
import type { LzDocument } from './types.js';
import { writeLz } from './write.js';

export const LZ_EXTENSION = '.lz';
export type LzVariant = LzDocument['variant'];

export function isLzVariant(value: unknown): value is LzVariant {
  return value === 'smb' || value === 'fzero';
}

export function withoutLzExtension(path: string): string {
  return extensionOf(path) === LZ_EXTENSION ? withoutExtension(path) : path;
}

/** Packs with the header that the `game` option asks for; else with the one given. */
export function packLz(content: Uint8Array, { options: { game } }: Job, variant: LzVariant = 'smb'): Uint8Array {
  return writeLz({ variant: game === undefined ? variant : game === 'fzero' ? 'fzero' : 'smb', content });
}

/** The header of the packed file that a job reads, or is about to replace. */
export async function variantAt({ files, path, wrapperExtension }: Job): Promise<LzVariant | undefined> {
  const bytes = wrapperExtension ? await files.read(path + wrapperExtension) : undefined;
  return bytes && looksLikeLz(bytes) ? variantOf(bytes) : undefined;
}

/**
 * Settles the header for a job whose source was not itself packed: the one that the extras or the manifest remember,
 * else that of the file being replaced. It goes into the job's options, which is where `wrap` will look.
 */
export async function settleGame(job: Job, remembered: unknown): Promise<void> {
  if (job.options.game !== undefined) return;
  const variant = isLzVariant(remembered) ? remembered : await variantAt(job);
  if (variant) job.options = { ...job.options, game: variant === 'fzero' ? 'fzero' : 'smb1' };
}

export const lzCodec: Codec<LzDocument> = {
  read: readLz,
  unwrap: async ({ content }, { path }) => ({ path: withoutLzExtension(path), bytes: content }),
  wrap: (bytes, job, source) => packLz(bytes, job, source?.variant),
};

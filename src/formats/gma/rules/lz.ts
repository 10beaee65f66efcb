import { areEqual } from '../../../core/collections.js';
import { extensionOf, withoutExtension } from '../../../core/files/paths.js';
import type { MainFile, WrapperCodec } from '../../format.js';
import type { LzDocument } from '../document/lz.js';
import { readLz, variantOf, writeLz } from '../document/lz.js';
import { looksLikeLz } from '../document/sniff.js';
import type { GmaJob } from '../options.js';

export const LZ_EXTENSION = '.lz';
export type LzVariant = LzDocument['variant'];

export const LZ_VARIANTS = ['smb', 'fzero'] as const;

export function withoutLzExtension(path: string): string {
  return extensionOf(path) === LZ_EXTENSION ? withoutExtension(path) : path;
}

/** The content of a file that may or may not be packed. */
export function withoutLz(bytes: Uint8Array, { limits }: GmaJob): Uint8Array {
  return looksLikeLz(bytes) ? readLz(bytes, { limits }).content : bytes;
}

/** Packs with the header that the `game` option asks for; else with the one given. */
export function packLz(content: Uint8Array, { options: { game } }: GmaJob, variant: LzVariant = 'smb'): Uint8Array {
  return writeLz({ variant: game === undefined ? variant : game === 'fzero' ? 'fzero' : 'smb', content });
}

/** The header of the packed file that a job reads, or is about to replace. */
export async function variantAt({ files, path, wrapperExtension }: GmaJob): Promise<LzVariant | undefined> {
  const bytes = wrapperExtension ? await files.read(path + wrapperExtension) : undefined;
  return bytes && looksLikeLz(bytes) ? variantOf(bytes) : undefined;
}

/**
 * The job with its `game` settled for an output whose source was not itself packed: the one that the option names,
 * else that of the header which the extras or the manifest remember, else that of the file being replaced.
 */
export async function withGame(job: GmaJob, remembered: LzVariant | undefined): Promise<GmaJob> {
  const variant = job.options.game === undefined && (remembered ?? (await variantAt(job)));
  return variant ? { ...job, options: { ...job.options, game: variant === 'fzero' ? 'fzero' : 'smb1' } } : job;
}

/** The file at the job's path, which tells the .lz around it whose header to write. */
export function fileForGame({ path, options: { game } }: GmaJob, bytes: Uint8Array): MainFile {
  return { path, bytes, wrapperOptions: { game } };
}

export const lzCodec: WrapperCodec<LzDocument> = {
  read: readLz,
  unwrap: async ({ content }, { path }) => ({ path: withoutLzExtension(path), bytes: content }),
  wrap: (bytes, job, source) => packLz(bytes, job, source?.variant),
  holdsSame: (a, b) => a.variant === b.variant && areEqual(a.content, b.content),
};

import { toBytes } from '../core/binary/bytes.js';
import { memoized } from '../core/collections.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { failedDownloadOf } from '../core/files/failed-downloads.js';
import { extensionOf, fileNameOf, withoutExtension } from '../core/files/paths.js';
import type { Format, WrapperFormat } from '../formats/format.js';
import type { Feature } from '../scene/features.js';
import { PIPELINE } from './codes.js';
import { causeByContent } from './foreign.js';
import { FORMATS } from './table.js';

const formatsOf = memoized((extension) => FORMATS.filter((format) => format.extensions.includes(extension)));

export const formatsWithExtension = (path: string): readonly Format[] => formatsOf(extensionOf(path));

/** Whether a path has the extension of an archive that holds a whole game, such as a disc. */
export const isGameArchive = (path: string): boolean => formatsWithExtension(path).some(({ holdsGame }) => holdsGame);

/** By content, with the extension to break a tie. */
export function detectFormat(bytes: Uint8Array, path = ''): Format | undefined {
  // Some formats are told by little, and some by their extension alone.
  if (failedDownloadOf(bytes)) return undefined;
  const named = formatsWithExtension(path);
  return (
    named.find((format) => format.sniff(bytes)) ??
    FORMATS.find((format) => !named.includes(format) && !format.needsExtension && format.sniff(bytes))
  );
}

/**
 * As `detectFormat`; but a file that has only a format's extension goes to that reader, which can say what is wrong,
 * unless it is known to be something else.
 */
export function formatToRead(bytes: Uint8Array, path: string): Format | undefined {
  return detectFormat(bytes, path) ?? (causeByContent(bytes) ? undefined : formatsWithExtension(path)[0]);
}

export function isGltf(format: Format): boolean {
  return format.id === 'glb' || format.id === 'gltf';
}

/** The path without the extension of a wrapper that is added to another, as in "st001.gma.lz". */
export function splitWrapper(path: string): { inner: string; wrapper?: WrapperFormat } {
  const [first] = formatsWithExtension(path);
  return first?.kind === 'wrapper' ? { inner: withoutExtension(path), wrapper: first } : { inner: path };
}

/** What to write. `path` lacks the wrapper's extension. */
export interface Target {
  format: Exclude<Format, WrapperFormat>;
  wrapper?: WrapperFormat;
  path: string;
}

/** The format that `to` names, such as "glb" or "gma.lz"; else that of the path's extension. */
export function targetOf(path: string, to?: string, fallback?: Format): Target {
  const { inner, wrapper } = splitWrapper(path);
  const asked = to === undefined ? undefined : splitWrapper(`file.${to.toLowerCase().replace(/^\./, '')}`);
  const byId = FORMATS.find(({ id }) => asked?.inner === `file.${id}`);
  const byStem = wrapper && FORMATS.find(({ stem }) => stem?.test(fileNameOf(inner)));
  const format = byId ?? formatsWithExtension(asked?.inner ?? inner)[0] ?? (asked ? undefined : (byStem ?? fallback));
  if (!format || format.kind === 'wrapper') {
    const message =
      to === undefined
        ? `The name ${quote(path)} does not tell a format; give --to.`
        : `There is no format ${quote(to)}.`;
    throw new RelicmeshError(PIPELINE.FORMAT_UNKNOWN, message);
  }
  return { format, wrapper: wrapper ?? asked?.wrapper, path: inner };
}

/** The extension of what `to` names, with its dot. */
export function extensionFor(to: string): string {
  const { format, wrapper } = targetOf('', to);
  return format.extensions[0] + (wrapper?.extensions[0] ?? '');
}

/** What an application may know of a format. */
export interface FormatInfo extends Pick<Format, 'id' | 'title' | 'kind'> {
  /** In lower case, with the dot. */
  extensions: readonly string[];
  /** What it keeps of a Scene. Undefined when a Scene cannot be saved in it. */
  holds?: readonly Feature[];
  /** The names of the options that it takes, beyond those of every format. */
  options: readonly string[];
}

function infoOf({ id, title, kind, extensions, holds, options = {} }: Format): FormatInfo {
  return { id, title, kind, extensions: [...extensions], holds: holds && [...holds], options: Object.keys(options) };
}

/** Every format that relicmesh reads. */
export const formats: readonly FormatInfo[] = FORMATS.map(infoOf);

/** The format of a file by its content, with the path's extension to break a tie. A wrapper is not looked into. */
export function detect(bytes: Uint8Array | ArrayBuffer, path = ''): FormatInfo | undefined {
  const format = detectFormat(toBytes(bytes), path);
  return formats.find(({ id }) => id === format?.id);
}

/** A path without its extension, and without a wrapper's after that. */
export const withoutExtensions = (path: string): string => withoutExtension(splitWrapper(path).inner);

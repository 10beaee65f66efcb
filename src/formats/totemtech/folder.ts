// The manifest of an extracted folder, and how `pack` tells that a file has changed.
import type { ByteOrder } from '../../core/byte-reader.js';
import { crc32 } from '../../core/bytes.js';
import { CORE } from '../../core/codes.js';
import { isRecord } from '../../core/collections.js';
import { RelicmeshError } from '../../core/diagnostics.js';
import type { Limits } from '../../core/limits.js';
import { extensionOf } from '../../core/paths.js';
import { encodeText, parseJsonFile } from '../../core/text.js';
import { decodeImage } from '../../image/codec.js';
import { MANIFEST_NAME } from '../manifest.js';

export const PADDING_FILE = 'padding.bin';
export const NAME_TABLE_FILE = 'names.txt';

export interface Manifest {
  byteOrder: ByteOrder;
  banner: string;
  chunkSize: number;
  /** Each padding is a number of bytes. They lie end to end in the padding file. */
  headerPadding: number;
  missingPadding?: number;
  chunks: { padding: number; records: ManifestRecord[] }[];
}

/** A file, and its fingerprint when it was extracted. One that the user has added has none. */
export interface ListedFile {
  file: string;
  fingerprint?: number;
}

/** Its own file has the payload. A type or a name may be a hexadecimal id. */
export interface ManifestRecord extends ListedFile {
  type: string;
  name: string;
  shortName: string;
  editable?: ListedFile;
}

/** A checksum of what a file says, so that one which was only saved again counts as unchanged. */
export async function fingerprintOf(path: string, bytes: Uint8Array, limits: Limits): Promise<number> {
  if (extensionOf(path) === '.json') return crc32(encodeText(JSON.stringify(parseJsonFile(bytes, path))));
  if (extensionOf(path) !== '.png') return crc32(bytes);
  const { width, data } = await decodeImage(bytes, limits);
  // Editors discard the colour of a clear pixel.
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] === 0) data.fill(0, at, at + 3);
  return (crc32(data) ^ width) >>> 0;
}

/** One object of the manifest, with its path for messages. */
class ManifestObject {
  readonly #fields: Record<string, unknown>;

  constructor(
    json: unknown,
    private readonly prefix = '',
  ) {
    this.#fields = isRecord(json) ? json : {};
  }

  refuse(key: string, wanted: string): never {
    const field = this.prefix + key;
    throw new RelicmeshError(CORE.BAD_JSON, `In ${MANIFEST_NAME}, ${field} must be ${wanted}.`, { field });
  }

  has(key: string): boolean {
    return this.#fields[key] !== undefined;
  }

  text(key: string): string {
    const value = this.#fields[key];
    return typeof value === 'string' ? value : this.refuse(key, 'a string');
  }

  count(key: string): number {
    const value = this.#fields[key] ?? 0;
    return typeof value === 'number' && value === value >>> 0 ? value : this.refuse(key, 'a whole number, 0 or more');
  }

  object(key: string): ManifestObject {
    return new ManifestObject(this.#fields[key], `${this.prefix}${key}.`);
  }

  objects(key: string): ManifestObject[] {
    const value = this.#fields[key];
    if (!Array.isArray(value)) this.refuse(key, 'a list');
    return value.map((item, index) => new ManifestObject(item, `${this.prefix}${key}[${index}].`));
  }
}

function checkFile(json: ManifestObject): ListedFile {
  return { file: json.text('file'), fingerprint: json.has('fingerprint') ? json.count('fingerprint') : undefined };
}

function checkRecord(json: ManifestObject): ManifestRecord {
  return {
    type: json.text('type'),
    name: json.text('name'),
    shortName: json.text('shortName'),
    ...checkFile(json),
    editable: json.has('editable') ? checkFile(json.object('editable')) : undefined,
  };
}

export function checkManifest(manifest: Record<string, unknown>): Manifest {
  const json = new ManifestObject(manifest);
  const byteOrder = (['big', 'little'] as const).find((order) => order === json.text('byteOrder').toLowerCase());
  return {
    byteOrder: byteOrder ?? json.refuse('byteOrder', '"big" or "little"'),
    banner: json.text('banner'),
    chunkSize: json.count('chunkSize'),
    headerPadding: json.count('headerPadding'),
    missingPadding: json.count('missingPadding'),
    chunks: json.objects('chunks').map((chunk) => ({
      padding: chunk.count('padding'),
      records: chunk.objects('records').map(checkRecord),
    })),
  };
}

import { CORE } from '../core/codes.js';
import { isRecord } from '../core/collections.js';
import { RelicmeshError } from '../core/diagnostics.js';
import type { OutputFile } from '../core/file-source.js';
import { encodeText, parseJsonFile } from '../core/text.js';

export const MANIFEST_NAME = 'relicmesh.json';
const MANIFEST_VERSION = 1;

/** The file in an extracted folder that holds what `pack` needs beyond the files themselves. */
export function manifestFile(format: string, content: object): OutputFile {
  const manifest = { format, version: MANIFEST_VERSION, ...content };
  return { path: MANIFEST_NAME, bytes: encodeText(`${JSON.stringify(manifest, null, 2)}\n`) };
}

export function parseManifest(bytes: Uint8Array): Record<string, unknown> & { format: string } {
  const manifest = parseJsonFile(bytes, MANIFEST_NAME);
  if (!isRecord(manifest) || typeof manifest.format !== 'string' || typeof manifest.version !== 'number') {
    throw new RelicmeshError(CORE.BAD_JSON, `${MANIFEST_NAME} needs a "format" and a "version".`);
  }
  if (manifest.version > MANIFEST_VERSION) {
    throw new RelicmeshError(
      CORE.BAD_JSON,
      `${MANIFEST_NAME} is of version ${manifest.version}, from a later relicmesh.`,
    );
  }
  return { ...manifest, format: manifest.format.toLowerCase() };
}

// Writes the Blender add-on: the Python of blender/relicmesh, with a catalog that points at this installation.

import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { extensionOf } from '../core/files/paths.js';
import { encodeText } from '../core/text/text.js';
import { writeZip } from '../formats/zip/document/write.js';
import { builtFile } from '../node/built-files.js';
import { displayPath, toSourcePath } from '../node/disk.js';
import { FileWriter } from '../node/write.js';
import type { SaveResult } from '../pipeline/save.js';
import { Batch } from './batch.js';
import { blenderCatalog } from './blender-catalog.js';
import type { CommandFlags } from './command-flags.js';
import { commit } from './commit.js';
import { UsageError } from './status.js';

const SOURCES = builtFile('../blender/relicmesh/');

/** With this file, Blender 4.2 and later install the add-on as an extension. */
const manifestOf = (version: string): string => `schema_version = "1.0.0"
id = "relicmesh"
version = "${version}"
name = "relicmesh"
tagline = "Models, stages and levels of old games, in and out"
maintainer = "The relicmesh developers"
type = "add-on"
tags = ["Import-Export"]
blender_version_min = "4.2.0"
license = ["SPDX:MIT"]

[permissions]
files = "Reads and writes game files through the relicmesh command"
`;

async function addonFiles(): Promise<[name: string, bytes: Uint8Array][]> {
  const { version } = JSON.parse(readFileSync(builtFile('../package.json'), 'utf8'));
  const modules = readdirSync(SOURCES).filter((name) => extensionOf(name) === '.py');
  const command = fileURLToPath(builtFile('command/relicmesh.cjs'));
  const catalog = { node: process.execPath, command, ...(await blenderCatalog()) };
  return [
    ...modules.sort().map((name): [string, Uint8Array] => [name, readFileSync(new URL(name, SOURCES))]),
    ['catalog.json', encodeText(JSON.stringify(catalog, undefined, 1))],
    ['blender_manifest.toml', encodeText(manifestOf(version))],
  ];
}

export async function run(_: undefined, flags: CommandFlags): Promise<number> {
  const output = toSourcePath(flags.output ?? 'relicmesh.zip');
  if (extensionOf(output) !== '.zip') throw new UsageError('Blender needs the name of the add-on to end in .zip.');
  const make = async (): Promise<SaveResult> => {
    const bytes = await writeZip((await addonFiles()).map(([name, content]) => [`relicmesh/${name}`, content]));
    return { files: [{ path: output, bytes }], diagnostics: [] };
  };
  const batch = new Batch(flags);
  const { files, replaced, diagnostics } = await commit(make, new FileWriter({}), { output, replaceFirst: true });
  batch.add(toSourcePath(fileURLToPath(SOURCES)), diagnostics, { outputs: files.map(({ path }) => path), replaced });
  if (files.length > 0)
    batch.tell(`Install ${displayPath(output)} in Blender's Edit > Preferences > Add-ons, and tick relicmesh.`);
  return batch.finish('done');
}

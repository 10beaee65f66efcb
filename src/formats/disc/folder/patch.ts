// From a folder to a Riivolution patch, which holds only what differs from the disc.

import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { type OutputFile, openRanges, streamedFile } from '../../../core/files/file-source.js';
import {
  fileNameOf,
  foldPath,
  isBelow,
  isContainedPath,
  joinPath,
  portablePath,
  relativePath,
  safeFileName,
} from '../../../core/files/paths.js';
import { piecesOf, type RangedFile } from '../../../core/files/ranges.js';
import { checkJson, parseJsonFile } from '../../../core/json.js';
import { UniqueNames } from '../../../core/text/names.js';
import { decodeText, encodeText } from '../../../core/text/text.js';
import type { Job, WrittenFiles } from '../../format.js';
import { DISC } from '../codes.js';
import type { GameFolder } from './game-folder.js';
import { FILES, HASHES, HASHES_NAME, hashOfPieces, SYSTEM, SYSTEM_PARTS } from './records.js';
import { entriesOf } from './tree.js';

const PROGRAM = 'main.dol';

interface Change {
  /** With a slash before it; without one for the program. */
  disc: string;
  file: RangedFile;
}

async function changesIn(folder: GameFolder, { report }: Job): Promise<Change[]> {
  const stored = checkJson(HASHES, parseJsonFile(await folder.read(HASHES_NAME), HASHES_NAME), HASHES_NAME);
  const hashes = new Map(Object.entries(stored));
  const differs = async (path: string, file: RangedFile): Promise<boolean> =>
    !hashes.has(path) || hashes.get(path) !== (await hashOfPieces(piecesOf(file, quote(path))));
  const changes: Change[] = [];
  for (const name of SYSTEM_PARTS) {
    const [path, file] = [SYSTEM + name, folder.part(SYSTEM + name)];
    if (!(await differs(path, file))) continue;
    if (name === PROGRAM) changes.push({ disc: PROGRAM, file });
    else report.add(DISC.NOT_IN_PATCH, `${quote(path)} was changed.`, { subjects: [path] });
  }
  for (const { path } of entriesOf(folder)) {
    const file = folder.files.get(path);
    if (file && (await differs(FILES + path, file))) changes.push({ disc: `/${path}`, file });
  }
  for (const path of hashes.keys()) {
    if (path.startsWith(FILES) && !folder.files.has(path.slice(FILES.length)))
      report.add(DISC.NOT_IN_PATCH, `${quote(path)} was removed.`, { subjects: [path] });
  }
  return changes;
}

const attribute = (text: string): string => `"${text.replace(/[&<>"\p{Cc}]/gu, (sign) => `&#${sign.charCodeAt(0)};`)}"`;

function xmlOf(name: string, gameId: string, files: { disc: string; external: string }[]): string {
  return [
    '<wiidisc version="1">',
    `  <id game=${attribute(gameId.slice(0, 4))}/>`,
    '  <options>',
    `    <section name=${attribute(name)}>`,
    `      <option name=${attribute(name)} default="1">`,
    '        <choice name="Enabled"><patch id="mod"/></choice>',
    '      </option>',
    '    </section>',
    '  </options>',
    '  <patch id="mod">',
    ...files.map(
      ({ disc, external }) => `    <file disc=${attribute(disc)} external=${attribute(external)} create="true"/>`,
    ),
    '  </patch>',
    '</wiidisc>\n',
  ].join('\n');
}

/** The files that the patch at `job.path` names so far, as far as they lie in its own folder `name` and outside the game's. */
async function earlierFiles(xml: string, name: string, { root }: GameFolder, job: Job): Promise<string[]> {
  const text = decodeText((await job.files.read(joinPath(job.path, xml))) ?? new Uint8Array(), 'utf-8');
  const paths: string[] = [];
  for (const [, escaped] of text.matchAll(/ external="\/([^"]*)"/g)) {
    const external = escaped.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    const path = joinPath(job.path, external);
    const isOwn = isContainedPath(external) && external.startsWith(`${name}/`);
    const isTheGames = [SYSTEM, FILES].some((part) => isBelow(foldPath(joinPath(root, part)), foldPath(path)));
    if (isOwn && !isTheGames && (await openRanges(job.files, path))) paths.push(path);
  }
  return paths;
}

/** The files of the folder at `job.path`. The first is the descriptor that Dolphin opens like a game. */
export async function packPatch(folder: GameFolder, job: Job): Promise<WrittenFiles> {
  const { gameId, source } = folder.manifest;
  if (gameId === undefined || source === undefined) {
    throw new RelicmeshError(DISC.BAD_FOLDER, 'The folder has no manifest, so nothing tells what has changed.');
  }
  const name = safeFileName(fileNameOf(job.path) || 'mod');
  const names = new UniqueNames();
  const changes = (await changesIn(folder, job)).map((change) => {
    const inFolder = change.disc === PROGRAM ? SYSTEM + PROGRAM : FILES + change.disc;
    return { ...change, external: `/${names.take(portablePath(`${name}/${inFolder}`))}` };
  });
  if (changes.length === 0) job.report.add(DISC.PATCH_EMPTY, 'No file differs from the disc.');
  const xml = `riivolution/${name}.xml`;
  const descriptor = {
    type: 'dolphin-game-mod-descriptor',
    version: 1,
    'base-file': relativePath(job.path, joinPath(folder.root, source)) ?? fileNameOf(source),
    'display-name': name,
    riivolution: { patches: [{ xml, root: '.' }] },
  };
  const others: OutputFile[] = [
    { path: joinPath(job.path, xml), bytes: encodeText(xmlOf(name, gameId, changes)) },
    ...changes.map(({ disc, external, file }) =>
      streamedFile(joinPath(job.path, external.slice(1)), () => piecesOf(file, quote(disc))),
    ),
  ];
  const written = new Set(others.map(({ path }) => foldPath(path)));
  const removes = (await earlierFiles(xml, name, folder, job)).filter((path) => !written.has(foldPath(path)));
  return [
    {
      path: joinPath(job.path, `${name}.json`),
      bytes: encodeText(`${JSON.stringify(descriptor, null, 2)}\n`),
      removes,
    },
    ...others.map((file) => ({ ...file, attached: true })),
  ];
}

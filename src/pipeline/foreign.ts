// The real cause, for a file that is sound but is not what relicmesh reads.

import { quote, RelicmeshError } from '../core/diagnostics.js';
import { type Cause, failedDownloadOf } from '../core/files/failed-downloads.js';
import { extensionOf } from '../core/files/paths.js';
import { decodeLatin1, withoutEditorEncoding } from '../core/text/text.js';
import type { ForeignKind } from '../games/game.js';
import { detectImageFormat, undecodedKindOf } from '../image/formats.js';
import { PIPELINE } from './codes.js';
import { GAMES } from './table.js';

const UNPACK = 'Unpack it with 7-Zip, then convert the folder.';
const THROUGH_GLTF = 'Turn it into glTF with Blender or assimp, and convert that.';
const FROM_ITS_EDITOR = 'Export it as glTF or .x from the program that made it.';

const FOREIGN_KINDS: ForeignKind[] = [
  { title: 'a RAR archive', advice: UNPACK, start: /^Rar!\cZ\cG/, extensions: ['.rar'] },
  { title: 'a 7z archive', advice: UNPACK, start: /^7z\xbc\xaf/, extensions: ['.7z'] },
  { title: 'a gzip archive', advice: UNPACK, start: /^\p{Cc}\x8b\cH/u },
  { title: 'an xz archive', advice: UNPACK, start: /^\xfd7zXZ\0/ },
  { title: 'a tar archive', advice: UNPACK, start: /^.{257}ustar/s },
  { title: 'a CAB archive', advice: UNPACK, start: /^MSCF\0{4}/ },
  { title: 'an LHA archive', advice: UNPACK, start: /^..-lh[0-7d]-/s },
  {
    title: 'an FBX model',
    advice: THROUGH_GLTF,
    start: /^(Kaydara FBX Binary|\s*; FBX \d)|^FBXHeaderExtension:/m,
    extensions: ['.fbx'],
  },
  {
    title: 'a Wavefront OBJ model',
    advice: THROUGH_GLTF,
    start: /^(mtllib \S|v([ \t]+[-+.\de]+){3,7}[ \t]*$)/m,
    extensions: ['.obj'],
  },
  { title: 'a DarkBASIC DBO model', advice: FROM_ITS_EDITOR, start: /^.{4}MAGICDBO/s, extensions: ['.dbo'] },
  { title: 'a COLLADA model', advice: THROUGH_GLTF, start: /<COLLADA[\s>]/, extensions: ['.dae'] },
  { title: 'a Blender file', advice: FROM_ITS_EDITOR, start: /^BLENDER/, extensions: ['.blend'] },
  { title: 'a PLY model', advice: THROUGH_GLTF, start: /^ply\r?\n/, extensions: ['.ply'] },
  { title: 'an STL model', advice: THROUGH_GLTF, start: /^solid\b.*\s+facet\s/, extensions: ['.stl'] },
  { title: 'a MilkShape 3D model', advice: THROUGH_GLTF, start: /^MS3D0{6}/, extensions: ['.ms3d'] },
  { title: 'a Quake III MD3 model', advice: THROUGH_GLTF, start: /^IDP3/, extensions: ['.md3'] },
  { title: 'a Quake or Half-Life MDL model', advice: THROUGH_GLTF, start: /^(IDPO|IDST)/ },
  { title: 'a LightWave model', advice: THROUGH_GLTF, start: /^FORM.{4}LWO/s, extensions: ['.lwo'] },
  { title: 'a MikuMikuDance PMX or PMD model', advice: THROUGH_GLTF, start: /^(PMX |Pmd\0)/ },
  { title: 'a Metasequoia model', advice: FROM_ITS_EDITOR, start: /^Metasequoia Document/ },
  {
    title: 'a text object of the train simulator BVE',
    advice: 'It shares only its extension with the binary B3D format. Turn it into .x with a BVE object converter.',
    start: /^[ \t]*(\[MeshBuilder\]|CreateMeshBuilder\b)/im,
  },
  ...GAMES.flatMap(({ unread = [] }) => unread),
  { title: 'a 3ds Max scene', advice: FROM_ITS_EDITOR, extensions: ['.max'] },
];

function imageKindOf(bytes: Uint8Array): string | undefined {
  const format = detectImageFormat(bytes);
  // These have no signature to speak of, so a damaged model may pass for one.
  return format === 'tga' || format === 'pcx' ? undefined : (format?.toUpperCase() ?? undecodedKindOf(bytes));
}

function causeOf({ title, advice }: ForeignKind, subject: string): Cause {
  const message = `${subject} is ${title}, which relicmesh does not read.`;
  return { kind: { ...PIPELINE.FORMAT_UNKNOWN, advice, options: [], command: undefined }, message };
}

/** What a file is by its name alone, where that is a kind which relicmesh does not read. */
export function causeByName(path: string, subject = quote(path)): Cause | undefined {
  const kind = FOREIGN_KINDS.find(({ extensions }) => extensions?.includes(extensionOf(path)));
  return kind && causeOf(kind, subject);
}

/** What bytes that no format takes as its own are known to be instead. */
export function causeByContent(bytes: Uint8Array): Cause | undefined {
  const start = bytes.subarray(0, 4096);
  // Binary data can pass for UTF-16, so the bytes are tried as they are too.
  const texts = [decodeLatin1(start), decodeLatin1(withoutEditorEncoding(start))];
  const kind = FOREIGN_KINDS.find((known) => texts.some((text) => known.start?.test(text)));
  const image = imageKindOf(bytes);
  const asImage = image && { kind: PIPELINE.FORMAT_UNKNOWN, message: `It is an image (${image}), not a model.` };
  return failedDownloadOf(bytes) ?? (kind && causeOf(kind, 'It')) ?? (asImage || undefined);
}

/** The error for a file that no format reads. */
export function unreadError(bytes: Uint8Array, path: string): RelicmeshError {
  if (bytes.length === 0) return new RelicmeshError(PIPELINE.FORMAT_UNKNOWN, 'The file is empty.');
  const cause = causeByContent(bytes) ?? causeByName(path, 'It');
  return new RelicmeshError(
    cause?.kind ?? PIPELINE.FORMAT_UNKNOWN,
    cause?.message ?? 'The content is of no known format.',
  );
}

// What a group draws: parts, mirrors and instances. They get their names when the models are finished.
import { PART_DRAWN } from '../../../../formats/gma/stage/document/layout.js';
import { blankReference } from '../../../../formats/gma/stage/document/layout-second.js';
import type {
  StageGroup,
  StageInstance,
  StageMirror,
  StagePart,
  StageReference,
} from '../../../../formats/gma/stage/document/types.js';
import { isAlike, isUnmoved, matrixOf, placeOf } from '../rules/places.js';
import { ANGLE_SLACK, type BuildContext, type PlacedNode } from './build-context.js';
import type { FormerParts } from './former-parts.js';
import { flagsOfPart } from './settings.js';
import { hasTag } from './tags.js';

/** A tag that is part of the stored name says nothing new. */
const gains = ({ node, kept }: PlacedNode, tag: string): boolean =>
  hasTag(node.name, tag) && !hasTag(kept.name ?? '', tag);
const isMirror = (member: PlacedNode): boolean => member.kept.mirror === true || gains(member, 'MIR');

/** Coarser levels of detail would show the old shape, so an edited part loses them. */
function referenceOf(
  { given, kept }: PlacedNode,
  former: StageReference | undefined,
  isEdited: boolean,
): StageReference {
  const levels = former && !isEdited ? former : blankReference();
  return { ...levels, flags: flagsOfPart(given, kept.flags ?? former?.flags ?? 0) };
}

function partOf(member: PlacedNode, base: StageGroup, parts: FormerParts, { models, game }: BuildContext): StagePart {
  const { mesh, matrix, kept } = member;
  const numbered = base.parts[kept.number ?? -1];
  const origin = mesh && parts.originOf(member, base);
  const former = numbered?.name === kept.name ? numbered : undefined;
  const part: StagePart = { flags: PART_DRAWN, unknown08: 0, ...former, name: kept.name ?? '' };
  if (game === 'smb2') {
    const { reference } = former ?? base.parts.find(({ name }) => name === origin?.name) ?? {};
    const isEdited =
      mesh !== undefined && !(origin && isUnmoved(matrix) && models.checksumOf(mesh) === origin.checksum);
    part.reference = referenceOf(member, reference, isEdited);
  }
  if (mesh) models.add(part, member, mesh, matrix);
  return part;
}

function mirrorOf(member: PlacedNode, base: StageGroup, { models }: BuildContext): StageMirror {
  const { mesh, matrix, kept } = member;
  const mirror = { unknown04: 0, ...base.mirrors.find(({ name }) => name === kept.name), name: kept.name ?? '' };
  if (mesh) models.add(mirror, member, mesh, matrix);
  return mirror;
}

function instanceOf(member: PlacedNode, base: StageGroup, { models }: BuildContext): StageInstance {
  const { mesh, matrix, kept } = member;
  const numbered = base.instances?.[kept.number ?? -1];
  const former = numbered?.name === kept.name ? numbered : undefined;
  const place = former && isAlike(matrixOf(former), matrix, ANGLE_SLACK) ? former : placeOf(matrix);
  const instance = { flags: 0, ...former, ...place, name: kept.name ?? '' };
  if (mesh) models.add(instance, member, mesh);
  return instance;
}

/** `staying` are the group's mirrors that have no node. For the first game, an instance becomes a part. */
export function drawnOf(
  members: PlacedNode[],
  base: StageGroup,
  staying: StageMirror[],
  parts: FormerParts,
  context: BuildContext,
): Pick<StageGroup, 'parts' | 'mirrors' | 'instances'> {
  const drawn = members.filter((member) => (member.mesh || member.kept.bare) && !gains(member, 'NODISP'));
  const plain = drawn.filter(({ role }) => role === 'part');
  const instances = drawn.filter(({ role }) => role === 'instance');
  const baked =
    context.target === 'smb1'
      ? instances.filter(({ mesh }) => mesh).map((each) => ({ ...each, kept: { ...each.kept, number: undefined } }))
      : [];
  return {
    parts: [...plain.filter((member) => !isMirror(member)), ...baked].map((member) =>
      partOf(member, base, parts, context),
    ),
    mirrors: [...staying, ...plain.filter(isMirror).map((member) => mirrorOf(member, base, context))],
    instances: context.target === 'smb1' ? undefined : instances.map((member) => instanceOf(member, base, context)),
  };
}

// The add-on's objects for golf and races.

import { RecordWriter } from '../../../../core/binary/records.js';
import { quote, type Reporter } from '../../../../core/diagnostics.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { GOLF, PLACE } from '../../../../formats/gma/stage/document/layout.js';
import type { StageDocument } from '../../../../formats/gma/stage/document/types.js';
import { placeOf } from '../rules/places.js';
import type { PlacedNode } from './build-context.js';
import { hasTag } from './tags.js';

function boosterOf({ matrix }: PlacedNode): Uint8Array {
  const out = new RecordWriter('big', STAGE.DOES_NOT_FIT);
  PLACE.write(out, { ...placeOf(matrix), flags: 0 });
  return out.finish();
}

/** glTF carries no curves, so a race keeps the line that it had, and boosters need one. */
export function partyDataOf(
  members: PlacedNode[],
  { golf, race }: StageDocument,
  report: Reporter,
): Pick<StageDocument, 'golf' | 'race'> {
  const party = members.filter(({ role }) => role === 'party');
  const hole = party.find(({ node }) => hasTag(node.name, 'GOLF_HOLE'));
  const boosters = race ? party.filter(({ node }) => hasTag(node.name, 'BOOSTER')) : [];
  for (const member of party)
    if (member !== hole && !boosters.includes(member))
      report.add(
        STAGE.EDIT_IGNORED,
        `${quote(member.node.name)} was left out: a race’s line cannot be made from glTF, and golf has one hole.`,
      );
  const blankGolf = { ...GOLF.blank(), motions: [undefined, undefined] };
  return {
    golf: hole ? { ...(golf ?? blankGolf), position: placeOf(hole.matrix).position } : golf,
    race: race && boosters.length > 0 ? { ...race, unknown20: race.unknown20.with(0, boosters.map(boosterOf)) } : race,
  };
}

// Which of the two games a stage is for.
import type { StageDocument, StageMirror } from '../../../../formats/gma/stage/document/types.js';

export type StageGame = 'smb1' | 'smb2';

export const GAME_TITLES: Record<StageGame, string> = { smb1: 'Super Monkey Ball', smb2: 'Super Monkey Ball 2' };

export const gameOf = (stage: StageDocument): StageGame => (stage.smb2 ? 'smb2' : 'smb1');

/** That of the option, else that of the first of these stages that there is, else the first game. */
export function chooseGame(option: string | undefined, ...stages: (StageDocument | undefined)[]): StageGame {
  if (option === 'smb1' || option === 'smb2') return option;
  const stage = stages.find(Boolean);
  return stage ? gameOf(stage) : 'smb1';
}

/** The mirrors of a stage of the second game that are no parts, and so are shown as nodes of their own. */
export function loneMirrorsOf({ smb2, groups }: StageDocument): Set<StageMirror> {
  const parts = new Set(groups.flatMap((group) => group.parts.map(({ name }) => name)));
  return new Set(smb2 ? groups.flatMap(({ mirrors }) => mirrors.filter(({ name }) => !parts.has(name))) : []);
}

import { defineCodes } from '../../../core/diagnostics.js';

const NOTHING = 'Nothing needs doing.';

export const STAGE = defineCodes('STAGE', {
  BAD_HEADER: ['error', 'The file is no stage definition or course.', 'Check which game and format it is from.'],
  MONKEY_BALL_2: [
    'error',
    'The stage definitions of Super Monkey Ball Deluxe are neither read nor written.',
    'Convert the stage’s GMA, which has its models.',
  ],
  DOES_NOT_FIT: ['error', 'A value does not fit its field of the stage definition.', 'Mend the field that is named.'],
  GAME_LIMIT: ['error', 'A stage has more of something than the game has room for.', 'Remove or join some of them.'],
  NODE_NEEDED: [
    'error',
    'A stage needs a start, and a new one a goal too.',
    'Add empty nodes named "start" and "goal" where they belong.',
  ],
  FILE_ABSENT: [
    'warning',
    'A file with models that a stage or course shows was not found. What it holds is not drawn.',
    'Keep the game’s folders as they are on the disc, or name the folder that has "bg" and "init" with --root.',
    { options: ['root'] },
  ],
  NAMES_WITHOUT_MODEL: ['info', 'Some names have no model, as in most of the games’ own files.', NOTHING],
  NOT_SHOWN: ['info', 'The game draws an effect that the scene does not show.', NOTHING],
  RECORDS_IGNORED: [
    'warning',
    'The header lists other records than the groups do. Those of the groups are used.',
    'Keep the source as the master copy.',
  ],
  COLLISION_BUILT: [
    'info',
    'A group got new collision.',
    'To choose its shape yourself, edit the group’s collision helper, or give it a mesh named "collision".',
  ],
  EDIT_IGNORED: ['warning', 'The scene has something that a stage cannot take.', 'See docs/games/monkey-ball.md.'],
  OUT_OF_REACH: [
    'warning',
    'The ball is out before it gets to a start or a goal.',
    'Move the node "fall_out_height" further down.',
  ],
  LOOP_SET: ['info', 'The loop has a new length, which is a whole number of seconds.', NOTHING],
  SCENERY_KEPT: [
    'info',
    'A stage keeps the scenery of the one that it came from or replaces.',
    'Use --no-scenery for none.',
    { options: ['scenery'] },
  ],
  OTHER_BACKGROUND: [
    'warning',
    'The game gives this stage number another background, which lacks the scenery’s models.',
    'Write it under a number that has the same background.',
  ],
  SPECIAL_NUMBER: [
    'warning',
    'The game treats this stage number specially, whatever stage has it.',
    'Write the stage under another number, unless it is made for this one.',
  ],
  SHAPE_UNKNOWN: [
    'warning',
    'Neither the scene nor the stage’s GMA has the shape that a changed part had, so its collision cannot follow.',
    'Put the original GMA back and write the stage again, or edit the group’s collision helper.',
  ],
  COLORS_RESTORED: ['info', 'Blender 3.4 mixed up a model’s vertex colours, and they were put back.', NOTHING],
  MODELS_LOST: [
    'warning',
    'The stage’s GMA had models that the scene does not carry.',
    'Write the stage into a copy of the game’s folder, or name that folder with --root.',
    { options: ['root'] },
  ],
  COLORS_CHANGED: [
    'warning',
    'A model differs from the game’s in its vertex colours alone. Blender 3.4 mixes up painted ones as it exports.',
    'With that version, convert the mesh’s colour attribute to the Vertex domain, and export again.',
  ],
  SWITCH_WITHOUT_GROUP: [
    'warning',
    'A switch acts on no group.',
    'Give it the custom property "linkedObject", with the name of the node that it is to move.',
  ],
  WORMHOLE_WITHOUT_END: [
    'warning',
    'A wormhole has no other end.',
    'Give it the custom property "linkedObject", with the name of the wormhole that it leads to.',
  ],
  START_OVER_NOTHING: [
    'warning',
    'Nothing solid lies below a start, so the ball falls out at once.',
    'Move the start over a floor. A triangle is solid from its front only.',
  ],
  MODEL_ABSENT: [
    'warning',
    'A stage names a model that none of its GMAs has, so the game draws nothing for it.',
    'Add the model to the stage’s GMA, or remove the node that names it.',
  ],
  PORTED: ['info', 'A stage of one game was written for the other.', NOTHING],
  SCENERY_TOO_LARGE: [
    'warning',
    'A ported stage has no room for the models of its background, so its scenery was left out.',
    'To keep some of it, convert the stage to glTF, delete the rest, and write that.',
  ],
  SECOND_GAME_ONLY: [
    'warning',
    'The first game lacks something that the stage has.',
    'Use --game smb2 to keep it.',
    { options: ['game'] },
  ],
  OUT_OF_STEP: [
    'warning',
    'A stage’s GMA changed without its definition, which says what is drawn and what is solid.',
    'Convert STAGEnnn.lz, edit that, and write it back.',
  ],
});

import { defineCodes } from '../../core/diagnostics.js';

const LOOK = 'Look at the result.';
const NOTHING = 'Nothing needs doing.';

export const TOTEM = defineCodes('TOTEM', {
  BAD_HEADER: [
    'error',
    'The file does not start as a TotemTech archive does.',
    'Other engines use the same extensions; check which game it is from.',
  ],
  BAD_CHUNK: ['error', 'A chunk or a record has an impossible size.', 'Get a sound copy of the file.'],
  PADDING_MISSING: [
    'warning',
    'The file ends inside the padding of a chunk.',
    'It may be cut short, and lack records.',
  ],
  RECORD_OPAQUE: [
    'warning',
    'A record is of an unknown type, or does not parse to exactly its end. It is kept as bytes.',
    'Rewriting, extract and pack keep it. If it is from a retail disc, the layout needs mending: please report it.',
  ],
  RECORD_PARTLY_READ: ['warning', 'The understood part of an opaque NODE or MESH was used for the scene.', LOOK],
  NAME_TABLE_MISSING: [
    'info',
    'The archive has no name table, so its resources go by their ids.',
    'Put the NGC, NPS or NPC file of the same name beside it.',
  ],
  NAME_UNREADABLE: ['warning', 'A line of a name table is not an id and a quoted name.', 'Mend it in a text editor.'],
  NAME_MISMATCH: ['warning', 'A name in the table does not hash to its id.', 'Mend the name or the id.'],
  NAME_REPEATED: ['info', 'Several records have one name. As in the game, the first is used.', NOTHING],
  REFERENCE_MISSING: [
    'warning',
    'A reference leads to no resource of the right type.',
    'Name the archive that has it, such as SPONGE.DGC, with --with.',
    { options: ['with'] },
  ],
  ARCHIVE_FOUND: [
    'info',
    'Records that the archive lacks were taken from another, in its folder or the one above.',
    'To take them from a different archive, name that with --with.',
    { options: ['with'] },
  ],
  PARENT_CYCLE: ['warning', 'Nodes or bones are their own ancestors. One of them became a root.', LOOK],
  MATRIX_MISMATCH: [
    'warning',
    "A node's stored matrices disagree with its other fields. The matrices were used.",
    LOOK,
  ],
  DATA_IGNORED: ['warning', 'Data that does not fit its resource was left out.', LOOK],
  CORNERS_MISSING: ['warning', 'A mesh has no usable UVs or normals, as on PS2. Its normals were computed.', LOOK],
  LAYOUT_GUESSED: ['warning', 'Pixels, samples or weights were decoded by a rule that is a guess.', LOOK],
  CHANNELS_GUESSED: [
    'info',
    'The order of the channels in a 24-bit bitmap is disputed.',
    'Red and blue may be swapped.',
  ],
  SKELETON_MISSING: [
    'warning',
    'No node holds the skeleton of a skin. Its joints are flat, and its animations cannot be applied.',
    'Name a level that shows this model with --with.',
    { options: ['with'] },
  ],
  BONE_MISSING: ['warning', 'A skin names a bone that its skeleton lacks. That joint stands still.', LOOK],
  VERTICES_UNWEIGHTED: ['info', 'Vertices of a skin have no weight, so they follow its node.', NOTHING],
  NOT_CONVERTED: [
    'info',
    'Something that glTF has no place for is not in the scene.',
    'Rewriting, extract and pack keep it.',
  ],
  SKY_LEFT_OUT: [
    'info',
    'The sky box is left out, since it would hide the level from outside.',
    '--sky includes it.',
    { options: ['sky'] },
  ],
  MODELS_UNPLACED: [
    'info',
    'The archive has models that no node shows.',
    'Convert each with --select.',
    { options: ['select'] },
  ],
  LOD_DEPARTS: [
    'warning',
    'A LOD departs from what its specification says is always so.',
    'The game may load it, but other tools may not.',
  ],
  BAD_DRAW_ORDER: [
    'warning',
    "A mesh's draw order is not a permutation of its strips.",
    'Pack the mesh anew from its GLB.',
  ],
  BAD_DOCUMENT: ['error', 'A document to be written does not fit its layout.', 'Mend the field that is named.'],
  BYTE_ORDER_KEPT: [
    'warning',
    "The archive keeps its byte order, which is not that of the output's extension.",
    'Platforms differ in more than byte order; keep the extension of the source.',
  ],
  NOT_PLAYABLE: [
    'info',
    'A new archive is for tools. It is not a playable level, which needs a WORLD and collision grids.',
    'To change a level, write a model over it, or use extract and pack.',
  ],
  KEY_OUT_OF_RANGE: [
    'error',
    'A key moves or scales a bone by more than 32.767, the most that an ANIMATION holds.',
    'Make the model smaller with --scale.',
    { options: ['scale'] },
  ],
  CLIP_TOO_LONG: [
    'error',
    'A key lies past 546 seconds, the most that an ANIMATION holds.',
    'Shorten or split the clip.',
  ],
  KEYS_RESAMPLED: ['info', 'Keys were resampled at 60 frames a second.', NOTHING],
  REST_POSE_CHANGED: ['info', 'A skin rests in its bind pose, which is the only one that a skeleton holds.', NOTHING],
  EXTRAS_IGNORED: [
    'warning',
    'A value in the extras has the wrong type or range. A default was used.',
    'Mend or remove it.',
  ],
  NAMES_CHANGED: ['info', 'Names were made ASCII, legal and unique.', NOTHING],
  CMPR_UNREAD: [
    'warning',
    'A bitmap was newly stored as CMPR, which neither libchum nor noclip reads.',
    'For those tools, choose another --texture-format.',
    { options: ['textureFormat'] },
  ],
  IMAGE_CHANGED: ['info', 'An image was resized, or stored in another texel format than before.', NOTHING],
  COLORS_ROUNDED: [
    'info',
    "An image's colours were rounded to its texel format.",
    '--texture-format rgba8 keeps them exactly.',
    { options: ['textureFormat'] },
  ],
  LOD_FLAGS_SET: ['info', "A LOD's subtype and flags were set to agree with its tables.", NOTHING],
  MATERIAL_KEPT: [
    'info',
    'A changed GLB uses a material of the archive, which is left as it is.',
    'To change a texture for all meshes, edit its PNG. With a new name or picture, a material is added as it is in the GLB.',
  ],
  RECORD_COPIED: [
    'info',
    'An edited record is shared with another model, or lies in another archive. The edited model gets a copy.',
    'To change a texture for every model, extract its archive, edit the PNG, and pack.',
  ],
  MODEL_ELSEWHERE: [
    'info',
    'Other archives hold the model that was replaced, and are left as they are.',
    'To change it there too, write the same glTF over each.',
    { isImportant: true },
  ],
  SKELETON_KEPT: [
    'warning',
    "A scene's bones differ from those of the model that it replaces, whose skeleton stays.",
    "Weight the mesh to the model's own bones, and leave those where they are.",
  ],
  SKELETON_ELSEWHERE: [
    'warning',
    "Other archives have skeletons of the model that was replaced, which still list its former materials, parts or parts' bones.",
    'If those levels draw it wrongly, keep its materials, and the bones that move each part.',
  ],
  CLIP_NOT_IN_TABLE: [
    'warning',
    'A clip is not among those of the model that is replaced, and is left out.',
    'Give --merge to add it.',
    { options: ['merge'] },
  ],
  CLIP_ADDED: [
    'info',
    "A new clip has joined a model's animation table. The game plays it when it asks for that symbol.",
    'To choose the symbol, name the clip after it, as in Walk.',
    { isImportant: true },
  ],
  SOUND_MIXED: ['info', 'The channels of a WAV file were mixed into one, since a SOUND is mono.', NOTHING],
  EDIT_REFUSED: ['error', 'A changed file cannot be taken into the archive.', 'Undo the change, or delete that file.'],
  FILE_IGNORED: ['warning', 'A file is not in the manifest, so it was not packed.', 'Add a record for it there.'],
});

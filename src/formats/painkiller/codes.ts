import { defineCodes } from '../../core/diagnostics.js';

const DAMAGED = 'The file may be cut short or damaged.';
const NOTHING = 'Nothing needs doing.';
const CONVERT_AND_BACK = 'Convert the file to GLB, and that to a new file, which mends this.';
const LOOK = 'Look at the result; export the model again if a part is wrong.';
const GIVE_ROOT = "Give the game's folder with --root, or put the file that is named into it.";
const WITH_ROOT = { options: ['root'] };

export const PAINKILLER = defineCodes('PK', {
  BAD_MAGIC: ['error', 'A mark that the format requires is not there.', DAMAGED],
  BAD_FIELD: ['error', 'A field has a value that the format does not allow.', DAMAGED],
  BAD_DOCUMENT: ['error', 'A document to be written does not fit the format.', 'Mend the field that is named.'],
  BAD_LUA: [
    'error',
    'A level, entity or template file is not valid Lua.',
    'Mend the line that is named in a text editor.',
  ],
  INDEX_OUT_OF_RANGE: ['error', 'A triangle of a level uses a vertex that its mesh lacks.', DAMAGED],
  NAME_UNTERMINATED: ['warning', 'A name lacks its final NUL byte.', 'Convert the file to its own format to add it.'],
  BYTES_UNUSED: ['info', 'The file has bytes that are no part of any record.', 'A rewrite keeps them.'],
  OBJECT_NOT_CONVERTED: ['warning', 'An object of an unknown class was left out.', 'A rewrite keeps it.'],
  DATA_NOT_CONVERTED: [
    'info',
    'Tangents, an object-space normal map or an empty material run has no place in the scene.',
    'A rewrite keeps it.',
  ],
  TRIANGLES_DROPPED: ['warning', 'Triangles that are incomplete or use missing vertices were left out.', LOOK],
  STRIP_UNPACKED: ['info', 'A triangle strip became a list, facing the way of its normals.', NOTHING],
  RUNS_MISPLACED: [
    'warning',
    'The material runs of a mesh overlap or pass its end, so they were read one after another.',
    CONVERT_AND_BACK,
  ],
  TRIANGLES_UNCOVERED: [
    'warning',
    'Triangles belong to no material run, so the game does not draw them.',
    'Give them a textured material, or delete them.',
  ],
  LIMIT_PASSED: ['warning', 'A mesh is larger than the 16-bit fields of its format allow.', CONVERT_AND_BACK],
  BOX_WRONG: ['warning', 'The box of a mesh does not hold its vertices, so the game may cull it.', CONVERT_AND_BACK],
  LIGHTMAP_MISSING: [
    'warning',
    'A lightmap was not found. Its name is kept.',
    'The game draws the mesh at full brightness, which some levels intend.',
  ],
  LIGHTMAP_IGNORED: [
    'info',
    'A lightmap is named where the game ignores it: it takes the first of a mesh, and only with two UV sets.',
    'Give the mesh a second UV set, or divide it by lightmap.',
  ],
  LIGHTMAP_NOT_GIVEN: [
    'info',
    'A mesh has a second UV set but no lightmap, so the game draws it at full brightness.',
    'Give it an occlusion texture, or delete the set to have it lit at run time.',
  ],
  TEXTURE_OUT_OF_REACH: [
    'warning',
    'A texture was found only where the game does not look.',
    'Move it to the folder that is named, as DDS, TGA or BMP.',
  ],
  TEXTURE_RESIZED: ['info', 'A texture was resized to powers of two, as DDS mipmaps need.', NOTHING],
  COLOR_AS_TEXTURE: ['info', 'A plain material colour was written as a small texture.', NOTHING],
  NEIGHBOUR_UNREADABLE: [
    'warning',
    'A clip, entity, template, model or game archive that belongs to the input is damaged or too large, and was passed over.',
    'Run relicmesh check on it.',
    { command: 'check' },
  ],
  MESH_SPLIT: ['info', 'A mesh was divided, for its size or because its materials differ in kind.', NOTHING],
  NAME_CHANGED: [
    'info',
    'A name was made ASCII or unique, or got the keywords that its material calls for.',
    'For a mesh that should not be "2sided", tick Backface Culling in its Blender material.',
  ],
  NAME_HIDES_MESH: [
    'warning',
    'A textured mesh has a keyword in its name that keeps the game from drawing it.',
    'Rename it if it should be seen.',
  ],
  HELPER_UNNAMED: [
    'warning',
    'An invisible helper mesh was left out, because its name does not say what it is to the game.',
    'Put a keyword such as "barrier" or "zone" in its name.',
  ],
  SHAPE_SIMPLIFIED: ['warning', 'A zone or portal of a DAT was reduced to a box or a rectangle.', LOOK],
  COLLISION_CACHE_STALE: [
    'warning',
    'The game has cached collision data for an earlier state of this level.',
    'Delete the folder that is named; the game builds it again.',
  ],
  MAP_MISSING: ['warning', 'The map of a level was not found, so only its entities are there.', GIVE_ROOT, WITH_ROOT],
  TEMPLATE_MISSING: [
    'warning',
    'The template of an entity was not found. The entity is placed, without the model and values that it inherits.',
    GIVE_ROOT,
    WITH_ROOT,
  ],
  MODEL_MISSING: ['warning', 'The model of an item or a monster, or a sky dome, was not found.', GIVE_ROOT, WITH_ROOT],
  LEVEL_MISPLACED: [
    'warning',
    'A level file is not where the game looks for it.',
    'Its path must be Data/Levels/<Name>/<Name>.CLevel.',
  ],
  NO_SPAWN: [
    'warning',
    'A level has no place for a player to start in its mode.',
    'Add an empty called PlayerRespawn for each team, or LevelStart for a single player.',
  ],
  SPAWN_MISPLACED: ['warning', 'A player would start inside the map, or far above its floor.', 'Move the spawn point.'],
  SPAWN_ADDED: [
    'info',
    'The scene of a new level has no spawn point, so one was put on its floor.',
    'To choose the place, add an empty called PlayerRespawn.',
  ],
  NAME_USED_TWICE: [
    'warning',
    'Two entities have one name, or one has a name that the game uses. The game keeps only one of them.',
    'Rename the entity.',
  ],
  TELEPORT_WITHOUT_TARGET: [
    'warning',
    'A teleport names no area of the level, or a point that the area lacks.',
    'Set DestPoint.AName to the name of a CArea.',
  ],
  LIGHTS_KEPT: [
    'warning',
    'The scene has none of the lights that it was made with, so those of the level stay as they are.',
    'In Blender, tick Include > Punctual Lights when you export. To delete them all, give --force.',
    { options: ['force'] },
  ],
  FILE_REMOVED: [
    'info',
    'The file of a deleted or renamed entity or mesh was removed.',
    'relicmesh undo brings it back.',
    { command: 'undo' },
  ],
  ENTITY_STILL_PACKED: [
    'warning',
    'A deleted entity is also in an archive of the game, from which the game may still load it.',
    'Write the level under another name.',
  ],
  WEIGHTS_MISFIT: ['warning', 'Weights name bones or vertices that the model lacks, and were left out.', LOOK],
  BONES_ADDED: [
    'info',
    'Bones were added, to give the skeleton the root ROOOT, or at most 255 children a bone.',
    NOTHING,
  ],
  BIND_POSE_USED: [
    'info',
    'The model rests in another pose than it was bound in. PKMDL has one pose, and the bind pose keeps the clips exact.',
    NOTHING,
  ],
  TOO_MANY_BONES: ['error', 'A skeleton has more bones than PKMDL can number.', 'Remove bones or animated nodes.'],
  NO_CLIP: ['error', 'An ANI was asked for, but the model has no clip.', 'Export the model with its animation.'],
  KEYS_RESAMPLED: ['info', 'A clip with steps, curves or uneven keys was sampled at 30 keys a second.', NOTHING],
  ENTRY_SKIPPED: [
    'warning',
    'An entry of an archive was passed over, because its name is unsafe, reserved or used again later.',
    'relicmesh inspect lists the entries.',
    { command: 'inspect' },
  ],
  ENTRY_NAME_UNUSABLE: [
    'error',
    'A file cannot be packed under its name.',
    'Use Latin-1 names that differ in more than letter case.',
  ],
});

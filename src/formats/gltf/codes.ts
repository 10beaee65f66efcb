import { defineCodes } from '../../core/diagnostics.js';

export const GLTF = defineCodes('GLTF', {
  DAMAGED: ['error', 'The file does not follow glTF 2.0.', 'Export it again; the Khronos validator tells more.'],
  EXTENSION_REQUIRED: [
    'error',
    'The file cannot be read without an extension that relicmesh does not decode.',
    'Export it again without that extension, from Blender or from the program that made it.',
  ],
  NOT_CARRIED: [
    'warning',
    'The glTF has something that relicmesh does not carry.',
    'Keep the glTF as the master copy.',
  ],
  FRAMES_SKIPPED: [
    'warning',
    'Blender exported fewer frames than a clip has. Its rate and length are kept, but the poses between are interpolated.',
    "Set Blender's Output > Frame Rate to the clip's before importing, or untick Always Sample Animations when exporting.",
  ],
  EXTRAS_DROPPED: [
    'info',
    "Custom properties other than relicmesh's own reach only a glTF or a stage, and those of materials are not carried.",
    'Keep the glTF as the master copy.',
  ],
  EXTRAS_UNREADABLE: [
    'warning',
    'An extras.relicmesh value does not parse, so defaults are used.',
    'Restore the "relicmesh" custom property, or remove it.',
  ],
  NO_EXTRAS: [
    'info',
    'A file from Blender has no extras.relicmesh, so game settings take their defaults.',
    'If the model came from a game, tick Include > Custom Properties when exporting.',
  ],
});

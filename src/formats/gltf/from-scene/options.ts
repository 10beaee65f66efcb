import { filePath, type OptionSpecs } from '../../../core/options.js';

export const GLTF_OPTIONS = {
  /** A folder that gets each distinct image once. The glTF refers to the files there, and embeds none. */
  texturesTo: {
    type: filePath,
    on: 'save',
    argument: 'folder',
    help: 'write each distinct image once into this folder, and refer to it',
  },
} as const satisfies OptionSpecs;

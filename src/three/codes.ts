import { defineCodes } from '../core/diagnostics.js';

export const THREE = defineCodes('THREE', {
  NOT_A_URL: [
    'error',
    'RelicmeshLoader was given a path on the disk in Node, where it can only fetch URLs.',
    'Call load from "relicmesh" with diskFiles from "relicmesh/node", and give its scene to sceneToThree.',
  ],
  WEIGHTS_CUT: [
    'info',
    'Vertices follow more than the four joints that three.js draws; the four heaviest are used.',
    'Nothing needs doing. A converted file keeps them all.',
  ],
  UV_SET_UNUSABLE: [
    'warning',
    'A texture reads a UV set beyond the four that three.js has, and is not drawn.',
    'Remove the unused UV sets from the model.',
  ],
});

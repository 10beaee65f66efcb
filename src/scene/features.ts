/** What a Scene can have beyond textured triangles, each with what messages and the manual call it. */
export const FEATURE_NAMES = {
  skins: 'skinning',
  clips: 'animation',
  mirroringKeys: 'faces that turn over when keys mirror them',
  morphs: 'morph targets',
  lights: 'lights',
  cameras: 'cameras',
  helpers: 'helper geometry',
  tangents: 'tangents',
  vertexColors: 'vertex colours',
  moreColorSets: 'a second set of vertex colours',
  secondUvSet: 'a second UV set',
  thirdUvSet: 'a third UV set',
  baseColor: 'a material colour',
  emission: 'emission',
  specular: 'specular colour and roughness',
  metal: 'metalness',
  normalMap: 'a normal map',
  occlusionMap: 'an occlusion map or lightmap',
  emissiveMap: 'an emissive map',
  layers: 'further texture layers',
  singleSided: 'single-sided faces',
  doubleSided: 'double-sided faces',
  unlit: 'unlit shading',
  additive: 'additive blending',
  clamp: 'clamped textures',
  mirror: 'mirrored textures',
  nearest: 'nearest filtering',
};

export type Feature = keyof typeof FEATURE_NAMES;

export const ALL_FEATURES = Object.keys(FEATURE_NAMES) as Feature[];

/** What a Scene can have beyond textured triangles, each with what messages and the manual call it. */
export const FEATURE_NAMES = {
  skins: 'skinning',
  clips: 'animation',
  mirroringKeys: 'faces that turn over when keys mirror them',
  hiddenAtRest: 'parts that have no size until a clip grows them',
  morphs: 'morph targets',
  lights: 'lights',
  cameras: 'cameras',
  empties: 'empty nodes',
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
  opaqueAlpha: 'an opaque material whose texture has alpha',
  softMask: 'a hard cut through smooth alpha',
  alphaCutoff: 'an alpha cut-off other than one half',
  unlit: 'unlit shading',
  additive: 'additive blending',
  clamp: 'clamped textures',
  mirror: 'mirrored textures',
  nearest: 'nearest filtering',
};

export type Feature = keyof typeof FEATURE_NAMES;

export const ALL_FEATURES = Object.keys(FEATURE_NAMES) as Feature[];

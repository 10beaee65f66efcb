// The standard templates of Direct3D's retained mode and of D3DX. Files need not declare them.
import type { Transform } from '../../../core/math/matrix.js';
import type { XMember, XTemplate } from './types.js';

const A = '-62DA-11CF-AB39-0020AF71E433';
const B = '-11CF-8F52-0040333594A3';

/** Members are "Type name" or "Type name[size]". */
type Row = [name: string, guid: string, members: string, restriction?: XTemplate['restriction']];

const ROWS: Row[] = [
  ['Header', `3D82AB43${A}`, 'WORD major, WORD minor, DWORD flags'],
  ['Vector', `3D82AB5E${A}`, 'FLOAT x, FLOAT y, FLOAT z'],
  ['Coords2d', `F6F23F44-7686${B}`, 'FLOAT u, FLOAT v'],
  ['Matrix4x4', `F6F23F45-7686${B}`, 'FLOAT matrix[16]'],
  ['ColorRGBA', `35FF44E0-6C7C${B}`, 'FLOAT red, FLOAT green, FLOAT blue, FLOAT alpha'],
  ['ColorRGB', `D3E16E81-7835${B}`, 'FLOAT red, FLOAT green, FLOAT blue'],
  ['IndexedColor', `1630B820-7842${B}`, 'DWORD index, ColorRGBA indexColor'],
  ['Boolean', '537DA6A0-CA37-11D0-941C-0080C80CFA7B', 'DWORD truefalse'],
  ['Boolean2d', `4885AE63-78E8${B}`, 'Boolean u, Boolean v'],
  ['MaterialWrap', `4885AE60-78E8${B}`, 'Boolean u, Boolean v'],
  ['TextureFilename', `A42790E1-7810${B}`, 'STRING filename'],
  [
    'Material',
    `3D82AB4D${A}`,
    'ColorRGBA faceColor, FLOAT power, ColorRGB specularColor, ColorRGB emissiveColor',
    'open',
  ],
  ['MeshFace', `3D82AB5F${A}`, 'DWORD nFaceVertexIndices, DWORD faceVertexIndices[nFaceVertexIndices]'],
  [
    'MeshFaceWraps',
    'ED1EC5C0-C0A8-11D0-941C-0080C80CFA7B',
    'DWORD nFaceWrapValues, Boolean2d faceWrapValues[nFaceWrapValues]',
  ],
  ['MeshTextureCoords', `F6F23F40-7686${B}`, 'DWORD nTextureCoords, Coords2d textureCoords[nTextureCoords]'],
  [
    'MeshMaterialList',
    `F6F23F42-7686${B}`,
    'DWORD nMaterials, DWORD nFaceIndexes, DWORD faceIndexes[nFaceIndexes]',
    [{ name: 'Material', guid: `3D82AB4D${A}` }],
  ],
  [
    'MeshNormals',
    `F6F23F43-7686${B}`,
    'DWORD nNormals, Vector normals[nNormals], DWORD nFaceNormals, MeshFace faceNormals[nFaceNormals]',
  ],
  ['MeshVertexColors', `1630B821-7842${B}`, 'DWORD nVertexColors, IndexedColor vertexColors[nVertexColors]'],
  ['Mesh', `3D82AB44${A}`, 'DWORD nVertices, Vector vertices[nVertices], DWORD nFaces, MeshFace faces[nFaces]', 'open'],
  ['FrameTransformMatrix', `F6F23F41-7686${B}`, 'Matrix4x4 frameMatrix'],
  ['Frame', `3D82AB46${A}`, '', 'open'],
  ['FloatKeys', `10DD46A9-775B${B}`, 'DWORD nValues, FLOAT values[nValues]'],
  ['TimedFloatKeys', `F406B180-7B3B${B}`, 'DWORD time, FloatKeys tfkeys'],
  ['AnimationKey', `10DD46A8-775B${B}`, 'DWORD keyType, DWORD nKeys, TimedFloatKeys keys[nKeys]'],
  ['AnimationOptions', `E2BF56C0-840F${B}`, 'DWORD openclosed, DWORD positionquality'],
  ['Animation', `3D82AB4F${A}`, '', 'open'],
  ['AnimationSet', `3D82AB50${A}`, '', [{ name: 'Animation', guid: `3D82AB4F${A}` }]],
  [
    'XSkinMeshHeader',
    '3CF169CE-FF7C-44AB-93C0-F78F62D172E2',
    'WORD nMaxSkinWeightsPerVertex, WORD nMaxSkinWeightsPerFace, WORD nBones',
  ],
  [
    'SkinWeights',
    '6F0D123B-BAD2-4167-A0D0-80224F25FABB',
    'STRING transformNodeName, DWORD nWeights, DWORD vertexIndices[nWeights], FLOAT weights[nWeights], Matrix4x4 matrixOffset',
  ],
  [
    'VertexDuplicationIndices',
    'B8D65549-D7C9-4995-89CF-53A9A8B031E3',
    'DWORD nIndices, DWORD nOriginalVertices, DWORD indices[nIndices]',
  ],
  ['AnimTicksPerSecond', '9E415A43-7BA6-4A73-8743-B73D47E88476', 'DWORD AnimTicksPerSecond'],
  ['FVFData', 'B6E70A0E-8EF9-4E83-94AD-ECC8B0C04897', 'DWORD dwFVF, DWORD nDWords, DWORD data[nDWords]'],
  ['VertexElement', 'F752461C-1E23-48F6-B9F8-8350850F336F', 'DWORD Type, DWORD Method, DWORD Usage, DWORD UsageIndex'],
  [
    'DeclData',
    'BF22E553-292C-4781-9FEA-62BD554BDD93',
    'DWORD nElements, VertexElement Elements[nElements], DWORD nDWords, DWORD data[nDWords]',
  ],
  ['EffectInstance', 'E331F7E4-0559-4CC2-8E99-1CEC1657928F', 'STRING EffectFilename', 'open'],
  [
    'EffectParamFloats',
    '3014B9A0-62F5-478C-9B86-E4AC9F4E418B',
    'STRING ParamName, DWORD nFloats, FLOAT Floats[nFloats]',
  ],
  ['EffectParamString', '1DBC4C88-94C1-46EE-9076-2C28818C9481', 'STRING ParamName, STRING Value'],
  ['EffectParamDWord', 'E13963BC-AE51-4C5D-B00F-CFA3A9D97CE5', 'STRING ParamName, DWORD Value'],
];

function parseMember(text: string): XMember {
  const [type, name, size] = text.split(/[ [\]]/);
  return { type, name, dimensions: size ? [Number(size) || size] : [] };
}

/** By lower-case name, each after the templates that it uses. */
export const STANDARD_TEMPLATES: ReadonlyMap<string, XTemplate> = new Map(
  ROWS.map(([name, guid, members, restriction = 'closed']) => [
    name.toLowerCase(),
    { kind: 'template', name, guid, members: members ? members.split(', ').map(parseMember) : [], restriction },
  ]),
);

const lowerCaseSet = (names: string): ReadonlySet<string> => new Set(names.toLowerCase().split(' '));

/** The model itself. An object of these that does not fit its template is damage. */
export const ESSENTIAL_TYPES = lowerCaseSet(
  'Frame FrameTransformMatrix Mesh MeshNormals MeshTextureCoords MeshVertexColors MeshMaterialList Material ' +
    'SkinWeights DeclData FVFData AnimationSet Animation AnimationKey',
);

/** Read by the standard template whatever the file declares, as Microsoft's reader does. */
export const INTERPRETED_TYPES: ReadonlySet<string> = new Set([
  ...ESSENTIAL_TYPES,
  ...lowerCaseSet(
    'TextureFilename AnimTicksPerSecond EffectInstance EffectParamFloats EffectParamString EffectParamDWord',
  ),
]);

/** How many values a key has, by keyType: rotation, scale, position, and a matrix under two numbers. */
export const KEY_WIDTHS: readonly number[] = [4, 3, 3, 16, 16];

export const D3DX_RATE = 4800;

/** By keyType. The types after these are matrices. */
export const KEY_PATHS: readonly (keyof Transform)[] = ['rotation', 'scale', 'translation'];

import { type LoadOptions, load, memoryFiles } from '../../../src/index.js';

export const xFile = (body: string, header = 'xof 0303txt 0032') => new TextEncoder().encode(`${header}\n${body}\n`);

/** A right triangle in the XY plane, clockwise seen from -Z. */
export const triangle = (children = '', name = 'tri') =>
  `Mesh ${name} { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; ${children} }`;

/** The unit square at z = 1, as two triangles that face -Z. */
export const square = (children = '') =>
  `Mesh square { 4; 0;0;1;, 0;1;1;, 1;1;1;, 1;0;1;; 2; 3;0,1,2;, 3;0,2,3;; ${children} }`;

/** A tetrahedron of volume 1/6 whose faces point outwards. */
export const solid = (children = '') =>
  `Mesh solid { 4; 0;0;0;, 1;0;0;, 0;1;0;, 0;0;1;; 4; 3;0,2,1;, 3;0,1,3;, 3;0,3,2;, 3;1,2,3;; ${children} }`;

export const matrix = (axes: string, position = '0,0,0') =>
  `${axes.split(' ').map((axis) => `${axis},0`)},${position},1;;`;
export const IDENTITY_AXES = '1,0,0 0,1,0 0,0,1';
export const transform = (axes: string, position?: string) => `FrameTransformMatrix { ${matrix(axes, position)} }`;
export const moved = (position: string) => transform(IDENTITY_AXES, position);

export const material = (color = '1;1;1;1', children = '', name = '') =>
  `Material ${name} { ${color};; 8; 0;0;0;; 0;0;0;; ${children} }`;
export const texture = (name: string) => `TextureFilename { "${name}"; }`;
export const materials = (faces: number[], ...entries: string[]) =>
  `MeshMaterialList { ${entries.length}; ${faces.length}; ${faces};; ${entries.join(' ')} }`;

export const keys = (type: number, byTime: [number, string][]) =>
  `AnimationKey { ${type}; ${byTime.length}; ${byTime.map(([time, values]) => `${time};${values.split(',').length};${values};;`)}; }`;
export const clip = (name: string, frame: string, ...blocks: string[]) =>
  `AnimationSet ${name} { Animation { { ${frame} } ${blocks.join(' ')} } }`;

export const weights = (frame: string, byVertex: Record<number, number>, offset = matrix(IDENTITY_AXES)) =>
  `SkinWeights { "${frame}"; ${Object.keys(byVertex).length}; ${Object.keys(byVertex)}; ${Object.values(byVertex)}; ${offset} }`;

/** A 1 × 1 TGA of 32 bits. */
export const pixelTga = (red: number, green: number, blue: number, alpha = 255) =>
  Uint8Array.of(0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8, blue, green, red, alpha);

export const loadX = (body: string, options: LoadOptions = {}, files: Record<string, Uint8Array> = {}) =>
  load(xFile(body), { path: 'models/model.x', files: memoryFiles(files), ...options });

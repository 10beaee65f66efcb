import { encodeImage } from '../../src/index.js';

/** A triangle with a material for each texture name. An empty name gives a red material with no texture. */
export function modelNaming(...names: string[]) {
  const materials = names.map(
    (name, i) => `Material m${i} { 1;0;0;1;; 0; 0;0;0;; 0;0;0;; ${name && `TextureFilename { "${name}"; }`} }`,
  );
  const faces = Math.max(1, names.length);
  const list = `MeshMaterialList { ${faces}; ${faces}; ${names.map((_, i) => i).join(',')};; ${materials.join(' ')} }`;
  return new TextEncoder().encode(`xof 0303txt 0032
    Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; ${faces}; ${Array(faces).fill('3;0,1,2;').join(',')};
      MeshNormals { 1; 0;0;-1;; ${faces}; ${Array(faces).fill('3;0,0,0;').join(',')}; }
      MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;; } ${names.length > 0 ? list : ''} }`);
}

/** A square of one grey. */
export function imageFile(grey: number, format = 'png', size = 4) {
  const data = new Uint8Array(size * size * 4).map((_, at) => (at % 4 === 3 ? 255 : grey));
  return encodeImage({ width: size, height: size, data }, format);
}

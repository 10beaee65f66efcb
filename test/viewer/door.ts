// A small model with a texture, and images of one colour.
import { encodeImage } from '../../src/index.js';
import { plainTexture } from '../three/fixtures.js';
import type { Picture } from './page.js';

export const BLUE = [30, 30, 220, 255];
export const png = (color: number[]) => encodeImage(plainTexture('any', color).image.pixels, 'png');
export const blueShare = (picture: Picture) => picture.share((red, green, blue) => blue > 2 * red && blue > 2 * green);

/** A square that names its texture so. */
export const door = (texture: string) => `xof 0303txt 0032
Mesh { 4; -1;-1;0;, -1;1;0;, 1;1;0;, 1;-1;0;; 1; 4;0,1,2,3;; MeshTextureCoords { 4; 0;1;, 0;0;, 1;0;, 1;1;; }
MeshMaterialList { 1; 1; 0; Material wood { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "${texture}"; } } } }`;

// Texture layers, spliced into three.js's own shaders. The games combine display (sRGB) values, so this does too.
import type { Material, Texture, WebGLProgramParametersWithUniforms } from 'three';
import type { LayerRole } from '../scene/types.js';
import { UV_ATTRIBUTES } from './geometry.js';
import { changeShader } from './shaders.js';

export interface DrawnLayer {
  role: LayerRole;
  /** Sampled as stored, with no colour space. */
  texture: Texture;
}

const sample = (index: number): string => `texture2D(layerMap${index}, vLayerUv${index})`;

/** What a layer does to `layered`, the surface's colour before lighting. */
function combine({ role }: DrawnLayer, index: number, layers: DrawnLayer[]): string {
  const mask = layers.findIndex((layer) => layer.role === 'blend-mask');
  switch (role) {
    case 'blend':
      return mask < 0 ? '' : `layered = mix(layered, ${sample(index)}, ${sample(mask)});`;
    case 'multiply':
    case 'reflection-multiply':
      return `layered *= ${sample(index)};`;
    case 'add':
      return `layered.rgb = min(layered.rgb + ${sample(index)}.rgb, 1.0);`;
    case 'alpha-mask':
      return `layered.a *= ${sample(index)}.r;`;
    default:
      return '';
  }
}

/** three.js declares the further UV sets only where one of its own maps reads them. */
function declareUvSets(layers: DrawnLayer[]): string {
  const sets = [...new Set(layers.map(({ texture }) => texture.channel))].filter((set) => set > 0);
  return sets.map((set) => `#ifndef USE_UV${set}\nattribute vec2 ${UV_ATTRIBUTES[set]};\n#endif`).join('\n');
}

// An unlit material works out `transformedNormal` only when it is skinned or has an environment map.
const VIEW_NORMAL = `
#if defined(STANDARD) || defined(USE_SKINNING) || defined(USE_ENVMAP)
  vec3 layerNormal = transformedNormal;
#else
  vec3 layerNormal = normalMatrix * normal;
#endif
vec2 sphereUv = layerNormal.xy / max(length(layerNormal), 1e-20) * vec2(0.5, -0.5) + 0.5;`;

function placeLayer({ role, texture }: DrawnLayer, index: number): string {
  const uv = role === 'reflection' || role === 'reflection-multiply' ? 'sphereUv' : UV_ATTRIBUTES[texture.channel];
  return `vLayerUv${index} = (layerTransform${index} * vec3(${uv}, 1.0)).xy;`;
}

function reflect({ role }: DrawnLayer, index: number): string {
  if (role !== 'reflection') return '';
  return `outgoingLight = sRGBTransferEOTF(sRGBTransferOETF(vec4(outgoingLight, 1.0)) + ${sample(index)}).rgb;`;
}

function splice(shader: WebGLProgramParametersWithUniforms, layers: DrawnLayer[]): void {
  const each = (line: (layer: DrawnLayer, index: number, all: DrawnLayer[]) => string): string =>
    layers.map(line).join('\n');
  const before = (source: string, chunk: string, ...code: string[]): string =>
    source.replace(`#include <${chunk}>`, (include) => [...code, include].join('\n'));

  const varyings = each((_, i) => `varying vec2 vLayerUv${i};`);
  const transforms = each((_, i) => `uniform mat3 layerTransform${i};`);
  const samplers = each((_, i) => `uniform sampler2D layerMap${i};`);
  let { vertexShader: vertex, fragmentShader: fragment } = shader;
  vertex = before(vertex, 'common', declareUvSets(layers), transforms, varyings);
  vertex = before(vertex, 'project_vertex', VIEW_NORMAL, each(placeLayer));
  fragment = before(fragment, 'common', samplers, varyings);
  fragment = before(
    fragment,
    'color_fragment',
    'vec4 layered = sRGBTransferOETF(diffuseColor);',
    each(combine),
    'diffuseColor = sRGBTransferEOTF(layered);',
  );
  shader.vertexShader = vertex;
  shader.fragmentShader = before(fragment, 'opaque_fragment', each(reflect));
}

export function addLayers(material: Material, layers: DrawnLayer[]): void {
  changeShader(material, layers.map(({ role, texture }) => role + texture.channel).join(), (shader) => {
    splice(shader, layers);
    for (const [i, { texture }] of layers.entries()) {
      shader.uniforms[`layerMap${i}`] = { value: texture };
      shader.uniforms[`layerTransform${i}`] = { value: texture.matrix };
    }
  });
}

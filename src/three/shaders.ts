// Changes to three.js's own shaders: the means to make them, the games' fog, and the sky.
import { AdditiveBlending, type Material, type WebGLProgramParametersWithUniforms } from 'three';
import type { FogCurve } from '../scene/presentation.js';

/** Adds to the changes that the material has. `key` must tell apart all that `change` can make of a shader. */
export function changeShader(
  material: Material,
  key: string,
  change: (shader: WebGLProgramParametersWithUniforms) => void,
): void {
  const earlier = material.onBeforeCompile;
  const earlierKey = Object.hasOwn(material, 'customProgramCacheKey') ? material.customProgramCacheKey() : '';
  material.onBeforeCompile = (shader, renderer): void => {
    earlier(shader, renderer);
    change(shader);
  };
  material.customProgramCacheKey = (): string => `${earlierKey};${key}`;
}

const THICKNESSES: Record<FogCurve, string> = {
  linear: 't',
  exponential: '1.0 - exp2(-8.0 * t)',
  squared: '1.0 - exp2(-8.0 * t * t)',
  reverseExponential: 'exp2(-8.0 * (1.0 - t))',
  reverseSquared: 'exp2(-8.0 * (1.0 - t) * (1.0 - t))',
};

/** Makes a `Fog` follow this curve from its `near` to its `far`, in place of three.js's own. */
export function setFogCurve(material: Material, curve: FogCurve): void {
  // A glow fades out, or its black parts would add the fog's colour.
  const color = material.blending === AdditiveBlending ? 'vec3(0.0)' : 'fogColor';
  const code = `
#if defined(USE_FOG) && !defined(FOG_EXP2)
  {
    float t = clamp((vFogDepth - fogNear) / max(fogFar - fogNear, 1e-6), 0.0, 1.0);
    gl_FragColor.rgb = mix(gl_FragColor.rgb, ${color}, ${THICKNESSES[curve]});
  }
#else
  #include <fog_fragment>
#endif`;
  changeShader(material, `fog ${curve} ${color}`, (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace('#include <fog_fragment>', code);
  });
}

// The mesh's origin is at the camera, and all of it lies in the far plane.
const AROUND_CAMERA = `
#include <project_vertex>
gl_Position = (projectionMatrix * vec4(mat3(modelViewMatrix) * transformed, 1.0)).xyww;`;

export function drawAsSky(material: Material): void {
  material.depthWrite = false;
  material.polygonOffset = false;
  changeShader(material, 'sky', (shader) => {
    shader.vertexShader = shader.vertexShader.replace('#include <project_vertex>', AROUND_CAMERA);
  });
}

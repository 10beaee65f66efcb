import validator from 'gltf-validator';
import { expect } from 'vitest';

/** The JSON chunk of a GLB. */
export function glbJson(glb: Uint8Array) {
  const size = new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  return JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + size)));
}

/** Holds a GLB against the Khronos validator, and returns its JSON. */
export async function expectValidGlb(glb: Uint8Array) {
  const { issues } = await validator.validateBytes(new Uint8Array(glb), { maxIssues: 0 });
  const errors = issues.messages.filter(({ severity }) => severity === 0);
  expect(errors.slice(0, 5).map(({ code, pointer, message }) => `${code} ${pointer}: ${message}`)).toEqual([]);
  return glbJson(glb);
}

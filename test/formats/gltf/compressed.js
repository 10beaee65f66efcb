// Compressed glTF and WebP, made by their makers' encoders. The fuzzer takes these too.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Logger, WebIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import createWebpEncoder from '@jsquash/webp/codec/enc/webp_enc.js';
import { defaultOptions } from '@jsquash/webp/meta.js';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';

/** A GLB packed by "draco", "meshopt" or "meshopt-filters": as a GLB, and as the files of "a.gltf". */
export async function compressGlb(glb, method) {
  await MeshoptEncoder.ready;
  const io = new WebIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder });
  const document = await io.readBinary(new Uint8Array(glb));
  const extension = document.createExtension(method === 'draco' ? KHRDracoMeshCompression : EXTMeshoptCompression);
  extension.setRequired(true);
  if (method === 'meshopt-filters') extension.setEncoderOptions({ method: 'filter' });
  const { json, resources } = await io.writeJSON(document, { basename: 'a' });
  const files = new Map([['a.gltf', new TextEncoder().encode(JSON.stringify(json))], ...Object.entries(resources)]);
  return { glb: await io.writeBinary(document), files };
}

export async function encodeWebp({ width, height, data }, isLossless = true) {
  const wasmBinary = readFileSync(createRequire(import.meta.url).resolve('@jsquash/webp/codec/enc/webp_enc.wasm'));
  const encoder = await createWebpEncoder({ wasmBinary });
  return new Uint8Array(encoder.encode(data, width, height, { ...defaultOptions, lossless: +isLossless, exact: 1 }));
}

// A SOUND as a WAV file.
import { ByteWriter } from '../../core/byte-writer.js';
import { clamp } from '../../core/vector.js';
import { TOTEM } from './codes.js';
import type { Library } from './library.js';
import type { Sound } from './records/media.js';
import type { TypedResource } from './types.js';

const FRAME_SIZE = 8;
const SAMPLES_PER_FRAME = 14;
const HEADER_NIBBLES = 2;

export function sampleCount({ frames, nibbles }: Sound): number {
  const frameCount = Math.floor(frames.length / FRAME_SIZE);
  return clamp(nibbles - HEADER_NIBBLES * frameCount, 0, SAMPLES_PER_FRAME * frameCount);
}

/** Each frame starts with a byte that picks a pair of coefficients and a scale; signed nibbles follow. */
function decodeSamples(sound: Sound): Int16Array {
  const { frames, coefficients } = sound;
  const samples = new Int16Array(sampleCount(sound));
  let [previous, older] = [0, 0];
  for (let index = 0; index < samples.length; index++) {
    const frame = Math.floor(index / SAMPLES_PER_FRAME) * FRAME_SIZE;
    const place = index % SAMPLES_PER_FRAME;
    const pair = ((frames[frame] >> 4) & 7) * 2;
    const nibble = (frames[frame + 1 + (place >> 1)] << (place & 1 ? 28 : 24)) >> 28;
    const predicted = Math.floor((coefficients[pair] * previous + coefficients[pair + 1] * older + 1024) / 2048);
    older = previous;
    previous = clamp(predicted + (nibble << (frames[frame] & 15)), -0x8000, 0x7fff);
    samples[index] = previous;
  }
  return samples;
}

/** Mono 16-bit PCM. */
function encodeWav(samples: Int16Array, sampleRate: number): Uint8Array {
  const [pcm, channels, sampleSize, headerSize] = [1, 1, 2, 44];
  const size = headerSize + samples.byteLength;
  const writer = new ByteWriter('little', size);
  writer
    .ascii('RIFF')
    .u32(size - 8)
    .ascii('WAVE');
  writer.ascii('fmt ').u32(16).u16(pcm).u16(channels);
  writer
    .u32(sampleRate)
    .u32(sampleRate * sampleSize)
    .u16(sampleSize)
    .u16(sampleSize * 8);
  return writer.ascii('data').u32(samples.byteLength).array(samples).finish();
}

export function soundToWav({ id, data }: TypedResource<'SOUND'>, library: Library): Uint8Array {
  if (library.archiveOf(id).byteOrder === 'little') {
    const message = `${library.label(id)} is decoded as on GameCube; other platforms' sounds are unknown.`;
    library.context.report.add(TOTEM.LAYOUT_GUESSED, message);
  }
  return encodeWav(decodeSamples(data), data.sampleRate);
}

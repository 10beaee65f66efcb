// Reading a WAV file as sound editors save it.

import { ByteReader } from '../../../core/binary/byte-reader.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { clamp } from '../../../core/math/vector.js';
import { decodeLatin1 } from '../../../core/text/text.js';
import { TOTEM } from '../codes.js';

/** Mono, in 16 bits. */
export interface Wave {
  sampleRate: number;
  samples: Int16Array;
  /** How many the file had. They are mixed into one. */
  channels: number;
}

const ENCODINGS = { pcm: 1, float: 3, extensible: 0xfffe };
const FORMAT_SIZE = 16;
const SUBFORMAT_OFFSET = 24;

/** By encoding and bytes per sample. Each gives a sample in the range of 16 bits. */
const SAMPLE_READERS: Record<string, ((reader: ByteReader) => number) | undefined> = {
  [`${ENCODINGS.pcm} 1`]: (reader) => (reader.u8() - 128) * 256,
  [`${ENCODINGS.pcm} 2`]: (reader) => reader.i16(),
  [`${ENCODINGS.pcm} 3`]: (reader) => reader.u8() / 256 + reader.i16(),
  [`${ENCODINGS.pcm} 4`]: (reader) => reader.i32() / 0x10000,
  [`${ENCODINGS.float} 4`]: (reader) => (reader.f32() || 0) * 0x8000,
  [`${ENCODINGS.float} 8`]: (reader) => (reader.f64() || 0) * 0x8000,
};

function refuse(reason: string): never {
  throw new RelicmeshError({ ...TOTEM.EDIT_REFUSED, advice: 'Save it as a WAV file of 16-bit PCM.' }, reason);
}

/** The first chunk of each name. A program that writes to a pipe gives the last chunk too large a size. */
function chunksOf(bytes: Uint8Array): Map<string, Uint8Array> {
  const reader = new ByteReader(bytes);
  const start = decodeLatin1(reader.view(Math.min(12, bytes.length)));
  if (!/^RIFF....WAVE$/s.test(start)) refuse('It is not a WAV file.');
  const chunks = new Map<string, Uint8Array>();
  while (reader.remaining >= 8) {
    const name = decodeLatin1(reader.view(4));
    const size = reader.u32();
    const padded = reader.view(Math.min(size + (size % 2), reader.remaining));
    if (!chunks.has(name)) chunks.set(name, padded.subarray(0, size));
  }
  return chunks;
}

export function readWav(bytes: Uint8Array): Wave {
  const chunks = chunksOf(bytes);
  const [format, data] = [chunks.get('fmt '), chunks.get('data')];
  if (!format || !data || format.length < FORMAT_SIZE) refuse('The WAV file lacks its format or its samples.');
  const fields = new ByteReader(format);
  const [stated, channels, sampleRate] = [fields.u16(), fields.u16(), fields.u32()];
  const sampleSize = Math.ceil(fields.seek(FORMAT_SIZE - 2).u16() / 8);
  const isExtensible = stated === ENCODINGS.extensible && format.length >= SUBFORMAT_OFFSET + 2;
  const encoding = isExtensible ? fields.seek(SUBFORMAT_OFFSET).u16() : stated;
  const readSample = SAMPLE_READERS[`${encoding} ${sampleSize}`];
  if (!readSample) refuse(`The WAV file is in encoding ${encoding}, and neither PCM nor floating point.`);
  if (channels === 0 || sampleRate === 0) refuse('The WAV file has no channels, or no sample rate.');
  const reader = new ByteReader(data);
  const samples = new Int16Array(Math.floor(data.length / (sampleSize * channels)));
  for (let index = 0; index < samples.length; index++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += readSample(reader);
    samples[index] = clamp(Math.round(sum / channels), -0x8000, 0x7fff);
  }
  return { sampleRate, samples, channels };
}

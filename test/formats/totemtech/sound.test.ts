import { expect, test } from 'vitest';
import { extract, memoryFiles, pack } from '../../../src/index.js';
import { refusalOf } from '../../support/scenes.js';
import { archive, f32, idOf, LEVEL, spell, text, u8, u16, u32 } from './bytes.js';
import { filesOf } from './support.js';
import { compare, walk } from './walk.js';

function wav(data: Uint8Array, { encoding = 1, channels = 1, bits = 16, rate = 22_050 } = {}) {
  const format = [u16(encoding, channels), u32(rate, (rate * channels * bits) / 8), u16((channels * bits) / 8, bits)];
  const chunks = [text('LIST'), u32(3), text('abc\0fmt '), u32(16), format, text('data'), u32(data.length)];
  return Buffer.concat([spell([text('RIFF'), u32(48 + data.length), text('WAVE'), chunks], 'little'), data]);
}

const pcm = (samples: number[]) => new Uint8Array(Int16Array.from(samples).buffer);

async function packWith(file: Uint8Array) {
  const { files } = await extract('L.DGC', 'x', { files: filesOf(LEVEL) });
  const folder = { ...Object.fromEntries(files.map(({ path, bytes }) => [path, bytes])), 'x/POP.TSOUND.wav': file };
  return (await pack('x', 'L.DGC', { files: memoryFiles(folder) })).files[0].bytes;
}

function decibels(signal: number[], decoded: number[]) {
  const energy = (values: number[]) => values.reduce((sum, value) => sum + value * value, 0);
  return 10 * Math.log10(energy(signal) / energy(signal.map((value, at) => value - decoded[at])));
}

const signal = (sample) => Array.from({ length: 3001 }, (_, at) => Math.round(sample(at)));
const CHORD = signal(
  (at) => (9000 * Math.sin(at / 8) + 7000 * Math.sin(at / 3.1) + 3000 * Math.sin(at * 0.9)) * Math.exp(-at / 2000),
);

test.each([
  ['a fading chord', CHORD, 25],
  ['a sweep through all pitches', signal((at) => 30_000 * Math.sin((at * at) / 2000)), 25],
  ['a square wave at full scale', signal((at) => (at % 50 < 25 ? 32_767 : -32_768)), 25],
  // No fixed set of predictors does this well on a tone of any pitch.
  ['a high tone', signal((at) => 20_000 * Math.sin(at * 2.2)), 50],
])('%s decodes to nearly its WAV', async (_, samples, least) => {
  const bytes = await packWith(wav(pcm(samples)));
  const sound = walk(bytes, 'POP.TSOUND');
  expect(compare(archive(LEVEL), bytes)).toEqual({ changed: new Set([idOf('POP.TSOUND')]), added: [] });
  expect([sound.rate, sound.ratio, sound.size % 32, sound.samples.length]).toEqual([22_050, 30_105, 0, 3001]);
  expect(decibels(samples, sound.samples)).toBeGreaterThan(least);
});

test.each([
  ['stereo', { channels: 2 }, (value) => u16(value + 500, value - 500)],
  ['8 bits', { bits: 8 }, (value) => u8(128 + Math.round(value / 256))],
  ['24 bits', { bits: 24 }, (value) => [u8(0), u16(value)]],
  ['floating point', { bits: 32, encoding: 3 }, (value) => f32(value / 32_768)],
])('a WAV in %s is taken in', async (_, format, fields) => {
  const bytes = await packWith(wav(spell(CHORD.map(fields), 'little'), format));
  expect(decibels(CHORD, walk(bytes, 'POP.TSOUND').samples)).toBeGreaterThan(25);
});

test('a WAV that was only saved again is no change', async () => {
  const { samples, rate } = walk(archive(LEVEL), 'POP.TSOUND');
  expect(await packWith(wav(pcm(samples), { rate }))).toEqualBytes(archive(LEVEL));
});

test.each([
  ['another format', Buffer.from('OggS')],
  ['a compressed WAV', wav(pcm(CHORD), { encoding: 2 })],
  ['no samples', wav(pcm([]))],
  ['no channels', wav(pcm(CHORD), { channels: 0 })],
])('a sound with %s is refused', async (_, file) => {
  expect(await refusalOf(() => packWith(file))).toMatchObject({ code: 'TOTEM_EDIT_REFUSED', file: 'POP.TSOUND.wav' });
});

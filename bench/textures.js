// The image codecs, in this process, on a 1024 × 1024 picture of waves and noise.
import { decodeImage, encodeImage } from '../dist/image/codec.js';
import { decodeTexels, encodeTexels } from '../dist/image/gamecube.js';
import { createRandom } from '../scripts/random.js';
import { median, table } from './measure.js';

const SIDE = 1024;

function makeImage() {
  const random = createRandom(1);
  const data = new Uint8Array(SIDE * SIDE * 4).map((_, at) => {
    const [x, y, channel] = [(at >> 2) % SIDE, Math.floor(at / 4 / SIDE), at % 4];
    return channel === 3
      ? 255
      : 120 + 70 * Math.sin(x / (23 + 9 * channel)) + 40 * Math.sin(y / 17 + channel) + random() * 12;
  });
  return { width: SIDE, height: SIDE, data };
}

async function timed(runs, work) {
  const times = [];
  let result;
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    result = await work();
    times.push(performance.now() - start);
  }
  return [result, `${median(times).toFixed(0)} ms`];
}

function signalToNoise(a, b) {
  const error = a.data.reduce((sum, value, at) => sum + (value - b.data[at]) ** 2, 0) / (SIDE * SIDE * 3);
  return error === 0 ? 'exact' : `${(10 * Math.log10(255 ** 2 / error)).toFixed(1)} dB`;
}

export async function textures({ runs }) {
  const image = makeImage();
  const codecs = [
    ...['png', 'bmp', 'tga', 'dds'].map((format) => [format, () => encodeImage(image, format), decodeImage]),
    ...['cmpr', 'rgb565', 'rgba8'].map((format) => [
      `GameCube ${format}`,
      () => encodeTexels(image, format),
      (bytes) => decodeTexels(bytes, SIDE, SIDE, format),
    ]),
  ];
  const row = table('Texture codecs, 1024 × 1024', 'Codec', 'Encode', 'Decode', 'Size', 'Quality');
  for (const [name, encode, decode] of codecs) {
    const [bytes, encoding] = await timed(runs, encode);
    const [decoded, decoding] = await timed(runs, () => decode(bytes));
    row(name, encoding, decoding, `${(bytes.length / 1e6).toFixed(2)} MB`, signalToNoise(image, decoded));
  }
}

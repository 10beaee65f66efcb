// One case: a sample, a mutation and a thing to do with it, all decided by the case's number.
import assert from 'node:assert';
import validator from 'gltf-validator';
import { groupBy } from '../../dist/core/collections.js';
import { openRanges } from '../../dist/core/files/file-source.js';
import {
  check,
  convert,
  decodeImage,
  extract,
  formats,
  inspect,
  load,
  memoryFiles,
  openRun,
  pack,
  RelicmeshError,
  save,
} from '../../dist/index.js';
import { FORMATS } from '../../dist/pipeline/table.js';
import { createRandom } from '../../scripts/random.js';
import { checkScene } from './invariants.js';
import { mutate } from './mutate.js';

// A sound file may unpack to a gigabyte; under these limits it fits the fuzzer's cap on memory.
const LIMITS = { maxBytes: 2 ** 25, maxImageSize: 2048 };
const TARGETS = formats.filter(({ holds }) => holds);
const RANGED_KINDS = FORMATS.filter(({ sniffLarge }) => sniffLarge).map(({ id }) => id);

/** A case of these kinds reads or writes a whole game, and takes ten to thirty times as long as others. */
const SLOW_KINDS = ['game-data', 'stage-edit', 'blitz-source'];
const SHARE_OF_SLOW_KIND = 0.2;

function pickWeighted(items, weights, random) {
  let left = random() * weights.reduce((a, b) => a + b);
  let number = 0;
  for (; number < items.length - 1 && left > weights[number]; number++) left -= weights[number];
  return items[number];
}

/** Kinds of file get equal shares of cases, the slow ones aside. Within a kind, small files get more, since they are quick. */
export function createPicker(samples) {
  const weightOf = ({ files, input, target }) =>
    1 / (1000 + files.get(target).length + (files.get(input)?.length ?? 0)) ** 1.5;
  const byKind = groupBy(samples, ({ kind }) => kind);
  const kinds = [...byKind.values()].map((members) => ({ members, weights: members.map(weightOf) }));
  const shares = [...byKind.keys()].map((kind) => (SLOW_KINDS.includes(kind) ? SHARE_OF_SLOW_KIND : 1));
  return (random) => {
    const { members, weights } = pickWeighted(kinds, shares, random);
    return pickWeighted(members, weights, random);
  };
}

async function checkModel(input, options, random) {
  const { scene } = await load(input, options);
  checkScene(scene);
  const [glb] = (await save(scene, 'out.glb', { limits: LIMITS })).files;
  const { issues } = await validator.validateBytes(new Uint8Array(glb.bytes), { writeTimestamp: false });
  const error = issues.messages.find(({ severity }) => severity === 0);
  assert(!error, `the validator finds ${error?.code} at ${error?.pointer?.replace(/\d+/g, 'n')}`);
  if (random() >= 0.1) return;
  const { id, extensions } = TARGETS[Math.floor(random() * TARGETS.length)];
  await save(scene, `out${extensions[0]}`, { to: id, limits: LIMITS });
}

/** A game whose script is damaged still gives each look of its models. */
async function checkGame(root, { files, limits }) {
  const run = openRun({ files, root, options: { limits } });
  for (const asset of await run.assets()) checkScene((await run.load(asset)).scene);
}

async function use({ kind, input, isGame, packsTo, convertsTo }, bytes, options, random) {
  if (!input) {
    const { width, height, data } = await decodeImage(bytes, { maxDepth: 512, ...LIMITS });
    return assert(data.length === width * height * 4, 'an image has all its pixels');
  }
  if (isGame) return checkGame(input, options);
  if (packsTo) return pack(input, packsTo, options);
  if (convertsTo) return convert(input, convertsTo, options);
  const chance = random();
  if (chance < 0.05) return check(input, options);
  if (chance < 0.1) return inspect(input, options);
  if (chance < 0.2) return convert(input, `out/${input}`, options);
  const row = formats.find(({ id }) => id === kind);
  const hasParts = row?.kind === 'archive' || /\.(tpl|arc|dgc)(\.lz)?$/i.test(input);
  if (hasParts && (chance < 0.4 || /\.tpl/i.test(input))) return extract(input, 'out', options);
  const blitz3d = row?.options.includes('blitz3d') && chance > 0.8 ? (chance > 0.9 ? 'anim' : 'mesh') : undefined;
  const textEncoding = row?.options.includes('textEncoding') && chance < 0.3 ? 'gbk' : undefined;
  return checkModel(input, { ...options, blitz3d, textEncoding }, random);
}

export function makeCase(pickSample, number) {
  const random = createRandom(number);
  const sample = pickSample(random);
  return { sample, random, bytes: mutate(sample.files.get(sample.target), random) };
}

/** An archive that is larger than `maxBytes` is read in parts, as one of gigabytes would be. */
function readByRange(files, archive) {
  const limits = { ...LIMITS, maxBytes: Math.max(1, archive.length - 1) };
  return { files: { ...files, open: (path) => openRanges(files, path) }, limits };
}

/** Returns "accepted" or "refused". Anything that it throws is a fault. */
export async function runCase({ sample, random, bytes }) {
  try {
    const files = memoryFiles([...sample.files, [sample.target, bytes]]);
    const isRanged = RANGED_KINDS.includes(sample.kind) && random() < 0.5;
    const given = isRanged ? readByRange(files, bytes) : { files, limits: LIMITS };
    await use(sample, bytes, { ...sample.options, ...given }, random);
    return 'accepted';
  } catch (error) {
    if (error instanceof RelicmeshError) return 'refused';
    throw error;
  }
}

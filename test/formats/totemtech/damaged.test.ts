import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDamagedArchive } from '../../../src/formats/totemtech/document/read.js';
import { readDgc } from '../../../src/formats/totemtech/index.js';
import { memoryFiles, openRun } from '../../../src/index.js';
import { ROOT } from '../../support/command.js';

const reef = () => new Uint8Array(readFileSync(join(ROOT, 'examples/totemtech/REEF.DGC')));

test("in a folder, an archive whose first word is damaged fails, and another program's file is passed over", async () => {
  const files = memoryFiles({ 'a.dgc': reef().fill(0, 0, 9), 'b.dpc': new Uint8Array(4096).fill(32) });
  const { results, passedOver } = await openRun({ files }).check();
  expect(results.map(({ input, diagnostics }) => [input, diagnostics[0].code])).toEqual([
    ['a.dgc', 'TOTEM_BAD_HEADER'],
  ]);
  expect(passedOver).toEqual(['b.dpc']);
});

test('damage to one chunk leaves the others readable, and so does a file that is cut short', () => {
  const { chunks, chunkSize } = readDgc(reef());
  const secondChunk = 2048 + chunkSize;
  const damaged = reef().fill(0xff, secondChunk + 4, secondChunk + 8);
  expect(() => readDgc(damaged)).toThrow(/A record claims/);
  expect(readDamagedArchive(damaged).chunks).toEqual(
    chunks.with(1, { resources: [], junk: damaged.slice(secondChunk + 4, secondChunk + chunkSize) }),
  );
  expect(readDamagedArchive(reef().slice(0, secondChunk + 2)).chunks[0]).toEqual(chunks[0]);
});

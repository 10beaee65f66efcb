import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BundleLoader } from '../../src/cli/bundle-loader.js';
import { filesIn, scratchFolder } from '../support/command.js';

test('a bundle loads alike without bytecode, with it, and with some that the engine rejects', () => {
  const folder = scratchFolder({
    'main.cjs':
      'exports.first = 1; exports.both = require("./part.cjs") === require("./part.cjs") && require("./part.cjs");',
    'part.cjs': 'module.exports = [require("./main.cjs").first, require("node:path").basename(__filename)];',
  });
  const expected = { first: 1, both: [1, 'part.cjs'] };
  const loader = new BundleLoader(folder);
  expect(loader.require('./main.cjs')).toEqual(expected);
  loader.saveBytecode();
  expect(new BundleLoader(folder).require('./main.cjs')).toEqual(expected);
  const saved = filesIn(folder).filter((path) => path.endsWith('.bin'));
  expect(saved).toHaveLength(2);
  for (const path of saved) writeFileSync(join(folder, path), 'from another engine');
  expect(new BundleLoader(folder).require('./main.cjs')).toEqual(expected);
});

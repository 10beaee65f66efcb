import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, ROOT } from './support/command.js';

test('nothing that is installed with the package has native code or an install script', () => {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  const installed = Object.keys(packages).filter((path) => path && !packages[path].dev && !packages[path].devOptional);
  // These are the platform builds of the compiler, which is only an optional peer of one dependency.
  const own = installed.filter((path) => !path.includes('@typescript/'));
  expect(own).toContain('node_modules/@zip.js/zip.js');
  expect(own.filter((path) => packages[path].hasInstallScript || packages[path].os)).toEqual([]);
  const files = own.flatMap((path) => filesIn(join(ROOT, path)));
  expect(files.filter((path) => /\.(node|gyp|so|dll|dylib|exe)$/.test(path))).toEqual([]);
});

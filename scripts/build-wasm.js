// Compiles assembly/ into src/image/png/wasm.ts. That file is committed, so that the tests and every bundler have the
// code without a build step or a further file to serve. With --check it only fails if the file is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';

const target = new URL('../src/image/png/wasm.ts', import.meta.url);
const baseDir = fileURLToPath(new URL('../assembly', import.meta.url));
const FLAGS = '-O3 --runtime stub --enable simd --noAssert --use abort= --outFile png.wasm'.split(' ');

let binary;
const { error, stderr } = await asc.main(['png-rows.ts', '--baseDir', baseDir, ...FLAGS], {
  writeFile(_name, contents) {
    binary = Buffer.from(contents);
  },
});
if (error) throw new Error(`${error.message}\n${stderr}`);

const text = `// \`npm run build-wasm\` writes this file from assembly/png-rows.ts.

export const PNG_WASM_BASE64: string =
  '${binary.toString('base64')}';
`;
if (!process.argv.includes('--check')) writeFileSync(target, text);
else if (readFileSync(target, 'utf8').replaceAll('\r', '') !== text)
  throw new Error('src/image/png/wasm.ts is out of date. Run "npm run build-wasm".');

// Compiles assembly/ into modules of src/. Those are committed, so that the tests and every bundler have the code
// without a build step or a further file to serve. With --check it only fails if one is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';

const MODULES = [
  ['png-rows.ts', 'src/image/png/wasm.ts', 'PNG_WASM_BASE64'],
  ['x-numbers.ts', 'src/formats/directx/document/wasm.ts', 'NUMBERS_WASM_BASE64'],
];
const baseDir = fileURLToPath(new URL('../assembly', import.meta.url));
const FLAGS = '-O3 --runtime stub --enable simd --noAssert --use abort= --outFile out.wasm'.split(' ');

async function compile(source) {
  let binary;
  const { error, stderr } = await asc.main([source, '--baseDir', baseDir, ...FLAGS], {
    writeFile(_name, contents) {
      binary = Buffer.from(contents);
    },
  });
  if (error) throw new Error(`${error.message}\n${stderr}`);
  return binary;
}

for (const [source, path, name] of MODULES) {
  const text = `// \`npm run build-wasm\` writes this file from assembly/${source}.

export const ${name}: string =
  '${(await compile(source)).toString('base64')}';
`;
  const target = new URL(`../${path}`, import.meta.url);
  if (!process.argv.includes('--check')) writeFileSync(target, text);
  else if (readFileSync(target, 'utf8').replaceAll('\r', '') !== text)
    throw new Error(`${path} is out of date. Run "npm run build-wasm".`);
}

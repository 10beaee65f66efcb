// What `npm start` runs: one conversion through the library.
import { fileURLToPath } from 'node:url';
import { convert, inspect } from 'relicmesh';
import { diskFiles, writeFiles } from 'relicmesh/node';

const input = fileURLToPath(new URL('directx/koi.x', import.meta.url));
const output = fileURLToPath(new URL('../out/koi.glb', import.meta.url));

const { files } = await convert(input, output, { files: diskFiles() });
await writeFiles(files, { force: true });

const { counts, textures, clips } = await inspect(output, { files: diskFiles() });
console.log(`Converted examples/directx/koi.x: ${counts.triangles} triangles, ${counts.joints} bones,`);
console.log(`the texture ${textures[0].name}, and the clips ${clips.map(({ name }) => name).join(' and ')}.`);
console.log(`\nThe result is ${output}`);
console.log('Open it in Blender or Godot, or run: npx relicmesh view out');

// The peer that runs in Node: node assimpjs.js INPUT OUTPUT.glb
import { readFileSync, writeFileSync } from 'node:fs';
import assimpjs from 'assimpjs';

const [input, output] = process.argv.slice(2);
const assimp = await assimpjs();
const files = new assimp.FileList();
files.AddFile('scene.x', readFileSync(input));
const result = assimp.ConvertFileList(files, 'glb2');
if (!result.IsSuccess()) throw new Error(result.GetErrorCode());
writeFileSync(output, result.GetFile(0).GetContent());

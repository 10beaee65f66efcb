// Makes the media of examples/aquarium from those of the pond. Its source is written by hand.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { decodeImage, encodeImage, load, save } from 'relicmesh';
import { diskFiles, writeFiles } from 'relicmesh/node';
import { allMaterials } from 'relicmesh/scene';

const pond = (name) => fileURLToPath(new URL(`../pond/${name}`, import.meta.url));
const media = (name) => fileURLToPath(new URL(`../aquarium/media/${name}`, import.meta.url));

async function bareModel(source, name) {
  const { scene } = await load(pond(source), { files: diskFiles() });
  for (const material of allMaterials(scene)) material.textures = {};
  return (await save(scene, media(name))).files[0];
}

// Blitz3D cuts out black, not magenta.
const leaf = await decodeImage(await readFile(pond('art/plants/lily.bmp')));
for (let at = 0; at < leaf.data.length; at += 4) if (leaf.data[at + 1] === 0) leaf.data.set([0, 0, 0], at);

const copy = async (name) => ({ path: media(name), bytes: await readFile(pond(`art/fish/${name}`)) });
const files = [
  await bareModel('models/carp.x', 'carp.b3d'),
  await bareModel('models/plants/lily.x', 'weed.x'),
  { path: media('weed.bmp'), bytes: await encodeImage(leaf, 'bmp') },
  await copy('carp.png'),
  await copy('carp_gold.png'),
];
await writeFiles(files, { force: true });

// The two archives of the corpus are synthetic: these tests show agreement with the layouts, not with retail discs.
import { createHash } from 'node:crypto';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { groupBy } from '../../../src/core/collections.js';
import { typeNameOf } from '../../../src/formats/totemtech/document/records/index.js';
import { readDgc, readNgc } from '../../../src/formats/totemtech/index.js';
import { check, convert, extract, load, memoryFiles, pack } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { clipDuration, poseAt } from '../../../src/scene/animation/pose.js';
import { innerNodeOf } from '../../../src/scene/animation/shear.js';
import { flattenScene } from '../../../src/scene/geometry/bake.js';
import { faceNormals } from '../../../src/scene/geometry/normals.js';
import { allNodes, allPrimitives, parentsOf, worldMatrices } from '../../../src/scene/traverse.js';
import { expectValidGlb } from '../../support/gltf.js';
import { corpusBytes, corpusJson, corpusPath, describeWith } from '../../support/outside.js';
import { measureScene, refusalOf, sourceOf } from '../../support/scenes.js';
import { idOf } from './bytes.js';
import { changedRecords, nodeNamed, resourceNamed, resourcesIn, throughGlb } from './support.js';

const FOLDER = 'totemtech/synthetic';
const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');
const stemOf = (name: string) => /([^>]*)\.\w+$/.exec(name)[1];
const boxOf = ({ min, max }) => [...min, ...max];
const pointsOf = (positions) =>
  Array.from({ length: positions.length / 3 }, (_, at) => [...positions.subarray(at * 3, at * 3 + 3)]);
const isNear = (a, b, tolerance: number) => a.every((value, at) => Math.abs(value - b[at]) <= tolerance);

/** Numbers to four places, so that whole structures can be compared. */
function approximately(value) {
  if (typeof value === 'number') return expect.closeTo(value, 4);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, approximately(item)]);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

const asFloat = (bits: number) => new Float32Array(Uint32Array.of(bits).buffer)[0];

/** As the specification has a slot: plain floats. */
function slotAsSpecified(slot) {
  if (slot.matrix) return slot.matrix;
  if (slot.axis) return [...slot.base, slot.height, ...slot.axis, asFloat(slot.junk), slot.radius];
  const sphere = [...slot.center, slot.radius];
  return slot.index === undefined ? sphere : { unk1: sphere, unk2: slot.index >>> 0 };
}

const drawnBox = (scene) => {
  const { box } = measureScene(scene);
  return { min: box.slice(0, 3), max: box.slice(3) };
};

/** For each type, what was found in the shape of expected.json: from the document, the extracted files and the GLBs. */
const FINDINGS = {
  async BITMAP({ data, extracted }) {
    const png = PNG.sync.read(Buffer.from(await extracted('.png')));
    const pixel = (index: number) => [...png.data.subarray(index * 4, index * 4 + 4)];
    const { format, paletteFormat, alphaLevel, mipCount: mipLevels } = data;
    const pixels = {
      firstPixels: [0, 1, 2, 3].map(pixel),
      lastPixel: pixel(png.data.length / 4 - 1),
      rgbaSha256: sha256(png.data),
    };
    return { width: png.width, height: png.height, format, paletteFormat, alphaLevel, mipLevels, ...pixels };
  },
  async SOUND({ extracted }) {
    const wav = Buffer.from(await extracted('.wav'));
    const firstSamples = Array.from({ length: 16 }, (_, index) => wav.readInt16LE(44 + 2 * index));
    return {
      sampleRate: wav.readUInt32LE(24),
      samples: wav.readUInt32LE(40) / 2,
      firstSamples,
      pcm16leSha256: sha256(wav.subarray(44)),
    };
  },
  MATERIAL: ({ data: { color, emission, renderFlags, uvMatrix, texture, reflection }, nameOf }) => ({
    color,
    emission,
    renderFlags,
    uvMatrix,
    texture: nameOf(texture),
    reflection: nameOf(reflection),
  }),
  MATERIALANIM: ({ data, nameOf }) => ({
    material: nameOf(data.material),
    duration: data.seconds,
    textureKeys: data.texture.keys.map(({ frame, bitmap }) => [frame, nameOf(bitmap)]),
    scrollKeys: data.scroll.keys.map(({ frame, value }) => [frame, value]),
  }),
  async MESH({ data, selected, expected }) {
    const scene = await selected();
    const stored = pointsOf(data.positions).map(String);
    const corners = allPrimitives(scene).flatMap(({ positions, indices }) =>
      Array.from(indices, (index) => stored.indexOf(String(pointsOf(positions)[index]))),
    );
    // A triangle is the same from whichever corner it starts, and the GLB groups them by material.
    const triangles = (indices) =>
      pointsOf(Uint32Array.from(indices))
        .map(([a, b, c]) => [`${a} ${b} ${c}`, `${b} ${c} ${a}`, `${c} ${a} ${b}`].sort()[0])
        .sort();
    expect(triangles(corners)).toEqual(triangles(expected.ccwPositionIndices));
    return {
      flags: data.header.subtype,
      positions: data.positions.length / 3,
      uvs: data.uvs.length / 2,
      normals: data.normals.length / 3,
      strips: data.strips.length,
      stripOrders: data.strips.map(({ order }) => order),
      triangles: corners.length / 3,
      trianglesByMaterial: Object.fromEntries(
        allPrimitives(scene).map(({ material, indices }) => [material.extras.totemtech.name, indices.length / 3]),
      ),
      bbox: drawnBox(scene),
      ccwPositionIndices: expected.ccwPositionIndices,
      collisionShapes: Object.values(data.collision).map(({ length }) => length),
    };
  },
  async LOD({ data, nameOf, selected }) {
    const pairs = (table = []) => table.map(({ symbol, id }) => [symbol, nameOf(id)]);
    const slots = Object.entries(data.slots).filter(([, slot]) => slot);
    expect((await selected()).clips.map(({ name }) => name)).toEqual(
      pairs(data.animations).map(([, name]) => stemOf(name)),
    );
    return {
      subtype: data.header.subtype,
      boundingSphere: slotAsSpecified(data.header.sphere),
      optionals: Object.fromEntries(slots.map(([name, slot]) => [name.replace(/\D+/, 'unk'), slotAsSpecified(slot)])),
      unk18: data.unknown18,
      unk19: data.flags,
      parts: data.parts.map(nameOf),
      anims: pairs(data.animations),
      sounds: pairs(data.sounds),
    };
  },
  async SKIN({ data, nameOf, selected }) {
    const scene = await selected();
    const { skin, mesh } = allNodes(scene).find((node) => node.skin);
    const [parents, worlds] = [parentsOf(scene), worldMatrices(scene)];
    const { weights, width } = mesh.primitives[0].influences;
    return {
      meshes: data.parts.map(nameOf),
      groups: data.groups.map(({ bone }) => nameOf(bone)),
      weightEntries: data.groups.flatMap(({ sections }) => sections.flatMap(({ positions }) => positions)).length,
      maxInfluences: Math.max(...weights.map((weight, at) => (weight > 0 ? (at % width) + 1 : 0))),
      ownTables: data.tables ?? null,
      skeletonFromNode: allNodes(scene)
        .filter((node) => skin.joints.includes(node))
        .map((node) => ({
          name: node.name,
          parent: skin.joints.includes(parents.get(node)) ? parents.get(node).name : '',
          translation: node.translation,
          rotationXYZW: node.rotation,
          bindMatrix: worlds.get(node),
        })),
    };
  },
  async ANIMATION({ name, data, nameOf, selected, expected }) {
    const scene = await selected(expected.skin);
    const clip = scene.clips.find((each) => each.name === stemOf(name));
    for (const { seconds, local, skinnedBbox, lastVertex } of expected.samples) {
      const pose = poseAt(clip, seconds);
      for (const [bone, values] of Object.entries(local)) {
        const { translation: t, rotation: r, scale: s } = pose.get(nodeNamed(scene, bone));
        for (const [key, value] of Object.entries(values)) expect({ t, r, s }[key]).toBeNear(value, 2e-3);
      }
      expect(measureScene(scene, seconds, scene.clips.indexOf(clip)).box).toBeNear(boxOf(skinnedBbox), 2e-3);
      const posed = pointsOf(flattenScene(scene, worldMatrices(scene, pose))[0].primitives[0].positions);
      const lastStored = pointsOf((await selected.part(expected.skin)).positions).at(-1);
      const vertex = pointsOf(allPrimitives(scene)[0].positions).findIndex((point) => isNear(point, lastStored, 0));
      expect(posed[vertex]).toBeNear(lastVertex, 2e-3);
    }
    const describeEvent = ({ code, value, text = [] }) => [code, value, Buffer.from(text).toString()];
    const describeTrack = ({ translation, rotation, scale, events }) => ({
      translationKeys: translation.keys.length,
      rotationKeys: rotation.keys.length,
      scaleKeys: scale.keys.length,
      events: events.keys.map((key) => [key.frame, key.events.map(describeEvent)]),
    });
    return {
      ...expected,
      duration: clipDuration(clip),
      visibilityTracks: data.visibilityTracks.length,
      materialTracks: data.materialTracks.length,
      boneTracks: Object.fromEntries(data.boneTracks.map((track) => [nameOf(track.target), describeTrack(track)])),
    };
  },
  async SURFACE({ data, nameOf, selected }) {
    const scene = await selected();
    const [primitive] = allPrimitives(scene);
    return {
      points: data.points.length / 3,
      edges: data.edges.length,
      patches: data.patches.length,
      reverseBits: data.patches.map(({ flags }) => flags & 0b11110),
      materialAnim: nameOf(data.patches[0].materialAnimation),
      trianglesAt3Steps: measureScene(scene).triangles,
      bboxAt3Steps: drawnBox(scene),
      pointAtU1of3V2of3: data.patches.map((_, patch) => pointsOf(primitive.positions)[patch * 16 + 2 * 4 + 1]),
      frontFacesPointTo: pointsOf(faceNormals(primitive)).every(([, y]) => y > 0) ? '+y' : 'elsewhere',
    };
  },
  ROTSHAPE({ data, nameOf, shownBy }) {
    const points = pointsOf(shownBy.mesh.primitives[0].positions);
    return {
      corners: [0, 2, 3, 1].map((at) => points[at]),
      billboardMode: data.mode,
      materialAnim: nameOf(data.materialAnimations[0]),
    };
  },
  SPLINE: ({ data }) => ({ points: data.points.length, segments: data.segments.length, length: data.length }),
  LIGHT: ({ data: { color, ambient }, level, shownBy }) => ({
    color,
    direction: worldMatrices(level).get(shownBy.children[0]).slice(8, 11),
    ambient,
  }),
  OMNI: ({ data, shownBy }) => ({
    color: data.color,
    range: [shownBy.extras.totemtech.innerRange, shownBy.light.range],
  }),
  HFOG: ({ shownBy }) => ({ color: shownBy.extras.totemtech.fogColor }),
  COLLISIONVOL: ({ data }) => ({ boxes: data.boxes.map(({ matrix }) => matrix) }),
  WARP: ({ name, data, level }) => ({
    size: data.size,
    materials: nodeNamed(level, stemOf(name)).mesh.primitives.map(({ material }) => material.extras.totemtech.name),
  }),
  MATERIALOBJ: ({ data, nameOf }) => ({ materialAnims: data.materialAnimations.map(nameOf) }),
  TXT: ({ data }) => ({ text: Buffer.from(data.content).toString() }),
  USERDEFINE: ({ name, level }) => ({ text: nodeNamed(level, stemOf(name)).extras.totemtech.userDefine }),
  NODE({ name, level }) {
    const node = allNodes(level).find(({ extras }) => extras?.totemtech.name === name);
    return {
      parent: parentsOf(level).get(node)?.extras.totemtech.name ?? null,
      resource: node.extras.totemtech.resource ?? null,
      worldMatrix: worldMatrices(level).get(innerNodeOf(node) ?? node),
    };
  },
};

describeWith(['corpus'], 'the synthetic TotemTech archives', () => {
  for (const [path, expected] of Object.entries(corpusJson(FOLDER, 'expected.json'))) {
    const [bytes, table] = [corpusBytes(FOLDER, path), corpusBytes(FOLDER, expected.nameTable)];
    const files = memoryFiles({ [path]: bytes, [expected.nameTable]: table });
    const [document, { entries }] = [readDgc(bytes), readNgc(table)];
    const nameOf = (id: number) => entries.find((entry) => entry.id === id)?.name ?? null;
    const sceneOf = async (options) => (await throughGlb(files, options, path)).scene;

    test(`${path} has its container, and passes check`, async () => {
      const counts = [...groupBy(resourcesIn(document), typeNameOf)].map(([type, { length }]) => [type, length]);
      expect(expected).toMatchObject({
        sha256: sha256(bytes),
        nameCount: entries.length,
        endian: document.byteOrder,
        chunkSize: document.chunkSize,
        recordsPerChunk: document.chunks.map(({ resources }) => resources.length),
      });
      expect(Object.fromEntries(counts)).toEqual(expected.counts);
      const problems = (await check(path, { files })).filter(
        ({ severity, code }) => severity !== 'info' && code !== 'TOTEM_CORNERS_MISSING',
      );
      expect(problems).toEqual(expected.missingReferences);
    });

    test(`${path} gives its scene`, async () => {
      const scene = await sceneOf({ helpers: false });
      for (const node of allNodes(scene)) if (node.extras?.totemtech.billboard) node.mesh = undefined;
      expect(measureScene(scene).triangles).toBe(expected.scene.triangles);
      expect(measureScene(scene).box).toBeNear(boxOf(expected.scene.bbox), 1e-4);
    });

    test(`${path} is rewritten byte for byte, directly and through a folder of valid GLBs`, async () => {
      const { files: folder } = await extract(path, 'x', { files });
      for (const file of folder) if (file.path.endsWith('.glb')) await expectValidGlb(file.bytes);
      for (const { files: made } of [
        await convert(path, `copy/${path}`, { files }),
        await pack('x', path, { files: sourceOf(folder) }),
      ]) {
        expect(made[0].bytes).toEqualBytes(bytes);
        expect(made[1].bytes).toEqualBytes(table);
      }
    });

    test.each(Object.keys(expected.resources))(`${path} has each %s`, async (type) => {
      const level = await sceneOf({ sky: true });
      const folder = sourceOf((await extract(path, 'x', { files })).files);
      for (const [name, values] of Object.entries(expected.resources[type])) {
        const selected = (select = name) => sceneOf({ select });
        selected.part = (skin) => resourceNamed(document, nameOf(resourceNamed(document, skin).data.parts[0])).data;
        const found = await FINDINGS[type]({
          name,
          nameOf,
          level,
          selected,
          expected: values,
          data: resourceNamed(document, name).data,
          shownBy: allNodes(level).find(({ extras }) => extras?.totemtech.resource === name),
          extracted: (extension) => folder.read(name.replace('DB:', 'x').replaceAll('>', '/') + extension),
        });
        expect(found, name).toEqual(approximately(values));
      }
    });
  }

  test('after editing one PNG and one LOD, only those two records differ', async () => {
    const before = corpusBytes(FOLDER, 'LEVEL.DGC');
    const { files } = await extract('LEVEL.DGC', 'x', { files: diskFiles(corpusPath(FOLDER)) });
    const [image, lod] = ['C4_5A3.TGA.png', 'ARM.TLOD.json'].map((end) => files.find(({ path }) => path.endsWith(end)));
    const png = PNG.sync.read(Buffer.from(image.bytes));
    png.data.copy(png.data, 0, png.data.length / 2);
    image.bytes = PNG.sync.write(png);
    lod.bytes = Buffer.from(Buffer.from(lod.bytes).toString().replace('"Jump"', '"Run"'));
    const [{ bytes }] = (await pack('x', 'LEVEL.DGC', { files: sourceOf(files) })).files;
    expect(changedRecords(before, bytes).sort()).toEqual(
      ['C4_5A3.TGA', 'ARM.TLOD'].map((leaf) => idOf(`DB:>SYNTH>LEVEL>${leaf}`)).sort(),
    );
    expect(bytes.length).toBe(before.length);
  });
});

describeWith(['corpus'], 'dwarf.x as a TotemTech archive', () => {
  const toGlb = async (scale: number) => {
    const files = diskFiles(corpusPath('x/irrlicht/media'));
    return (await convert('dwarf.x', 'dwarf.glb', { files, scale, ticksPerSecond: 30 })).files[0].bytes;
  };

  test('plays the same poses at half size', async () => {
    const glb = await toGlb(0.5);
    const { scene: before } = await load(glb);
    const { scene: after } = await throughGlb(sourceOf((await convert(glb, 'L.DGC')).files));
    const cornersAt = (scene, seconds: number) =>
      flattenScene(scene, worldMatrices(scene, poseAt(scene.clips[0], seconds))).flatMap(({ primitives }) =>
        primitives.flatMap(({ positions }) => pointsOf(positions)),
      );
    const duration = clipDuration(before.clips[0]);
    expect(clipDuration(after.clips[0])).toBeCloseTo(duration, 5);
    for (const share of [0, 0.13, 0.31, 0.5, 0.77, 1]) {
      const [wanted, found] = [before, after].map((scene) => cornersAt(scene, share * duration));
      // The dwarf is 35 units tall, and each rotation on the way to a hand is rounded to steps of 1/1000 of a radian.
      expect(wanted.filter((point) => !found.some((other) => isNear(point, other, 0.05)))).toEqual([]);
      expect(measureScene(after, share * duration).triangles).toBe(measureScene(before).triangles);
    }
  });

  test('is refused at full size', async () => {
    const { code, message } = await refusalOf(async () => convert(await toGlb(1), 'L.DGC'));
    expect(code).toBe('TOTEM_KEY_OUT_OF_RANGE');
    expect(message).toMatch(/translation of "end".*--scale 0\.5/);
  });
});

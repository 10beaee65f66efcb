import { expect, test } from 'vitest';
import { Blitz3D } from '../../../src/games/blitz3d/index.js';
import { memoryFiles } from '../../../src/index.js';
import { clip, keys, moved, xFile } from '../../formats/directx/fixtures.js';

async function slider() {
  const [slide, turn] = [
    keys(2, [
      [0, '0,0,0'],
      [4, '4,0,0'],
      [10, '10,0,0'],
    ]),
    keys(0, [
      [0, '1,0,0,0'],
      [8, '0,0,0,-1'],
    ]),
  ];
  const blitz = new Blitz3D(
    memoryFiles({ 'a.x': xFile(`Frame a { Frame tip { ${moved('1,0,0')} } } ${clip('c', 'a', slide, turn)}`) }),
  );
  const root = await blitz.loadAnimMesh('a.x');
  const steps = (count: number, elapsed = 1) =>
    Array.from({ length: count }, () => {
      blitz.updateWorld(elapsed);
      return root.children[0].position[0];
    });
  return { blitz, root, steps };
}

test.each([
  ['loop', 4, [4, 8, 2, 6]],
  [1, -4, [6, 2, 8, 4]],
  ['ping-pong', 4, [4, 8, 8, 4, 0, 4]],
  [2, -7, [3, 4, 9, 2]],
  ['one-shot', 4, [4, 8, 10, 10]],
  [3, -6, [4, 0, 0]],
  ['stop', 4, [0, 0]],
] as const)('mode %s at speed %i', async (mode, speed, expected) => {
  const { blitz, root, steps } = await slider();
  blitz.animate(root, mode, speed);
  expect(steps(expected.length)).toBeNear(expected);
});

test('time advances by speed times the step, until SetAnimTime stops it', async () => {
  const { blitz, root, steps } = await slider();
  blitz.animate(root, 'loop', 2);
  expect(steps(2, 0.25)).toBeNear([0.5, 1]);
  blitz.setAnimTime(root, -3);
  expect(steps(2)).toBeNear([7, 7]);
});

test('world positions follow the slerped rotation', async () => {
  const { blitz, root } = await slider();
  blitz.setAnimTime(root, 4);
  // Half of a half turn about Z, which takes X to Y.
  expect(blitz.worldPosition(blitz.findChild(root, 'tip') ?? root)).toBeNear([4, 1, 0]);
  expect(blitz.worldMatrix(root.children[0]).slice(0, 3)).toBeNear([0, 1, 0]);
  expect(blitz.findChild(root, 'Tip')).toBeUndefined();
});

test('ExtractAnimSeq makes a sequence of a range, from frame 0', async () => {
  const { blitz, root } = await slider();
  expect(blitz.extractAnimSeq(root, 4, 10)).toBe(1);
  blitz.setAnimTime(root, 1, 1);
  expect([blitz.animLength(root), root.children[0].position[0], blitz.animLength(root.children[0])]).toEqual([
    6, 5, -1,
  ]);
});

test('Animate poses at once; mode 0 returns to frame 0, and speed 0 leaves the entity to be moved by hand', async () => {
  const { blitz, root, steps } = await slider();
  const [moving] = root.children;
  blitz.animate(root, 'loop', -1);
  expect(moving.position[0]).toBe(10);
  blitz.animate(root, 0);
  expect([moving.position[0], ...steps(1)]).toEqual([0, 0]);
  blitz.animate(root, 'loop', 0);
  moving.position = [7, 0, 0];
  expect(steps(2)).toEqual([7, 7]);
});

import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, ROOT } from './support/command.js';

const RANKS = {
  core: 0,
  image: 1,
  scene: 2,
  textures: 3,
  formats: 4,
  games: 5,
  pipeline: 6,
  run: 7,
  three: 8,
  node: 8,
  cli: 9,
  'index.ts': 9,
  'toolkit.ts': 9,
};

const imports = filesIn(join(ROOT, 'src')).flatMap((file) => {
  const specifiers = readFileSync(join(ROOT, 'src', file), 'utf8').matchAll(/(?:from |import\(|^import )'([^']+)'/gm);
  return [...specifiers].map(([, name]) => ({ file, name, target: posix.join(posix.dirname(file), name) }));
});
const own = imports.filter(({ name }) => name.startsWith('.'));
const layerOf = (path: string) => path.split('/')[0];
const show = ({ file, name }) => `${file} imports ${name}`;

test('imports run one way through the layers', () => {
  expect(own.length).toBeGreaterThan(100);
  const isAllowed = ({ file, target }) =>
    layerOf(file) === layerOf(target) || RANKS[layerOf(target)] < RANKS[layerOf(file)];
  expect(own.filter((found) => !isAllowed(found)).map(show)).toEqual([]);
});

test('no format imports another', () => {
  const familyOf = (path: string) => /^formats\/(\w+)\//.exec(path)?.[1];
  const crossings = own.filter(
    ({ file, target }) => familyOf(file) && familyOf(target) && familyOf(file) !== familyOf(target),
  );
  expect(crossings.map(show)).toEqual([]);
});

test("Node's modules stay in node/, cli/ and the Node halves of core/", () => {
  const strays = imports.filter(
    ({ file, name }) => name.startsWith('node:') && !/^(node\/|cli\/|core\/[\w/-]+-node\.ts)/.test(file),
  );
  expect(strays.map(show)).toEqual([]);
});

test('three.js stays in three/, since it is an optional peer', () => {
  expect(imports.filter(({ file, name }) => /^three($|\/)/.test(name) && layerOf(file) !== 'three').map(show)).toEqual(
    [],
  );
});

// A part is one file or a folder. A family may hold a smaller one, as "gma/stage/", with the same parts.
const PART =
  /^formats\/\w+\/(?:\w+\/)??(index|formats|options|codes|codec|extras|document|to-scene|from-scene|rules|write-back|folder)(\.[jt]s$|\/)/;
const partOf = (path: string) => PART.exec(path)?.[1];

test('every family has the one folder layout', () => {
  const files = filesIn(join(ROOT, 'src')).filter((file) => /^formats\/\w+\//.test(file));
  expect(files.length).toBeGreaterThan(50);
  expect(files.filter((file) => !partOf(file))).toEqual([]);
});

test('a document knows nothing of the Scene, and neither direction knows the other', () => {
  const isAllowed = ({ file, target }) => {
    const [from, to] = [partOf(file), partOf(target)];
    if (from === 'document') return ['core', 'image'].includes(layerOf(target)) || ['document', 'codes'].includes(to);
    return !['to-scene', 'from-scene', 'rules'].includes(from) || !to?.endsWith('-scene') || from === to;
  };
  expect(own.filter((found) => !isAllowed(found)).map(show)).toEqual([]);
});

test('no imports run in a circle, not even of types or in the viewer', () => {
  const paths = ['src', 'viewer'].flatMap((top) => filesIn(join(ROOT, top)).map((file) => `${top}/${file}`));
  const importsOf = (path: string) =>
    [...readFileSync(join(ROOT, path), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)\.js'/g)].map(
      ([, name]) => `${posix.join(posix.dirname(path), name)}.ts`,
    );
  const done = new Set<string>();
  const visit = (path: string, trail: string[]) => {
    if (trail.includes(path)) throw new Error([...trail.slice(trail.indexOf(path)), path].join(' > '));
    if (!done.has(path)) for (const target of importsOf(path)) visit(target, [...trail, path]);
    done.add(path);
  };
  for (const path of paths.filter((name) => name.endsWith('.ts'))) visit(path, []);
  expect(done.size).toBeGreaterThan(300);
});

test('no folder has more than 25 files of its own', () => {
  const folders = filesIn(join(ROOT, 'src')).map((file) => posix.dirname(file));
  expect([...new Set(folders)].filter((folder) => folders.filter((other) => other === folder).length > 25)).toEqual([]);
});

test('shared code names no game', () => {
  const shared = filesIn(join(ROOT, 'src')).filter((file) =>
    /^(core|image|scene|textures|pipeline|run|node)\//.test(file),
  );
  const namesGame = (file: string) =>
    /blitz|monkey|painkiller|f-zero|totemtech|\bscp\b/i.test(readFileSync(join(ROOT, 'src', file), 'utf8'));
  expect(shared.filter(namesGame)).toEqual(['pipeline/table.ts']);
});

test('the viewer imports the library only through its entry points', () => {
  const reaches = (file: string) => /['"](\.\.\/)+src\//.test(readFileSync(join(ROOT, 'viewer', file), 'utf8'));
  expect(filesIn(join(ROOT, 'viewer')).filter((file) => file.endsWith('.ts') && reaches(file))).toEqual([]);
});

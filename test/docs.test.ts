import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { isoOf } from './formats/disc/fixtures.js';
import { filesIn, ROOT, relicmesh, scratchFolder } from './support/command.js';

const PAGES = [
  'README.md',
  ...filesIn(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const blocksOf = (page: string, language: string) =>
  [...textOf(page).matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'))].map(([, code]) => code);

/** A project that has the examples, and this package installed. */
function userFolder(files = {}) {
  const folder = scratchFolder(files);
  cpSync(join(ROOT, 'examples'), join(folder, 'examples'), { recursive: true });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/relicmesh'), 'junction');
  return folder;
}

/** The disc of the guide, with a stage and a TotemTech level. */
function exampleDisc() {
  const places = { 'monkey-ball': 'test/st201', totemtech: 'DATA' };
  const files = Object.entries(places).flatMap(([example, place]) =>
    filesIn(join(ROOT, 'examples', example)).map((name) => [
      `${place}/${name}`,
      readFileSync(join(ROOT, 'examples', example, name)),
    ]),
  );
  return isoOf(Object.fromEntries(files));
}

// The viewer's command does not end, and has its own tests. The packaging check runs the three.js example.
const commandsOf = (page: string) =>
  blocksOf(page, 'sh').flatMap((block) => [...block.matchAll(/^npx relicmesh (?!view)([^#\n]+)/gm)]);
const GUIDES = ['porting', 'editing', 'disc-mods', 'undo', 'troubleshooting'].map((name) => `docs/guides/${name}.md`);

test.each(['README.md', ...GUIDES])('the commands of %s work, in order', (page) => {
  expect(commandsOf(page).length).toBeGreaterThan(1);
  const folder = userFolder({ 'game.iso': exampleDisc() });
  for (const [line, args] of commandsOf(page))
    expect({ line, ...relicmesh(folder, ...args.trim().split(/ +/)) }).toMatchObject({ line, status: 0 });
});

const scripts = ['README.md', 'docs/reference/library.md'].flatMap((page) =>
  blocksOf(page, 'js')
    .filter((code) => code.includes("'examples/") && code.includes('writeFiles'))
    .map((code) => [page, code]),
);

test.each(scripts)('a script in %s writes its file', (_, code) => {
  const folder = userFolder({ 'script.mjs': code });
  expect(spawnSync(process.execPath, ['script.mjs'], { cwd: folder, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(filesIn(join(folder, 'out'))).toEqual([/'out\/([^']+)'/.exec(code)?.[1]]);
});

test('the generated pages are fresh', () => {
  expect(spawnSync(process.execPath, ['scripts/docs.js', '--check'], { cwd: ROOT, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const links = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const anchorsOf = (path: string) =>
    [...textOf(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const leads = ([, file, anchor]: RegExpExecArray) => {
    const path = file ? join(dirname(page), file) : page;
    return existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
  };
  expect(links.filter((link) => !leads(link)).map(([link]) => link)).toEqual([]);
});

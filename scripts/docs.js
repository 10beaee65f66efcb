// Writes the parts of the manual that come from the source. With --check it only fails if they are stale.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createProgram } from '../dist/cli/program.js';
import { formats } from '../dist/index.js';
import { declaredOptions } from '../dist/pipeline/options.js';
import { FEATURE_NAMES } from '../dist/scene/features.js';
import { describeEntryPoints } from './api-reference.js';

const MARK = '<!-- The rest is made by `npm run docs`. -->\n';
const SEVERITIES = { error: 'Errors', warning: 'Warnings', info: 'Notes' };
const dist = new URL('../dist/', import.meta.url);

const cell = (text) => text.replace(/[|<*]/g, '\\$&');
const table = (headings, rows) =>
  [
    `| ${headings.join(' | ')} |`,
    `|${'---|'.repeat(headings.length)}`,
    ...rows.map((row) => `| ${row.join(' | ')} |`),
  ].join('\n');

async function allCodes() {
  const modules = readdirSync(dist, { recursive: true }).filter(
    (path) => /\.js$/.test(path) && !path.startsWith('viewer'),
  );
  const declaring = modules.filter((path) => readFileSync(new URL(path, dist), 'utf8').includes('= defineCodes('));
  const exported = (await Promise.all(declaring.map((path) => import(new URL(path, dist))))).flatMap(Object.values);
  return exported
    .flatMap(Object.values)
    .filter((kind) => kind.code)
    .sort((a, b) => (a.code < b.code ? -1 : 1));
}

async function describeDiagnostics() {
  const codes = await allCodes();
  return Object.entries(SEVERITIES).map(([severity, heading]) => {
    const rows = codes
      .filter((kind) => kind.severity === severity)
      .map(({ code, meaning, advice }) => [`\`${code}\``, cell(meaning), cell(advice)]);
    return `## ${heading}\n\n${table(['Code', 'Meaning', 'What to do'], rows)}`;
  });
}

function describeCommands() {
  const { commands } = createProgram();
  const usages = commands.map((command) => [
    `\`relicmesh ${command.name()} ${cell(command.usage().replace('[options] ', '')).replaceAll('\\<', '<')}\``,
    command.description(),
  ]);
  const options = new Map();
  for (const command of commands) {
    for (const { flags, description } of command.options) {
      const key = `\`${flags}\` | ${cell(description)}`;
      options.set(key, [...(options.get(key) ?? []), command.name()]);
    }
  }
  const rows = [...options].map(([key, names]) => [key, names.length === commands.length ? 'all' : names.join(', ')]);
  return [
    `## Commands\n\n${table(['Command', 'Job'], usages)}`,
    `## Options\n\n${table(['Option', 'Meaning', 'Commands'], rows)}`,
  ];
}

function describeFormats() {
  const savable = formats.filter(({ kind, holds }) => kind === 'model' && holds);
  const held = Object.entries(FEATURE_NAMES).map(([feature, name]) => [
    name,
    ...savable.map(({ holds }) => (holds.includes(feature) ? 'yes' : '')),
  ]);
  const rows = formats.map(({ id, title, kind, extensions, holds }) => [
    `\`${id}\``,
    title,
    extensions.join(' '),
    kind,
    holds ? 'yes' : '',
  ]);
  return [
    `## Files\n\n${table(['Id', 'Format', 'Extensions', 'Kind', 'Saves a Scene'], rows)}`,
    `## What each holds\n\n${table(['Feature', ...savable.map(({ id }) => `\`${id}\``)], held)}`,
  ];
}

function describeOptions() {
  const rows = [...declaredOptions()].map(([name, { on, type }]) => [`\`${name}\``, on, cell(type.wanted)]);
  const about = 'Each means what [its flag](command.md#options) does. `convert` takes those of both `load` and `save`.';
  return `## Options\n\n${about}\n\n${table(['Key', 'For', 'Value'], rows)}`;
}

for (const [name, sections] of [
  ['api.md', [...describeEntryPoints(), describeOptions()]],
  ['formats.md', describeFormats()],
  ['diagnostics.md', await describeDiagnostics()],
  ['command.md', describeCommands()],
]) {
  const path = new URL(`../docs/reference/${name}`, import.meta.url);
  const old = readFileSync(path, 'utf8');
  const text = `${old.slice(0, old.indexOf(MARK))}${MARK}\n${sections.join('\n\n')}\n`;
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (text !== old) throw new Error(`docs/reference/${name} is stale: run npm run docs.`);
}

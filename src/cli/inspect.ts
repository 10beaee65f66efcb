import type { Diagnostic } from '../core/diagnostics.js';
import { plural } from '../core/diagnostics.js';
import { attempt } from '../core/recover.js';
import { diskFiles, displayPath, toSourcePath } from '../node/disk.js';
import { openModel } from '../pipeline/archive.js';
import { openInput } from '../pipeline/input.js';
import { type Inspection, inspect } from '../pipeline/inspect.js';
import { withGameDefaults } from '../pipeline/options.js';
import { InputList } from '../run/inputs.js';
import { EarlierOutputs } from '../run/ledger/earlier-outputs.js';
import { hasSeverity } from '../run/summary/summary.js';
import type { NodeSummary, SceneSummary } from '../scene/summary.js';
import type { Json } from '../scene/types.js';
import type { Flags } from './flags.js';
import { optionsOf } from './flags.js';
import { rawJson } from './raw-json.js';
import { statusOf } from './status.js';
import { Terminal } from './terminal.js';

const MOST_ROWS = 200;
const PIECE_LENGTH = 2 ** 16;

const rounded = (value: number): string => String(Number(value.toPrecision(5)));
const named = (name: string): string => name || '(unnamed)';

function section(heading: string, rows: string[] = []): string[] {
  const rest = rows.length > MOST_ROWS ? [`… and ${rows.length - MOST_ROWS} more; --json lists all`] : [];
  return rows.length === 0 ? [] : ['', heading, ...[...rows.slice(0, MOST_ROWS), ...rest].map((row) => `  ${row}`)];
}

function describeNode({ name, depth, triangles, joints, helper }: NodeSummary): string {
  const facts = [
    triangles > 0 && plural(triangles, 'triangle'),
    joints > 0 && plural(joints, 'joint'),
    helper && 'helper',
  ].filter(Boolean);
  return `${'  '.repeat(depth)}${named(name)}${facts.length > 0 ? `  (${facts.join(', ')})` : ''}`;
}

function describeClip({ name, seconds, channels, frames, frameRate }: SceneSummary['clips'][number]): string {
  const counted = frameRate ? `, frames 0-${frames} at ${rounded(frameRate)} a second` : '';
  return `${named(name)}  ${rounded(seconds)} s, ${plural(channels, 'channel')}${counted}`;
}

function describeDetail(value: Json | undefined): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return value.map(describeDetail).join(', ');
  return Object.entries(value)
    .map(([key, item]) => `${key} ${describeDetail(item)}`)
    .join(', ');
}

function describe(
  file: string,
  { title, wrapper, details, models, counts, bounds, nodes, materials, textures, clips }: Inspection,
): string[] {
  const [lists, facts] = [true, false].map((isList) =>
    Object.entries(details).filter(([, value]) => Array.isArray(value) === isList),
  );
  return [
    `${file}: ${title}${wrapper ? `, in ${wrapper}` : ''}`,
    ...facts.map(([key, value]) => `  ${key}: ${describeDetail(value)}`),
    ...section(
      'Counts',
      counts && [
        Object.entries(counts)
          .map(([what, count]) => `${what} ${count}`)
          .join(', '),
      ],
    ),
    ...section(
      'Bounds',
      bounds && [`${bounds.min.map(rounded).join(', ')}  to  ${bounds.max.map(rounded).join(', ')}`],
    ),
    ...section('Models', models),
    ...section('Tree', nodes?.map(describeNode)),
    ...section(
      'Materials',
      materials?.map(
        (material, i) => `${material.name || `#${i}`}  ${[material.alphaMode, ...material.textures].join(', ')}`,
      ),
    ),
    ...section(
      'Textures',
      textures?.map(({ name, found, path }) => `${found ? 'found  ' : 'missing'}  ${path ? displayPath(path) : name}`),
    ),
    ...section('Clips', clips?.map(describeClip)),
    ...lists.flatMap(([key, rows]) =>
      section(key[0].toUpperCase() + key.slice(1), (rows as Json[]).map(describeDetail)),
    ),
  ];
}

function printDocument(document: unknown, terminal: Terminal): void {
  let text = '';
  for (const piece of rawJson(document)) {
    text += piece;
    if (text.length < PIECE_LENGTH) continue;
    terminal.printJsonText(text);
    text = '';
  }
  terminal.printJsonText(text);
}

export async function run(input: string, flags: Flags): Promise<number> {
  const terminal = new Terminal(flags);
  const file = displayPath(input);
  const path = toSourcePath(input);
  const given = withGameDefaults(optionsOf(flags), toSourcePath('.'));
  const list = new InputList();
  list.addFile(path);
  const options = { ...given, files: new EarlierOutputs(diskFiles('.', given), list.inputs).files };
  const show = async (): Promise<Diagnostic[]> => {
    if (flags.raw) {
      const opened = await openInput(path, options);
      printDocument((given.select === undefined ? opened : await openModel(opened)).document, terminal);
      return opened.job.report.diagnostics;
    }
    const inspection = await inspect(path, options);
    if (flags.json) terminal.json({ file, ...inspection });
    else terminal.print(describe(file, inspection));
    return inspection.diagnostics;
  };
  const diagnostics = await attempt(show, ({ diagnostic }) => [diagnostic]);
  terminal.diagnostics(file, diagnostics);
  if (hasSeverity(diagnostics, 'error') && !flags.raw) terminal.json({ file, diagnostics });
  return statusOf(diagnostics);
}

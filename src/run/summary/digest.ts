// The end of a batch: all that thousands of files said, in a few lines.

import { groupBy } from '../../core/collections.js';
import { type Diagnostic, listSome, plural } from '../../core/diagnostics.js';
import { extensionOf, foldPath } from '../../core/files/paths.js';
import { splitWrapper } from '../../pipeline/detect.js';
import { SCENE } from '../../scene/codes.js';

const MOST_TEXTURES_SHOWN = 10;
const MOST_EXTENSIONS_SHOWN = 16;

export interface NamedDiagnostics {
  /** The input, as it is shown. */
  name: string;
  diagnostics: Diagnostic[];
}

/** Each name with its count, the most frequent first. */
export type Tally = [name: string, count: number][];

function tally(names: string[]): Tally {
  const groups = [...groupBy(names, (name) => foldPath(name)).values()];
  return groups.map((same): Tally[number] => [same[0], same.length]).sort((a, b) => b[1] - a[1]);
}

/** For each texture that was not found, the number of models that lack it. */
export function missingTexturesOf(results: NamedDiagnostics[]): Tally {
  const namesIn = ({ diagnostics }: NamedDiagnostics): string[] =>
    diagnostics.flatMap(({ code, subjects }) => (code === SCENE.TEXTURE_MISSING.code ? subjects : []));
  return tally(results.flatMap((result) => [...new Set(namesIn(result))]));
}

/** By extension, with that of a wrapper: ".tpl.lz". */
export function extensionsOf(paths: string[]): Tally {
  const extensionsIn = (path: string): string => {
    const { inner, wrapper } = splitWrapper(path);
    return extensionOf(inner) + (wrapper ? extensionOf(path) : '');
  };
  return tally(paths.map(extensionsIn));
}

/** One diagnostic for each kind of warning: its first find, and the files that had any. */
export function warningKindsOf(results: NamedDiagnostics[]): { where: string; diagnostic: Diagnostic }[] {
  const finds = results.flatMap(({ name, diagnostics }) => diagnostics.map((diagnostic) => ({ name, diagnostic })));
  const warnings = finds.filter(({ diagnostic }) => diagnostic.severity === 'warning');
  return [...groupBy(warnings, ({ diagnostic }) => diagnostic.code).values()].map((all) => {
    const [{ name, diagnostic }] = all;
    const others = new Set(all.map((find) => find.name)).size - 1;
    return {
      where: others > 0 ? `${name} and ${plural(others, 'more file')}` : name,
      diagnostic: { ...diagnostic, count: 1, others: [], ...(others > 0 && { file: undefined, place: undefined }) },
    };
  });
}

export function describeMissing(missing: Tally): string[] {
  const names = missing.map(([name, count]) => (count > 1 ? `${name} (${plural(count, 'model')})` : name));
  return names.length > 0
    ? [`${plural(names.length, 'texture')} missing: ${listSome(names, MOST_TEXTURES_SHOWN)}.`]
    : [];
}

export function describePassedOver(extensions: Tally): string[] {
  const kinds = extensions.map(([extension, count]) => `${count} ${extension || 'without extension'}`);
  return kinds.length > 0 ? [`Passed over: ${listSome(kinds, MOST_EXTENSIONS_SHOWN)}.`] : [];
}

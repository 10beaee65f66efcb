import type { Asset } from 'relicmesh';
import { groupBy, lookOf, type ModelRef } from 'relicmesh/toolkit';

/** A row of a file or an entry has all its variants, and that of a look has one. Any other model brings its whole file. */
function isOfRow({ entry, variant }: Asset, { select }: ModelRef): boolean {
  if (select === undefined || select === entry) return true;
  if (entry !== undefined && !select.startsWith(`${entry}#`)) return false;
  const look = lookOf(entry === undefined ? select : select.slice(entry.length + 1));
  return look === undefined || look === variant;
}

/** Tells the assets of a run that these rows of the gallery stand for. Without rows, that is all. */
export function pickerOf(rows: ModelRef[] | undefined): (asset: Asset) => boolean {
  const byPath = groupBy(rows ?? [], ({ path }) => path);
  return (asset) => !rows || (byPath.get(asset.path) ?? []).some((row) => isOfRow(asset, row));
}

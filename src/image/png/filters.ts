export const FILTER = { none: 0, sub: 1, up: 2, average: 3, paeth: 4 };

export function paeth(left: number, above: number, corner: number): number {
  const fromLeft = Math.abs(above - corner);
  const fromAbove = Math.abs(left - corner);
  const fromCorner = Math.abs(left + above - 2 * corner);
  if (fromLeft <= fromAbove && fromLeft <= fromCorner) return left;
  return fromAbove <= fromCorner ? above : corner;
}

/** Undoes a row's filter in place. `step` is the distance to the same byte of the pixel before. */
export function unfilterRow(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  if (filter === FILTER.sub) {
    for (let i = step; i < row.length; i++) row[i] += row[i - step];
  } else if (filter === FILTER.up) {
    for (let i = 0; i < row.length; i++) row[i] += above[i];
  } else if (filter === FILTER.average) {
    for (let i = 0; i < row.length; i++) row[i] += ((i < step ? 0 : row[i - step]) + above[i]) >> 1;
  } else if (filter === FILTER.paeth) {
    for (let i = 0; i < step; i++) row[i] += above[i];
    for (let i = step; i < row.length; i++) row[i] += paeth(row[i - step], above[i], above[i - step]);
  }
}

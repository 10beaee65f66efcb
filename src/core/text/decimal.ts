const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** The number with the fewest digits that rounds to the same 32-bit float: 0.1 for 0.10000000149. */
export function shortestFloat32(value: number): number {
  if (!Number.isFinite(value) || value === 0) return value;
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 6; digits <= 9; digits++) {
    const factor = POWERS_OF_TEN[digits - 1 - exponent];
    const rounded = factor ? Math.round(value * factor) / factor : Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

/** A finite number with a point and no exponent, which reads back as the same number. */
export function plainDecimal(value: number): string {
  const text = Object.is(value, -0) ? '-0' : String(value);
  if (!text.includes('e')) return text.includes('.') ? text : `${text}.0`;
  const [mantissa, exponent] = text.replace(/^-/, '').split('e');
  const sign = value < 0 ? '-' : '';
  const digits = mantissa.replace('.', '');
  const power = Number(exponent);
  return power < 0 ? `${sign}0.${'0'.repeat(-power - 1)}${digits}` : `${sign}${digits.padEnd(power + 1, '0')}.0`;
}

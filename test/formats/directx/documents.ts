import type { XDocument } from '../../../src/formats/directx/index.js';

export const ENCODINGS = ['text', 'binary', 'tzip', 'bzip'] as const;
export const VARIANTS = ENCODINGS.flatMap((encoding) =>
  ([32, 64] as const).map((floatBits) => ({ encoding, floatBits })),
);

/** A document's items as text, without what an encoding may change: the types and separators of tokens, and precision. */
export function canonical({ items }: XDocument, floatBits: number) {
  const round = (value) => (typeof value === 'number' && floatBits === 32 ? Math.fround(value) : value);
  return JSON.stringify(items, (key, value) => {
    if (key === 'tokens') return value?.map((token) => token.value);
    if (value instanceof Uint32Array) return value.join();
    if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array, round).join();
    return value?.kind
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)))
      : round(value);
  });
}

import { viewOf } from '../../../../core/binary/bytes.js';

/** Two words stand before each model. The first leads to its name. */
export const MODEL_PREFIX_SIZE = 8;
export const EMPTY_MODEL = -1;

/** The file has no signature: a list of offsets must end in a zero, and lead to models that have names. */
export function looksLikeNaomi(bytes: Uint8Array): boolean {
  const view = viewOf(bytes);
  let lowest = bytes.length;
  for (let at = 4; at + 4 + MODEL_PREFIX_SIZE <= lowest; at += 4) {
    const model = view.getUint32(at);
    if (model === 0) return at > 4;
    if (model % 4 !== 0 || model < at + 8 + MODEL_PREFIX_SIZE || model + 4 > bytes.length) return false;
    const name = view.getUint32(model - MODEL_PREFIX_SIZE);
    if (Math.abs(view.getInt32(model)) > 1 || name <= at || name + 4 >= bytes.length) return false;
    lowest = Math.min(lowest, model);
  }
  return false;
}

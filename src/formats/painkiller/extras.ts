// What travels under "painkiller" in extras.relicmesh. Users edit it, so each value is checked as it is read.
import { isRecord } from '../../core/collections.js';
import type { Extras } from '../../scene/types.js';

export type OwnExtras = Record<string, unknown>;

export function extrasOf(owner: { extras?: Extras } | undefined): OwnExtras {
  const own = owner?.extras?.painkiller;
  return isRecord(own) ? own : {};
}

export function floatsIn(value: unknown, length: number): Float32Array | undefined {
  const isFloat = (item: unknown): boolean => typeof item === 'number' && Number.isFinite(Math.fround(item));
  return Array.isArray(value) && value.length === length && value.every(isFloat) ? new Float32Array(value) : undefined;
}

export function u32In(value: unknown): number | undefined {
  return typeof value === 'number' && value >>> 0 === value ? value : undefined;
}

/** A name that may be `null`, as a stored one may. */
export function nameIn(value: unknown): string | null | undefined {
  return typeof value === 'string' || value === null ? value : undefined;
}

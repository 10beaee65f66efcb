// The page's address names the open model and the gallery's filter, so that reloading, Back and bookmarks keep them.
import type { ModelRef } from 'relicmesh/toolkit';
import { type Filter, TRAITS } from './entries.js';

export interface Address {
  /** Its path is as the user knows it. */
  model?: ModelRef;
  filter: Filter;
}

export function readAddress(): Address {
  const fields = new URLSearchParams(location.hash.slice(1));
  const path = fields.get('model');
  return {
    model: path === null ? undefined : { path, select: fields.get('select') ?? undefined },
    filter: {
      query: fields.get('search') ?? '',
      format: fields.get('format') || undefined,
      trait: TRAITS.find((trait) => trait === fields.get('only')),
    },
  };
}

/** With `isStep`, Back returns to the address before. The history keeps the key of the library that it is in. */
export function writeAddress({ model, filter }: Address, key: string, isStep: boolean): void {
  const { query, format, trait } = filter;
  const fields = Object.entries({ model: model?.path, select: model?.select, search: query, format, only: trait });
  const given = fields.filter((field): field is [string, string] => Boolean(field[1]));
  const hash = `#${new URLSearchParams(given)}`.replaceAll('%2F', '/');
  history[isStep && hash !== location.hash ? 'pushState' : 'replaceState'](key, '', hash);
}

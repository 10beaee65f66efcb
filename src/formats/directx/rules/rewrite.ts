// .x to .x: the document with another header and rate.

import { plural } from '../../../core/diagnostics.js';
import { X } from '../codes.js';
import { isBinary } from '../document/header.js';
import { createObject, descendantsOf, isObject, templatesFor, topObjects } from '../document/objects.js';
import type { XDocument } from '../document/types.js';
import type { XJob } from '../options.js';

/** A file counts whole ticks. */
export function wholeRate(ticksPerSecond: number): number {
  return Math.max(1, Math.round(ticksPerSecond));
}

function withRate(document: XDocument, rate: number): XDocument['items'] {
  const declared = descendantsOf(topObjects(document)).filter((item) => isObject(item, 'AnimTicksPerSecond'));
  for (const object of declared) object.members.AnimTicksPerSecond = rate;
  if (declared.length > 0) return document.items;
  const object = createObject('AnimTicksPerSecond', { AnimTicksPerSecond: rate });
  const { items } = document;
  const isDeclared = items.some((item) => item.kind === 'template' && item.name.toLowerCase() === 'animtickspersecond');
  const firstSet = items.findIndex((item) => item.kind === 'object' && isObject(item, 'AnimationSet'));
  return firstSet < 0 ? items : items.toSpliced(firstSet, 0, ...(isDeclared ? [] : templatesFor([object])), object);
}

export function reencode(document: XDocument, { options, report }: XJob): XDocument {
  const { encoding = document.encoding, ticksPerSecond } = options;
  // Many exporters say 64 in a text file, where it means nothing; but Wine's d3dxof refuses binary with 64.
  const float = options.float ?? (isBinary(encoding) && !isBinary(document.encoding) ? 32 : document.floatBits);
  if (isBinary(encoding) !== isBinary(document.encoding)) {
    const untyped = descendantsOf(topObjects(document)).filter((item) => item.kind === 'object' && item.tokens?.length);
    const { length: count } = untyped;
    report.add(X.TYPES_GUESSED, `The file has ${plural(count, 'object')} with no template.`, { count });
  }
  const items = ticksPerSecond === undefined ? document.items : withRate(document, wholeRate(ticksPerSecond));
  return { ...document, encoding, floatBits: float, items };
}

// The values of one object, with the allowances that real exporters need.

import { CORE } from '../../../core/codes.js';
import { type Place, plural, quote, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { X } from '../codes.js';
import { type Layout, minSizeOf } from './layout.js';
import { MemberReader, Misfit } from './members.js';
import { RECOUNTERS, type Recount, recountVertices } from './recount.js';
import { type Scanner, ValueRun } from './scanner.js';
import { ESSENTIAL_TYPES, KEY_WIDTHS } from './templates.js';
import { hasDecimalCommas } from './text-bytes.js';
import { TextScanner } from './text-scanner.js';
import type { XObject } from './types.js';

/**
 * Reads an object's values as a localised exporter wrote them. Only the template tells "1,5" the float from "1,5" the
 * two indices, so it leads. Returns false where the values run out.
 */
export function readWithDecimalCommas(scanner: TextScanner, layout: Layout, run: ValueRun): boolean {
  const starts: number[] = [];
  for (const { type, factor, sizedBy } of layout.fields) {
    starts.push(run.count);
    const count = sizedBy.reduce((product, field) => product * run.numbers[starts[field]], factor);
    for (let element = 0; element < count && minSizeOf(type) > 0; element++) {
      if (scanner.isAtEnd()) return false;
      if (typeof type !== 'string') {
        if (!readWithDecimalCommas(scanner, type, run)) return false;
        continue;
      }
      const value = type === 'string' ? scanner.next()?.value : scanner.readNumber(type === 'float');
      if (value === undefined) return false;
      run.push(value);
    }
  }
  return true;
}

type Members = XObject['members'];

export function describeObject({ type, name }: XObject): string {
  return name === undefined ? type.slice(0, 120) : `${type.slice(0, 120)} ${quote(name)}`;
}

/** One exporter says that each key has 4 values whatever follows. */
function correctKeyWidths({ numbers, count }: ValueRun): boolean {
  const width = KEY_WIDTHS[numbers[0]];
  if (count !== 2 + numbers[1] * (2 + width)) return false;
  for (let at = 3; at < count; at += 2 + width) numbers[at] = width;
  return true;
}

function describeRecount({ item, declared, found, kept }: Recount): string {
  const dropped = kept < found ? `; the last ${kept + 1 === found ? 'is' : `${found - kept} are`} dropped` : '';
  return `declares ${item === 'vertex' ? plural(declared, item, 'vertices') : plural(declared, item)}, but has ${found}${dropped}`;
}

function findStrayIndex({ nVertices, faces }: Members): number | undefined {
  const list = faces as Uint32Array;
  for (let at = 0; at < list.length; ) {
    for (const end = at + list[at++]; at <= end; at++) if (list[at] >= (nVertices as number)) return list[at];
  }
  return undefined;
}

export class ValueReader {
  readonly #run = new ValueRun();
  readonly #members: MemberReader;

  constructor(
    private readonly scanner: Scanner,
    floatBits: 32 | 64,
    private readonly report: Reporter,
  ) {
    this.#members = new MemberReader(this.#run, floatBits, scanner instanceof TextScanner);
  }

  /** Undefined, with the scanner where it was, when the values do not fit and the model can do without them. */
  read(object: XObject, layout: Layout, parent?: XObject): Members | undefined {
    const start = this.scanner.offset;
    const found = this.#readExactly(layout, start);
    const members = found instanceof Misfit ? this.#readLeniently(object, layout, start, found, parent) : found;
    const stray = members?.faces && object.type.toLowerCase() === 'mesh' ? findStrayIndex(members) : undefined;
    if (stray === undefined) return members;
    const message = `${describeObject(object)} uses vertex ${stray}, but has only ${members?.nVertices}.`;
    throw new RelicmeshError(X.INDEX_OUT_OF_RANGE, message, { ...this.scanner.placeAt(start), field: 'faces' });
  }

  #readExactly(layout: Layout, start: number, mend?: (run: ValueRun) => boolean): Members | Misfit {
    this.scanner.offset = start;
    this.scanner.readValues(this.#run, layout.scalars.has('string'));
    return mend?.(this.#run) === false ? new Misfit('') : this.#cut(layout);
  }

  #cut(layout: Layout): Members | Misfit {
    const members = this.#members.read(layout);
    const surplus = this.#run.count - this.#members.at;
    return members instanceof Misfit || surplus === 0
      ? members
      : new Misfit(`has ${plural(surplus, 'value')} too many`);
  }

  #readCommas(scanner: TextScanner, layout: Layout, start: number): Members | undefined {
    scanner.offset = start;
    this.#run.clear();
    if (!readWithDecimalCommas(scanner, layout, this.#run)) return undefined;
    const members = this.#cut(layout);
    scanner.readValues(this.#run, false);
    return members instanceof Misfit || this.#run.count > 0 ? undefined : members;
  }

  #readRecounted(type: string, layout: Layout, start: number, parent?: XObject): [Members, Recount] | undefined {
    this.scanner.offset = start;
    this.scanner.readValues(this.#run, layout.scalars.has('string'));
    const recount = RECOUNTERS.get(type)?.(this.#run, parent?.members ?? {});
    const members = recount && this.#cut(layout);
    return members && !(members instanceof Misfit) ? [members, recount] : undefined;
  }

  #readLeniently(
    object: XObject,
    layout: Layout,
    start: number,
    misfit: Misfit,
    parent?: XObject,
  ): Members | undefined {
    const { scanner, report } = this;
    const type = object.type.toLowerCase();
    const subject = describeObject(object);
    const place = (): Place => ({ ...scanner.placeAt(start), ...(misfit.field && { field: misfit.field }) });
    const end = scanner.offset;
    const isCutShort = scanner.isAtEnd();
    const hasCommas = scanner instanceof TextScanner && scanner.hasDecimalCommas;
    const withCommas = hasCommas && this.#readCommas(scanner, layout, start);
    if (withCommas) {
      report.add(X.DECIMAL_COMMAS, 'Commas between digits are read as decimal points.', { place });
      return withCommas;
    }
    if (isCutShort) throw new RelicmeshError(CORE.FILE_CUT_SHORT, `The file ends inside ${subject}.`, place());
    const mayHaveCommas = hasCommas && ESSENTIAL_TYPES.has(type);
    const refuseCommas = (): never => {
      const message = `${subject} seems to have decimal commas, and no reading of them fits its counts.`;
      throw new RelicmeshError(X.AMBIGUOUS_DECIMAL_COMMAS, message, place());
    };
    // A file of whole numbers can seem to have them, so an object that shows none itself may still be recounted.
    if (mayHaveCommas && hasDecimalCommas(scanner.bytes.subarray(start, end))) refuseCommas();

    const rewidened = type === 'animationkey' && this.#readExactly(layout, start, correctKeyWidths);
    if (rewidened && !(rewidened instanceof Misfit)) {
      report.add(X.SYNTAX_REPAIRED, `${subject} gives a wrong number of values for its keys.`, { place });
      return rewidened;
    }
    const recounted = this.#readRecounted(type, layout, start, parent);
    if (recounted) {
      const [members, recount] = recounted;
      const kind = recount.item === 'UV' && recount.found < recount.declared ? X.UVS_SHORT : X.COUNT_CORRECTED;
      report.add(
        kind,
        `${subject} ${recount.found === recount.declared ? misfit.problem : describeRecount(recount)}.`,
        { place },
      );
      return members;
    }
    if (mayHaveCommas) refuseCommas();
    const vertices = type === 'mesh' && recountVertices(this.#run);
    const message = `${subject} ${vertices ? describeRecount(vertices) : misfit.problem}.`;
    if (ESSENTIAL_TYPES.has(type)) throw new RelicmeshError(X.WRONG_COUNT, message, place());
    report.add(X.TEMPLATE_MISFIT, message, { place });
    scanner.offset = start;
    return undefined;
  }
}

import { type Layout, minSizeOf } from './layout.js';
import type { ValueRun } from './scanner.js';
import type { TextScanner } from './text-scanner.js';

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

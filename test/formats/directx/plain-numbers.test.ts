import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { ValueRun } from '../../../src/formats/directx/document/scanner.js';

const bytesOf = (text: string) => new TextEncoder().encode(text);
const digits = (minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength, maxLength });
const decimal = fc
  .tuple(fc.constantFrom('', '-'), digits(0, 6), fc.option(digits(0, 8), { nil: undefined }))
  .filter(([, whole, fraction]) => Boolean(whole || fraction))
  .map(([sign, whole, fraction]) => sign + whole + (fraction === undefined ? '' : `.${fraction}`));
const gap = fc.constantFrom(',', ';', ' ', ';;,\r\n   ', '\t', ' '.repeat(70));

afterEach(() => vi.unstubAllGlobals());

describe.each(['with', 'without'])('%s WebAssembly', (mode) => {
  async function loadScanner() {
    vi.resetModules();
    if (mode === 'without') vi.stubGlobal('WebAssembly', undefined);
    const { numberScannerOf } = await import('../../../src/formats/directx/document/plain-numbers.js');
    return (text: string) => {
      const scan = numberScannerOf(bytesOf(text));
      return (from = 0) => {
        const run = new ValueRun();
        run.reserve(text.length);
        const stop = scan(from, run);
        return { numbers: [...run.numbers.subarray(0, run.count)], rest: text.slice(stop).replace(/^[\s,;]+/, '') };
      };
    };
  }

  test('each decimal is the number that JavaScript reads', async () => {
    const scannerOf = await loadScanner();
    fc.assert(
      fc.property(fc.array(fc.tuple(decimal, gap), { maxLength: 2500, size: 'max' }), (words) => {
        const found = scannerOf(`${words.flat().join('')}Mesh {}`)();
        expect(found).toEqual({ numbers: words.map(([word]) => Number(word)), rest: 'Mesh {}' });
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test.each(['1e5;', '-;', '.;', '-.;', '1.2.3;', '--1;', '+1;', '1-2;', '1}', '1.#IND;', '1234567890123456;', '12'])(
    'a scan stops before %s',
    async (word) => {
      expect((await loadScanner())(`7; ${word}`)()).toEqual({ numbers: [7], rest: word });
    },
  );

  test('a number is whole wherever it stands in a long file', async () => {
    const scannerOf = await loadScanner();
    for (let indent = 0; indent < 14; indent++) {
      const { numbers } = scannerOf(`${' '.repeat(indent)}${'-1234.567891;'.repeat(2000)}`)();
      expect([numbers.length, new Set(numbers)]).toEqual([2000, new Set([-1234.567891])]);
    }
    expect(scannerOf('1,'.repeat(20_000))().numbers).toEqual(new Array(20_000).fill(1));
  });

  test('two files can be read in turn, and from any place', async () => {
    const scannerOf = await loadScanner();
    const [one, other] = [scannerOf('1;2;3;'), scannerOf('4;5;6;')];
    expect([one(4), other(2), one(0), one(6)].map(({ numbers }) => numbers)).toEqual([[3], [5, 6], [1, 2, 3], []]);
  });
});

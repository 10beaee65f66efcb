// Source that is meant to hang or exhaust the reader. What it says before and after is still read.
import { expect, test } from 'vitest';
import { read } from './support.js';

const SKIN = 'EntityTexture LoadMesh("a.b3d"), LoadTexture("a.png")\n';
const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');

test.each([
  [
    'endless loops',
    `Repeat : Forever : While 1 : Wend : For i = 1 To 2 Step 0 : Next\n.again : Gosub again : Goto again\n${SKIN}`,
    {},
    [],
  ],
  ['recursion', `Function F(n) : LoadMesh "" : F(n + 1) : F(n + 2) : End Function\nF 0\n${SKIN}`, {}, []],
  ['constants that name each other', `Const A = B, B = A\nc = A\n${SKIN}`, {}, []],
  [
    'a string that doubles',
    `s$ = "ab" : For i = 1 To 99 : s = s + s : Next : LoadMesh s\n${SKIN}`,
    {},
    [/string grows/],
  ],
  [
    'a huge string',
    `s$ = Replace(String("a", 4000), "a", String("b", 2000000000)) : LoadMesh s\n${SKIN}`,
    {},
    [/string grows/],
  ],
  ['an include cycle', `Include "z.bb"\n${SKIN}`, { 'z.bb': 'Include "MAIN.bb"' }, [/leads back to itself/]],
  ['an include outside the game', `Include "../../secret.bb"\n${SKIN}`, {}, [/is missing/]],
  ['deep blocks', SKIN + lines(5000, () => 'If a'), {}, [/could not be read/]],
  [
    'calls that multiply',
    `${SKIN}F0 ""\n${lines(22, (n) => `Function F${n}(s$) : LoadMesh s : F${n + 1} s + "a" : F${n + 1} s + "b" : End Function`)}`,
    {},
    [/too long/],
  ],
])(
  'ends with %s',
  async (_, main, others, messages) => {
    const { looks, diagnostics } = await read(main, others);
    expect(looks[0].options.texture).toBe('a.png');
    expect(diagnostics.map(({ message }) => message)).toEqual(
      messages.map((message) => expect.stringMatching(message)),
    );
  },
  60_000,
);

import { expect, test } from 'vitest';
import { parseSource } from '../../../../src/games/blitz3d/source/parse.js';

/** A statement's kind, with those of its blocks in brackets. */
function shapeOf(body): string {
  const blocksOf = (statement) => statement.arms?.map((arm) => arm.body) ?? (statement.body ? [statement.body] : []);
  return body
    .map(
      (statement) =>
        statement.is +
        blocksOf(statement)
          .map((block) => `[${shapeOf(block)}]`)
          .join(''),
    )
    .join(' ');
}

test.each([
  ['a = 1 : Foo a : Foo(a, 2) : Foo (a + 1) * 2, 3 : Foo()', 'assign do do do do'],
  ['a(1, 2) = 3 : a(1)\\b[2]\\c# = .5 : n.Thing = New Thing', 'assign assign assign'],
  ['If a Then b : c Else d\ne', 'if[do do][do] do'],
  ['If a b = 1 ElseIf c d Else If e f', 'if[assign][do][do]'],
  ['If (a) Then; comment\nb\nElse If c\nd\nElse\ne\nEnd If', 'if[do][do][do]'],
  ['If a Then : b : Else : c : EndIf', 'if[do][do]'],
  ['If a Then b EndIf\nIf a Then If b Then c Else d', 'if[do] if[if[do][do]]'],
  ['Select a\nCase 1, 2 : b\nCase "x" c\nDefault\nd\nEnd Select', 'select[do][do][do]'],
  ['For i% = 9 To 0 Step -1 : a : Next : For t.T = Each T : Delete t : Next', 'for[do] each[]'],
  ['While Not a : Exit : Wend\nRepeat : a : Until b\nRepeat\nForever', 'loop[exit] loop[do] loop[]'],
  ['Function F.T(a#, b$ = "", c[3])\nReturn First T\nEnd Function', 'function[return]'],
  ['Type T\nField a, b.T[4] : Field c$\nEnd Type\nDim d.T(2, 2)\nConst e = $FF Or %101', 'type declare declare'],
  [
    '.start\nGosub start : Restore start : Read a, b(1) : Data 1, -2.5, "a;b:c" : Goto start : End',
    'label gosub restore read data',
  ],
  ['t = Object.T(Handle u) : Insert t Before Last T : a = Abs b => Int(c) Shl ~1 Mod Pi ^ 2', 'assign assign'],
])('reads %j', (text, shape) => {
  const { body, badLines } = parseSource('a.bb', text);
  expect([shapeOf(body), badLines]).toEqual([shape, []]);
});

test.each([
  ['a\nb = = 1\nc', 'do do', [2]],
  ['If a ? (\nb\nEndIf\nc', 'if[] do do', [1, 3]],
  ['If (a\nb\nEndIf\nc', 'if[do] do', [1]],
  ['Function F()\nIf a\nb\nEnd Function\nc', 'function[if[do]] do', []],
  ['Function F()\nNext\na\nFunction G()\nb\nEnd Function', 'function[do] function[do]', [2]],
  [`a = ${'('.repeat(5000)}\nb`, 'do', [1]],
])('recovers in case %#', (text, shape, lines) => {
  const { body, badLines } = parseSource('a.bb', text);
  expect([shapeOf(body), badLines]).toEqual([shape, lines]);
});

import { expect, test } from 'vitest';
import { clips, skins, usual } from './support.js';

/** A game that makes its creatures in one function, and moves them in others. */
const CREATURES = `
Const Guard% = 1, Ghost% = 2, Clerk% = 3, Worker% = 4, Lamp% = 5
Global Tick#, GuardMesh, Haunter.Npc
Type Npc : Field kind%, obj%, body%, frame#, state#, target.Npc : End Type
Type Room : Field name$, npc.Npc[4], things%[4] : End Type
Type Happening : Field name$, state, room.Room : End Type
Repeat
  If KeyHit(1) Then Start() Else UpdateHappenings() : UpdateNpcs()
Forever
Function Start()
  GuardMesh = LoadAnimMesh("guard.b3d")
  Disguise(First Npc)
  Haunter = Spawn(Ghost, 0, 1, 2)
  While Not Eof(f) : Spawn(ReadByte(f), 0, 0, 0) : Wend
  r.Room = New Room : r\\name = ReadString(f) : Fill(r)
  Schedule("descent", "lift")
End Function
Function Disguise(n.Npc) : n\\obj = CopyEntity(GuardMesh) : End Function
Function Fill(r.Room)
  Select r\\name
    Case "pump" : r\\things[0] = LoadAnimMesh("pump.b3d")
    Case "gate" : r\\things[0] = LoadAnimMesh("gate.b3d")
    Case "lift" : r\\things[0] = LoadAnimMesh("lift.b3d")
  End Select
End Function
Function Spawn.Npc(kind%, x#, y#, z#)
  Local n.Npc = New Npc, other.Npc
  n\\kind = kind : n\\state = 0 : n\\body = CreatePivot()
  Select kind
    Case Guard : n\\obj = CopyEntity(GuardMesh)
    Case Ghost
      For other.Npc = Each Npc
        If n\\kind = other\\kind And n <> other Then n\\obj = CopyEntity(other\\obj) : Exit
      Next
      If n\\obj = 0 Then n\\obj = LoadAnimMesh("ghost.b3d")
      SetFrame(n, 107)
    Case Clerk : n\\obj = LoadAnimMesh("clerk.b3d")
    Case Worker : n\\obj = LoadAnimMesh("worker.b3d")
    Case Lamp : n\\obj = CreateSprite()
  End Select
  Return n
End Function
Function UpdateNpcs()
  Local n.Npc
  For n = Each Npc
    Select n\\kind
      Case Guard : UpdateGuard(n)
      Case Ghost
        Select n\\state
          Case 1 : Play(n, 10, 20, 0.5)
          Case 2 : Play(n, 40, 30, -0.25, False) : Play(n, n\\frame, 99, 1)
        End Select
        RotateEntity(n\\obj, EntityPitch(n\\body) - 90, EntityYaw(n\\body), 0)
      Case Clerk, Worker : n\\frame = Advance(n\\obj, AnimTime(n\\obj), 1, 5, n\\state * 2)
    End Select
    If n\\kind = Clerk Or n\\kind = Guard Then Play(n, 6, 7, 1)
  Next
End Function
Function UpdateGuard(n.Npc)
  Play(n, 50, 60, 1)
  If n\\target\\kind = Worker Then Play(n\\target, 61, 70, 1)
  RotateEntity n\\obj, 0, EntityYaw(n\\body), 0
End Function
Function UpdateHappenings()
  For e.Happening = Each Happening
    Select e\\name
      Case "pump"
        If e\\state = 0 Then
          e\\room\\npc[0] = Spawn(Worker, 0, 0, 0)
          tex = LoadTexture("hurt.png") : EntityTexture e\\room\\npc[0]\\obj, tex : FreeTexture tex
        Else
          Play(e\\room\\npc[0], 80, 90, 1) : Advance(e\\room\\things[0], 0, 2, 14, 1)
        EndIf
      Case "gate"
        If e\\state = 0 Then e\\room\\npc[0] = Spawn(Guard, 0, 0, 0) Else Play(e\\room\\npc[0], 91, 95, 1)
        Play(Haunter, 100, 110, 1)
      Case "descent" : Advance(e\\room\\things[0], 0, 3, 8, 1)
      Case "other" : Play(e\\room\\npc[0], 1, 999, 1) : Advance(e\\room\\things[0], 0, 1, 999, 1)
    End Select
  Next
End Function
Function Play(n.Npc, start#, quit#, speed#, loop = True)
  Local time#
  If speed > 0.0 Then
    time = Max(Min(n\\frame + speed * Tick, quit), start)
    If loop And time => quit Then time = start
  Else
    If start < quit Then temp% = start : start = quit : quit = temp
    time = Max(Min(n\\frame + speed * Tick, start), quit)
  EndIf
  SetFrame(n, time)
End Function
Function SetFrame(n.Npc, frame#)
  If (Abs(n\\frame - frame) < 0.001) Then Return
  SetAnimTime n\\obj, frame
  n\\frame = frame
End Function
Function Advance#(entity%, now#, start%, quit%, speed#)
  time# = Max(Min(now + speed * Tick, quit), start)
  SetAnimTime entity, time
  Return time
End Function
Function Min#(a#, b#) : If a < b Then Return a Else Return b
End Function
Function Max#(a#, b#) : If a > b Then Return a Else Return b
End Function`;

test("gives each kind of creature its own ranges, through helpers, nested fields and a room's Case", async () => {
  expect(await clips(CREATURES)).toEqual([
    ...['clerk.b3d 1-5', 'clerk.b3d 6-7@60'],
    ...['ghost.b3d 10-20@30', 'ghost.b3d 100-110@60', 'ghost.b3d 30-40@15'],
    ...['guard.b3d 50-60@60', 'guard.b3d 6-7@60', 'guard.b3d 91-95@60'],
    ...['lift.b3d 3-8@60', 'pump.b3d 2-14@60'],
    ...['worker.b3d 1-5', 'worker.b3d 61-70@60', 'worker.b3d 80-90@60'],
  ]);
  expect(await skins(CREATURES)).toEqual(['worker.b3d hurt.png']);
});

test('takes a pitch that corrects a model, and no other turn', async () => {
  const turned = async (main) =>
    Object.entries(await usual(main)).flatMap(([model, { rotate }]) => (rotate ? `${model} ${rotate}` : []));
  expect(await turned(CREATURES)).toEqual(['ghost.b3d 90,0,0']);
  const main = `a = LoadMesh("a.b3d") : RotateEntity a, 90, Rnd(9), 0
    RotateEntity a, EntityPitch(a), 5, 0
    b = LoadMesh("b.b3d") : RotateEntity b, -90, 0, 0
    RotateEntity CopyEntity(b), 0, 0, 0
    c = LoadMesh("c.b3d") : RotateEntity c, 45, 0, 0 : TurnEntity c, 90, 0, 0`;
  expect(await turned(main)).toEqual(['a.b3d -90,0,0']);
});

test('names sequences by their variables and comments', async () => {
  const main = `m = LoadAnimMesh("a.b3d") : LoadAnimSeq m, "run.b3d"
    walk = ExtractAnimSeq(m, 1, 9) : Animate m, 1, .25, walk
    Cut m, 10, 19 ; Spin Dash
    Cut m, 20, 29 ; this one was hard to get right, so leave it
    AnimateMD2 LoadMD2("b.md2"), 1, .1, 40, 46
    Function Cut(e, a, b) : For i = 1 To CountChildren(e) : Cut GetChild(e, i), a, b : Next : Return ExtractAnimSeq(e, a, b) : End Function`;
  const found = await usual(main);
  expect(found['a.b3d']).toEqual({
    animations: ['run.b3d'],
    addClips: {
      walk: { start: 1, end: 9, rate: 15 },
      'Spin Dash': { start: 10, end: 19 },
      'frames_20-29': { start: 20, end: 29 },
    },
  });
  expect(found['b.md2']).toEqual({ addClips: { 'frames_40-46': { start: 40, end: 46, rate: 6 } } });
});

test("turns Mesh commands and LoaderMatrix into glTF's axes, in their order", async () => {
  const main = `a = LoadMesh("a.b3d") : RotateMesh a, 10, 20, 30 : ScaleMesh CopyEntity(a), 1, 2, -1 : FitMesh a, 1, 2, 3, 4, 5, 6, True
    LoaderMatrix "x", 1,0,0, 0,0,1, 0,1,0 : LoadMesh "b.x"
    LoaderMatrix "3ds", 1,0,0, 0,0,1, 0,1,0 : LoadMesh "c.3ds"
    While Not KeyHit(1) : RotateMesh a, 0, 1, 0 : Wend`;
  const found = await usual(main);
  const fit = {
    fit: [
      [1, 2, -9],
      [5, 7, -3],
    ],
    uniform: true,
  };
  expect(found['a.b3d'].transform).toEqual([
    { rotate: [0, 0, 30] },
    { rotate: [-10, 20, 0] },
    { scale: [1, 2, -1] },
    fit,
  ]);
  expect(found['b.x'].transform).toEqual([{ axes: [1, 0, 0, 0, 0, -1, 0, -1, 0] }]);
  expect(found['c.3ds']).toEqual({});
});

import { ppm } from '../../../image/fixtures.js';
import { SAMPLE_FILES } from '../../../support/blitz3d-files.js';

/** Every kind of statement, and every command that the trace follows. */
const SOURCE = {
  'main.bb': `Include "parts.bb" : Const Walker = 1, Art$ = ".\\" : Global base, skins[2] : Dim pool.Thing(3)
ChangeDir CurrentDir() : LoaderMatrix "3ds", 1,0,0, 0,0,1, 0,1,0
base = LoadAnimMesh(Art + "flag.b3d") : walk = ExtractAnimSeq(base, 0, 2) ; walk
Restore names : Read file$ : Gosub shape
For i = 0 To 2 Step 2 : pool(i) = Make(Walker) : skins[i] = LoadTexture(Lower("skin.ppm"), $10 Or %10) : Next
While Not KeyHit(1)
  For t.Thing = Each Thing
    If t\\kind = Walker Then Play t, 1, 3, .5 ElseIf Rand(2) = 1 Delete t Else Exit
  Next
Wend
End
.shape : m = LoadMesh(file) : ScaleMesh m, 1, 2, -1 : RotateMesh m, 90, 0, 5 : FitMesh m, 0, 0, 0, 1, 2, 3, True
PaintMesh m, LoadBrush("skin.ppm", 4) : AnimateMD2 LoadMD2("imp.md2"), 1, .1, 0, 1 : Return
.names : Data "sign.3ds"`,
  'parts.bb': `Type Thing : Field kind, obj, frame# : End Type
Function Make.Thing(kind = 0)
  Local t.Thing = New Thing : t\\kind = kind
  Select kind : Case Walker, 2 : t\\obj = CopyEntity(base) : Default : t\\obj = CreatePivot() : End Select
  Repeat : EntityTexture t\\obj, skins[0] : RotateEntity t\\obj, EntityPitch(other) - 90, 0, 0 : Until True
  Return t
End Function
Function Play(t.Thing, a#, b#, speed#)
  t\\frame = t\\frame + speed : If t\\frame > b Then t\\frame = a
  SetAnimTime t\\obj, t\\frame
End Function`,
};

export function blitzSourceSamples() {
  const scripts = Object.entries(SOURCE).map(([path, text]) => [path, new TextEncoder().encode(text)]);
  const files = new Map(
    [...Object.entries({ ...SAMPLE_FILES, 'skin.ppm': ppm('P1 3 2 101 010') }), ...scripts].map(([path, bytes]) => [
      `game/${path}`,
      bytes,
    ]),
  );
  return scripts.map(([path]) => ({
    kind: 'blitz-source',
    input: 'game',
    target: `game/${path}`,
    files,
    isGame: true,
  }));
}

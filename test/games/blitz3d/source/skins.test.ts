import { expect, test } from 'vitest';
import { load, memoryFiles, save } from '../../../../src/index.js';
import { allNodes, createMaterial, createNode, createPrimitive, createScene } from '../../../../src/scene/index.js';
import { empty, read, skins, usual } from './support.js';

test('follows wrappers, constants, arrays, copies and constant loops', async () => {
  const main = `Const Folder$ = "Art\\" : Global Base, Copies[3]
    Base = Need("man.b3d")
    For i = 1 To 2 : Copies[i] = CopyEntity(Base) : EntityTexture Copies[i], LoadTexture(Folder + "S" + i * 5 / 2 + ".PNG") : Next
    Function Need(file$) : tmp = LoadMesh(file) : If tmp = 0 Then RuntimeError "no"
      Return tmp
    End Function`;
  expect(await skins(main, empty('art/s2.png', 'art/s5.png'))).toEqual(['man.b3d art/s2.png', 'man.b3d art/s5.png']);
});

test('keeps each model with its own skin where one function makes all items and shares their loads', async () => {
  const main = `Type Item : Field obj, path$, tex, texpath$ : End Type
    Make("a.b3d", "a.png") : Make("b.b3d") : Make("c.b3d", "c.png") : Make("a.b3d", "d.png") : Make("e.b3d", "c.png")
    Function Make.Item(path$, skin$ = "")
      Local it.Item = New Item, texture%
      For old.Item = Each Item
        If old\\path = path And old\\obj <> 0 Then it\\obj = CopyEntity(old\\obj) : Exit
      Next
      If it\\obj = 0 Then it\\obj = LoadMesh(path) : it\\path = path
      it\\path = path
      If skin <> "" Then
        For old.Item = Each Item
          If old\\texpath = skin And old\\tex <> 0 Then texture = old\\tex : Exit
        Next
        If texture = 0 Then texture = LoadTexture(skin) : it\\texpath = skin
        EntityTexture it\\obj, texture
        it\\tex = texture
      EndIf
      Return it
    End Function`;
  expect(await skins(main)).toEqual(['a.b3d a.png', 'a.b3d d.png', 'c.b3d c.png', 'e.b3d c.png']);
});

test('keeps apart what different arms chose', async () => {
  const main = `kind = ReadInt(file)
    Select kind : Case 1 : m = LoadMesh("a.b3d") : Case 2 : m = LoadMesh("b.b3d") : End Select
    Select kind : Case 1 : EntityTexture m, LoadTexture("a.png") : Case 2 : EntityTexture m, LoadTexture("b.png") : End Select
    If KeyDown(1) Then f$ = "c.b3d" : t$ = "c.png" Else f = "d.b3d" : t = "d.png"
    EntityTexture LoadMesh(f), LoadTexture(t)`;
  expect(await skins(main)).toEqual(['a.b3d a.png', 'b.b3d b.png', 'c.b3d c.png', 'd.b3d d.png']);
});

test('forgets a variable that is used again, and leaves out reflections, upper layers and children that the file lacks', async () => {
  const main = `m = LoadAnimMesh("a.b3d") : t = LoadTexture("a.png")
    EntityTexture m, t, 0, 1 : EntityTexture m, LoadTexture("b.png", 64) : EntityTexture FindChild(m, "eye"), t
    t = Mystery() : EntityTexture m, t
    t = LoadTexture("a.png") : m = CreateCube() : EntityTexture m, t
    If False Then EntityTexture LoadMesh("a.b3d"), t`;
  expect(await skins(main)).toEqual([]);
});

test('follows Data, Gosub, Rand, brushes and functions that nothing calls', async () => {
  const main = `Restore things
    Repeat : Read f$ : If f = "" Then Exit
      Read t$ : Gosub dress
    Forever
    b = CreateBrush() : BrushTexture b, LoadTexture("r2.png") : PaintEntity LoadMesh("c.b3d"), b
    PaintMesh LoadMesh("d.b3d"), LoadBrush("d.png")
    EntityTexture LoadMesh("e.b3d"), LoadTexture("r" + Rand(1, 2) + ".png")
    End
    .dress : EntityTexture LoadMesh(f), LoadTexture(t) : Return
    .numbers : Data 1, 2
    .things : Data "a.b3d", "a.png", "b.b3d", "b.png", ""
    Function Unused() : EntityTexture LoadMD2("f.md2"), LoadTexture("f.png") : End Function`;
  expect(await skins(main, empty('r1.png', 'r2.png'))).toEqual([
    ...['a.b3d a.png', 'b.b3d b.png', 'c.b3d r2.png', 'd.b3d d.png'],
    ...['e.b3d r1.png', 'e.b3d r2.png', 'f.md2 f.png'],
  ]);
});

test('traces each program of a tree from its own folder', async () => {
  const program = 'Include "../start.bb" : ChangeDir "Media" : Show "m.b3d", "t.png"';
  const start = 'Function Show(m$, t$) : EntityTexture LoadMesh(m), LoadTexture(t) : End Function';
  const others = { 'one/a.bb': program, 'two/b.bb': program, 'start.bb': start };
  const media = empty('one/media/m.b3d', 'one/media/t.png', 'two/media/m.b3d', 'two/media/t.png');
  expect(await skins('', { ...others, ...media })).toEqual([
    'one/media/m.b3d one/media/t.png',
    'two/media/m.b3d two/media/t.png',
  ]);
});

test("takes LoadTexture's flags, though an unknown is added to them", async () => {
  const main = `EntityTexture LoadMesh("a.b3d"), LoadTexture("a.png", 2 + 16 + 256 * Setting())
    PaintMesh LoadMesh("b.b3d"), LoadBrush("b.png", 4)
    PaintSurface GetSurface(LoadMesh("c.b3d"), 2), LoadBrush("c.png")`;
  expect(await usual(main)).toEqual({
    'a.b3d': { texture: 'a.png', alphaMode: 'brightness', clamp: 'u' },
    'b.b3d': { texture: 'b.png', colorKey: '000000', tint: false },
    'c.b3d': { texture: { '#1': 'c.png' }, tint: false },
  });
});

test("the file's own texture is the usual look, unless it is always replaced", async () => {
  const main = `m = LoadMesh("a.x")\nIf KeyDown(1) Then EntityTexture m, LoadTexture("new.png")\nSkin "b.x", "new.png"
    Function Skin(m$, t$) : EntityTexture LoadMesh(m), LoadTexture(t) : End Function`;
  const model = 'TextureFilename { "C:\\art\\Own.tga"; }';
  const { looks } = await read(main, { 'a.x': model, 'b.x': model, 'own.png': '', 'prop.x': '' });
  const told = looks.map(({ model, options, isUsual, source }) =>
    [model, options.texture, options.tint, isUsual, source.line].join(),
  );
  expect([...new Set(told)]).toEqual([
    ...['a.x,,false,true,1', 'a.x,,false,,1', 'a.x,new.png,false,,2'],
    ...['b.x,new.png,false,true,3', 'b.x,new.png,false,,3', 'b.x,,false,,3', 'prop.x,,false,true,'],
  ]);
});

const part = (name, children = []) => {
  const primitive = createPrimitive(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0), Uint32Array.of(0, 1, 2), {
    material: createMaterial('shared'),
  });
  return createNode(name, { mesh: { name, primitives: [primitive] }, children });
};

test('a skin covers only the root of a hierarchy, unless a helper goes on to the children', async () => {
  const [{ bytes }] = (await save(createScene('a', { roots: [part('body', [part('hat')])] }), 'a.b3d')).files;
  const main = `t = LoadTexture("t.png") : EntityTexture LoadAnimMesh("a.b3d"), t : All LoadAnimMesh("b.b3d"), t
    Function All(e, t) : EntityTexture e, t : For i = 1 To CountChildren(e) : All GetChild(e, i), t : Next : End Function`;
  expect(await usual(main, { 'a.b3d': bytes, 'b.b3d': bytes })).toEqual({
    'a.b3d': { surfaces: ['t.png', null] },
    'b.b3d': { texture: 't.png' },
  });
});

/** For each look, the usual one first: each node that shows an image, with that image. */
async function shownParts(main: string, model: string) {
  const roots = [part('body', [part('head', [part('hat')]), part('arm')])];
  const [{ bytes }] = (await save(createScene('a', { roots }), model)).files;
  const { looks } = await read(`m = LoadAnimMesh("${model}")\n${main}`, { [model]: bytes });
  const shown = new Set<string>();
  for (const { options } of looks) {
    const { scene } = await load(model, { ...options, files: memoryFiles({ [model]: bytes }) });
    const images = allNodes(scene).map(({ name, mesh }) => [
      name,
      mesh?.primitives[0].material.textures.baseColor?.image.name,
    ]);
    shown.add(images.flatMap(([name, image]) => (image ? `${name}=${image[0]}` : [])).join(' '));
  }
  return [...shown];
}

test.each([
  ['a.b3d', 'EntityTexture FindChild(m, "hat"), LoadTexture("t.png")', ['hat=t']],
  ['a.x', 'EntityTexture FindChild(m, "hat"), LoadTexture("t.png")', ['hat=t']],
  ['a.b3d', 'EntityTexture GetChild(m, 2), LoadTexture("t.png")', ['arm=t']],
  // The entity of a .x is above its top frames.
  ['a.x', 'PaintMesh GetChild(GetChild(m, 1), 2), LoadBrush("t.png")', ['arm=t']],
  ['a.b3d', 'PaintSurface GetSurface(FindChild(CopyEntity(m), "arm"), 1), LoadBrush("t.png")', ['arm=t']],
  [
    'a.b3d',
    'EntityTexture FindChild(m, "Hat"), LoadTexture("t.png") : EntityTexture FindChild(m, Ask()), LoadTexture("t.png")',
    [''],
  ],
  [
    'a.b3d',
    `EntityTexture m, LoadTexture("b.png") : head = FindChild(m, "head") : EntityTexture head, LoadTexture("h.png")
    If KeyHit(1) Then EntityTexture head, LoadTexture("w.png")`,
    ['body=b head=h', 'body=b head=w'],
  ],
  [
    'a.b3d',
    `All FindChild(m, "head"), LoadTexture("t.png")
    Function All(e, t) : EntityTexture e, t : For i = 1 To CountChildren(e) : All GetChild(e, i), t : Next : End Function`,
    ['head=t hat=t'],
  ],
  [
    'a.b3d',
    'i = 1 : While i <= CountChildren(m) : EntityTexture GetChild(m, i), LoadTexture("t.png") : i = i + 1 : Wend',
    ['body=t head=t hat=t arm=t'],
  ],
])('a skin on a part of %s: %s', async (model, main, expected) => {
  expect(await shownParts(main, model)).toEqual(expected);
});

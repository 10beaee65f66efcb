// A small game in FPS Creator's layout.

const bytesOf = (text) => new TextEncoder().encode(text);
export const fields = (...lines) => bytesOf(`;Spec\r\n${lines.join('\r\n')}\r\n`);

/** A triangle with corners on +X and +Y, which slides along X for 20 ticks. */
export const MODEL = bytesOf(`xof 0303txt 0032
  Frame body { Mesh { 3; 0;0;0;, 0;1;0;, 2;0;0;; 1; 3;0,1,2;;
    MeshNormals { 1; 0;0;-1;; 1; 3;0,0,0;; } MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;; }
    MeshMaterialList { 1; 1; 0;; Material { 1;0;0;1;; 0; 0;0;0;; 0;0;0;; } } } }
  AnimationSet all { Animation { { body } AnimationKey { 2; 2; 0;3;0,0,0;;, 20;3;20,0,0;;; } } }`);

/** An uncompressed TGA of 2 by 2 texels in one colour. */
export const tga = (red, green = red, blue = red, alpha = 255) =>
  Uint8Array.from([
    0,
    0,
    2,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    2,
    0,
    2,
    0,
    32,
    8,
    ...Array(4).fill([blue, green, red, alpha]).flat(),
  ]);

export const SEGMENT = 'Files/segments/rooms/Cell.fps';

export const FPS_GAME = {
  'Files/entitybank/people/Guard.X': MODEL,
  'Files/entitybank/people/guard_1_D2.tga': tga(10),
  'Files/entitybank/people/guard_1_D.tga': tga(20),
  'Files/entitybank/people/guard_2_D2.tga': tga(30),
  'Files/entitybank/people/guard_N.tga': tga(128, 128, 255),
  'Files/entitybank/people/guard_S.tga': tga(50),
  'Files/entitybank/people/Guard.fpe': fields(
    'model = guard.x',
    'Textured = guard_1_d2.tga',
    'effect = effectbank\\bumpbone\\bumpbone.fx',
    'ischaracter = 1',
    'scale = 50',
    'fixnewy = 180',
    'animmax = 4',
    'anim0 = 0,8',
    'anim1 = 0,0',
    'anim2 = 0,8',
    'anim3 = 10, 20',
    'anim4 = 1,2',
  ),
  'Files/entitybank/people/Captain.fpe': fields('model = guard.x', 'textured = guard_2_D2.tga', 'rotz = 90'),
  'Files/effectbank/bumpbone/bumpbone.fx': bytesOf(''),
  'Files/effectbank/wall_spec_ill.fx': bytesOf(''),
  'Files/meshbank/wall.x': MODEL,
  'Files/texturebank/wall_D2.tga': tga(60),
  'Files/texturebank/wall_D.tga': tga(70),
  'Files/texturebank/wall_I.tga': tga(80, 80, 80, 128),
  [SEGMENT]: fields(
    'partmax = 3',
    ...[0, 1].flatMap((p) => [
      `meshname${p} = meshbank\\WALL.x`,
      `texture${p} = texturebank\\wall_d2.tga`,
      `effect${p} = effectbank\\wall_spec_ill.fx`,
    ]),
    'offz1 = 50',
    'roty1 = 90',
    'rotx1 = 45',
    'partmode2 = 1',
    'meshname2 = meshbank\\wall.x',
    'partmode3 = 3',
    'meshname3 = entitybank\\people\\captain.fpe',
    'offy3 = 10',
    'meshname4 = meshbank\\wall.x',
  ),
};

export function fpsSamples() {
  const files = new Map(Object.entries(FPS_GAME));
  const entities = [...files.keys()].filter((path) => path.endsWith('.fpe'));
  return [
    { kind: 'fps', input: SEGMENT, target: SEGMENT, files },
    ...entities.map((target) => ({ kind: 'game-data', input: 'Files', target, files, isGame: true })),
  ];
}

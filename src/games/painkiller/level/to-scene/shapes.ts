// The meshes that show entities: models and sprites. All the entities that look alike share one.
import { getOrCreate } from '../../../../core/collections.js';
import { quote } from '../../../../core/diagnostics.js';
import { findFile } from '../../../../core/files/file-source.js';
import { fileNameOf, folderOf, stemOf } from '../../../../core/files/paths.js';
import { linearColor } from '../../../../core/math/color.js';
import { compose } from '../../../../core/math/matrix.js';
import { clamp, lerp, scaled, type Vec3 } from '../../../../core/math/vector.js';
import { recover } from '../../../../core/recover.js';
import type { Job } from '../../../../formats/format.js';
import { PAINKILLER } from '../../../../formats/painkiller/codes.js';
import { readAni } from '../../../../formats/painkiller/document/ani.js';
import { readDat } from '../../../../formats/painkiller/document/dat.js';
import { textOf } from '../../../../formats/painkiller/document/fields.js';
import { keyOfPath } from '../../../../formats/painkiller/document/lua-values.js';
import { readPkmdl } from '../../../../formats/painkiller/document/pkmdl.js';
import { poseAt } from '../../../../scene/animation/pose.js';
import { createMaterial, createPrimitive, createTexture } from '../../../../scene/create.js';
import { flattenScene, transformPrimitive } from '../../../../scene/geometry/bake.js';
import { boundsOf, mergePrimitives } from '../../../../scene/geometry/vertices.js';
import { isMissing } from '../../../../scene/materials/images.js';
import { repairScene } from '../../../../scene/repair/index.js';
import { worldMatrices } from '../../../../scene/traverse.js';
import type { Mesh, Primitive, Scene } from '../../../../scene/types.js';
import { warnUnreadable } from '../../folders/neighbours.js';
import { type LevelJob, TextureSearch } from '../../folders/texture-search.js';
import { SHOWN_MESH } from '../../rules/names.js';
import { keysOf } from '../../to-scene/clips.js';
import { datToScene } from '../../to-scene/levels.js';
import { modelToScene } from '../../to-scene/models.js';
import { type Entity, jobForPart, type Level } from '../folders/open-level.js';
import { numberAt, textAt } from '../rules/classes.js';
import { displayColorAt } from '../rules/lights.js';

/** The game draws a PKMDL at a tenth of its entity's scale. */
const MODEL_SCALE = 0.1;
const ADDITIVE = 1;

/** Three squares of side 1 across each other, since glTF cannot turn one to the camera. */
function spritePrimitive(): Primitive {
  const corners = [0, 1, 1, 1, 1, 0, 0, 0];
  const square = (axis: number): Primitive => {
    const positions = [0, 2, 4, 6].flatMap((at) => {
      const [u, v] = [corners[at] - 0.5, 0.5 - corners[at + 1]];
      return axis === 0 ? [0, v, u] : axis === 1 ? [u, 0, v] : [u, v, 0];
    });
    return createPrimitive(new Float32Array(positions), Uint32Array.of(0, 1, 2, 0, 2, 3), {
      uvs: [new Float32Array(corners)],
    });
  };
  return mergePrimitives([0, 1, 2].map(square));
}

function resized(primitives: Primitive[], factor: number, translation: Vec3 = [0, 0, 0]): Primitive[] {
  const matrix = compose({ translation, rotation: [0, 0, 0, 1], scale: [factor, factor, factor] });
  return primitives.map((part) => ({ ...transformPrimitive(part, matrix), influences: undefined }));
}

/** As it stands at the start of its first clip. */
function stillOf(scene: Scene, job: Job): Primitive[] {
  repairScene(scene, job.report);
  const worlds = worldMatrices(scene, scene.clips[0] && poseAt(scene.clips[0], 0));
  return flattenScene(scene, worlds).flatMap(({ primitives }) => primitives);
}

/** The textures of a folder of `Textures`, for images that a level names itself. */
export async function searchIn(folder: string, level: Level, job: Job): Promise<TextureSearch> {
  const layout = {
    data: level.data,
    home: 'Maps' as const,
    isInGame: true,
    textureFolders: [`Textures/${folder}`, 'Textures'],
  };
  return TextureSearch.open({ ...(await jobForPart(level, job.path, job)), report: job.report }, layout);
}

/** What `make` gives for a file of the game; undefined, with a warning, if the file is absent or damaged. */
export async function loadPart<Part>(
  [folder, name]: ['Models' | 'Items' | 'Maps', string],
  level: Level,
  job: Job,
  make: (bytes: Uint8Array, job: LevelJob) => Promise<Part>,
): Promise<Part | undefined> {
  const load = async (): Promise<Part | undefined> => {
    const file = await level.game.find(folder, name);
    if (file) return make(file.bytes, await jobForPart(level, file.path, job));
    return void job.report.add(PAINKILLER.MODEL_MISSING, `${quote(`${folder}/${name}`)} was not found.`, {
      subjects: [name],
    });
  };
  return recover(load, warnUnreadable(job.report, name));
}

export class Shapes {
  readonly #meshes = new Map<string, Promise<Mesh | undefined>>();
  #sprites?: Promise<TextureSearch>;

  constructor(
    private readonly level: Level,
    private readonly job: Job,
  ) {}

  async meshOf(entity: Entity): Promise<Mesh | undefined> {
    const { className, object, base } = entity;
    // Without its template, an entity would show the placeholder of its class.
    const isNamed = (key: string): boolean => !base.missing || key in entity.values;
    if (className === 'CBillboard') return isNamed('Texture') ? this.#sprite(entity) : undefined;
    if (className !== 'CItem' && className !== 'CActor') return undefined;
    // Two templates choose their look in code.
    if (base.templates.includes('flag.citem'))
      return this.#model(numberAt(object, 'Team') === 0 ? 'flag_blue' : 'flag_red');
    if (textAt(object, 'Model') && isNamed('Model')) return this.#model(textAt(object, 'Model'));
    if (className === 'CActor' || !isNamed('Pack')) return undefined;
    const look =
      base.templates.includes('slab.citem') && keyOfPath(['s_SubClass', 'types', textAt(object, 'Appearance')]);
    const [pack, mesh] = ['Pack', 'Mesh'].map(
      (key) => (look && textAt(object, `${look}.${key.toLowerCase()}`)) || textAt(object, key),
    );
    return pack ? this.#item(pack, mesh, !object.DontTranslateToZero) : undefined;
  }

  #once(key: unknown[], make: () => Promise<Mesh | undefined>): Promise<Mesh | undefined> {
    return getOrCreate(this.#meshes, JSON.stringify(key).toLowerCase(), make);
  }

  #model(name: string): Promise<Mesh | undefined> {
    const make = async (bytes: Uint8Array, job: LevelJob): Promise<Mesh> => {
      const idle = await findFile(
        await this.level.game.with('Models'),
        folderOf(job.path),
        `${stemOf(job.path)}.idle.ani`,
      );
      const clip = idle && recover(() => keysOf('idle', readAni(idle.bytes, job)));
      const scene = await modelToScene(readPkmdl(bytes, job), clip ? [clip] : [], job);
      return { name: SHOWN_MESH + fileNameOf(job.path), primitives: resized(stillOf(scene, job), MODEL_SCALE) };
    };
    return this.#once(['model', name], () => loadPart(['Models', `${name}.pkmdl`], this.level, this.job, make));
  }

  #item(pack: string, mesh: string, isCentred: boolean): Promise<Mesh | undefined> {
    const make = async (bytes: Uint8Array, job: LevelJob): Promise<Mesh | undefined> => {
      const document = readDat(bytes, job);
      const objects = document.objects.filter(({ name }) => textOf(name).toLowerCase() === mesh.toLowerCase());
      const primitives = stillOf(await datToScene({ ...document, objects }, job), job);
      if (primitives.length === 0)
        return void this.job.report.add(PAINKILLER.MODEL_MISSING, `${quote(pack)} has no mesh ${quote(mesh)}.`, {
          subjects: [pack],
        });
      const { min, max } = boundsOf(mergePrimitives(primitives).positions);
      const shift = scaled(lerp(min, max, 0.5), isCentred ? -1 : 0);
      return { name: SHOWN_MESH + fileNameOf(job.path), primitives: resized(primitives, 1, shift) };
    };
    return this.#once(['item', pack, mesh, isCentred], () => loadPart(['Items', pack], this.level, this.job, make));
  }

  #sprite({ object }: Entity): Promise<Mesh | undefined> {
    const name = textAt(object, 'Texture');
    const color = linearColor(displayColorAt(object, 'Color'));
    const [alpha, additive] = [clamp(numberAt(object, 'Alpha'), 0, 1), numberAt(object, 'BlendMode') === ADDITIVE];
    return this.#once(['sprite', name, color, alpha, additive], async () => {
      this.#sprites ??= searchIn('Particles', this.level, this.job);
      const image = name ? await (await this.#sprites).find(name) : undefined;
      if (!image || isMissing(image)) return undefined;
      const material = createMaterial(`sprite ${fileNameOf(name)}`, {
        baseColor: [...color, alpha],
        textures: { baseColor: createTexture(image) },
        alphaMode: 'blend',
        doubleSided: true,
        unlit: true,
        additive,
      });
      return { name: SHOWN_MESH + fileNameOf(name), primitives: [{ ...spritePrimitive(), material }] };
    });
  }
}

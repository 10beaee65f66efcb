import { groupBy } from '../../core/collections.js';
import { plural, quote } from '../../core/diagnostics.js';
import { findNamedFile } from '../../core/files/boundary.js';
import { describePath, foldName } from '../../core/files/file-source.js';
import { fileNameOf, folderOf, joinPath } from '../../core/files/paths.js';
import { recover } from '../../core/recover.js';
import type { Job, ModelCodec } from '../../formats/format.js';
import { RMESH } from '../../formats/rmesh/codes.js';
import { allNodes } from '../../scene/traverse.js';
import type { Mesh, Scene, SceneNode } from '../../scene/types.js';
import type { RmeshJob } from './options.js';

/** From the room's folder. The game has the first; a mod may keep its rooms in folders of their own. */
const PROP_FOLDERS = ['Props', '', '../Props'];

const fileOf = ({ extras }: SceneNode): string | undefined => (extras?.rmesh as { file?: string } | undefined)?.file;

async function loadProp(name: string, job: Job): Promise<Mesh | undefined> {
  const { files, report } = job;
  const folder = folderOf(job.path);
  const reportMissing = (message: string): undefined =>
    void report.add(RMESH.PROP_MISSING, message, { subjects: [name] });
  const file = await findNamedFile(job, ...PROP_FOLDERS.map((below) => joinPath(below, name)));
  if (file) {
    const { loadPlacedMesh } = await import('../blitz3d/codec.js');
    return recover(
      () => loadPlacedMesh(file.path, job),
      ({ message }) => reportMissing(`${quote(name)}: ${message}`),
    );
  }
  return reportMissing(`${quote(name)} is not in ${quote(describePath(files, joinPath(folder, PROP_FOLDERS[0])))}.`);
}

/** Each file is loaded once, and its nodes share the mesh. */
async function placeProps(scene: Scene, job: RmeshJob): Promise<void> {
  const props = allNodes(scene).flatMap((node) =>
    fileOf(node) ? { node, name: fileNameOf(fileOf(node) as string) } : [],
  );
  if (!job.options.props) {
    job.report.add(RMESH.PROPS_LEFT_OUT, `The room names ${plural(props.length, 'model')}.`, { count: props.length });
    return;
  }
  for (const uses of groupBy(props, ({ name }) => foldName(name)).values()) {
    const mesh = await loadProp(uses[0].name, job);
    for (const { node } of uses) node.mesh = mesh;
  }
}

export function withProps(codec: ModelCodec): ModelCodec {
  return {
    ...codec,
    async toScene(document, job): Promise<Scene> {
      const scene = await codec.toScene(document, job);
      await placeProps(scene, job);
      return scene;
    },
  };
}

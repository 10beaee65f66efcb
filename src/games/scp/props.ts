import { groupBy } from '../../core/collections.js';
import { plural, quote, RelicmeshError } from '../../core/diagnostics.js';
import { describePath, findFile, foldName } from '../../core/files/file-source.js';
import { fileNameOf, folderOf, joinPath } from '../../core/files/paths.js';
import type { Job } from '../../formats/format.js';
import { RMESH } from '../../formats/rmesh/codes.js';
import { allNodes } from '../../scene/traverse.js';
import type { Mesh, Scene, SceneNode } from '../../scene/types.js';
import type { RmeshJob } from './options.js';

/** From the room's folder. The game has the first; a mod may keep its rooms in folders of their own. */
const PROP_FOLDERS = ['Props', '', '../Props'];

type LoadMesh = (path: string) => Promise<Mesh | undefined>;

const fileOf = ({ extras }: SceneNode): string | undefined => (extras?.rmesh as { file?: string } | undefined)?.file;

async function loadProp(name: string, job: Job, loadMesh: LoadMesh): Promise<Mesh | undefined> {
  const { files, report } = job;
  const folder = folderOf(job.path);
  try {
    for (const below of PROP_FOLDERS) {
      const file = await findFile(files, folder, joinPath(below, name));
      if (file) return await loadMesh(file.path);
    }
    report.add(
      RMESH.PROP_MISSING,
      `${quote(name)} is not in ${quote(describePath(files, joinPath(folder, PROP_FOLDERS[0])))}.`,
    );
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    report.add(RMESH.PROP_MISSING, `${quote(name)}: ${error.message}`);
  }
  return undefined;
}

/** Each file is loaded once, and its nodes share the mesh. */
export async function placeProps(scene: Scene, job: RmeshJob, loadMesh: LoadMesh): Promise<void> {
  const props = allNodes(scene).flatMap((node) =>
    fileOf(node) ? { node, name: fileNameOf(fileOf(node) as string) } : [],
  );
  if (!job.options.props) {
    job.report.add(RMESH.PROPS_LEFT_OUT, `The room names ${plural(props.length, 'model')}.`, { count: props.length });
    return;
  }
  for (const uses of groupBy(props, ({ name }) => foldName(name)).values()) {
    const mesh = await loadProp(uses[0].name, job, loadMesh);
    for (const { node } of uses) node.mesh = mesh;
  }
}

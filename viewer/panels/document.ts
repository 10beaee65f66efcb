import { fill, h } from '../ui/dom.js';
import { explain } from '../ui/notice.js';
import { Tree } from '../ui/tree.js';
import type { WorkerClient } from '../worker/client.js';
import type { DocumentRow } from '../worker/document-rows.js';

/** The file's own structure. Each level is fetched from the worker when it is first opened. */
export function documentPanel(worker: WorkerClient): HTMLElement {
  const fetched = new Map<DocumentRow, DocumentRow[]>();
  const showFailure = (error: unknown): void => fill(element, h('div', 'page', explain(error)));

  async function fetchBelow(row: DocumentRow): Promise<void> {
    if (row.handle === undefined || fetched.has(row)) return;
    fetched.set(row, await worker.call('documentRows', row.handle));
    tree.refresh();
  }

  const tree: Tree<DocumentRow> = new Tree({
    label: 'Document',
    className: 'document',
    rowHeight: 24,
    childrenOf: (row) => (row.handle === undefined ? undefined : (fetched.get(row) ?? [])),
    render: ({ label, preview, handle }) => [
      h('span', 'key', label),
      h('span', handle === undefined ? 'value' : 'remark', preview),
    ],
    onExpand: (row) => fetchBelow(row).catch(showFailure),
    onSelect: (row, isPassing) => isPassing || tree.setExpanded(row, !tree.expanded.has(row)),
  });
  const element = h('div', 'split', tree.element);
  worker.call('documentRows', 0).then((rows) => tree.setRoots(rows), showFailure);
  return element;
}

import { attempt } from '../core/recover.js';
import { displayPath } from '../node/disk.js';
import { undo } from '../node/undo/restore.js';
import type { Flags } from './flags.js';
import { statusOf } from './status.js';
import { Terminal } from './terminal.js';

export async function run(path: string, flags: Flags & { all?: boolean }): Promise<number> {
  const { diagnostics, ...files } = await attempt(
    () => undo(path, flags),
    ({ diagnostic }) => ({ restored: [], removed: [], diagnostics: [diagnostic] }),
  );
  const [restored, removed] = [files.restored, files.removed].map((paths) => paths.map(displayPath));
  const terminal = new Terminal(flags);
  terminal.diagnostics(path, diagnostics);
  for (const file of restored) terminal.tell(`Restored ${file}`);
  for (const file of removed) terminal.tell(`Removed ${file}`);
  if (restored.length + removed.length + diagnostics.length === 0)
    terminal.tell('The files are already as they were before that write.');
  terminal.json({ restored, removed, diagnostics });
  return statusOf(diagnostics, flags.strict);
}

import { spawn } from 'node:child_process';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { attempt } from '../core/recover.js';
import { SERVER } from '../node/codes.js';
import { reasonOf, toSourcePath } from '../node/disk.js';
import { LOOPBACK, serveViewer } from '../node/server/server.js';
import { SharedFiles } from '../node/server/shared-files.js';
import { statOf } from '../node/stat.js';
import { withGameDefaults } from '../pipeline/options.js';
import type { LoadOptions } from '../pipeline/table.js';
import type { Flags } from './flags.js';
import { optionsOf } from './flags.js';
import { recipeAt } from './run.js';
import { EXIT } from './status.js';
import { Terminal } from './terminal.js';

interface ViewFlags extends Flags {
  port?: number;
  open?: boolean;
  recipe?: string;
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

/** Where there is no browser to start, the printed address still serves. */
function openBrowser(url: string): void {
  spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

async function start(target: string | undefined, port: number, options: LoadOptions, recipe?: string): Promise<Server> {
  if (target !== undefined && !statOf(target)) {
    throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There is no file or folder ${quote(target)}.`);
  }
  const shared = target === undefined ? undefined : new SharedFiles(target, options, recipe);
  return serveViewer(port, shared).catch((error: NodeJS.ErrnoException) => {
    const reason = error.code === 'EADDRINUSE' ? 'another program has it' : reasonOf(error);
    throw new RelicmeshError(SERVER.PORT_UNAVAILABLE, `Port ${port} cannot be used: ${reason}.`);
  });
}

/** Returns once the server listens; the server then keeps the process alive. */
export async function run(
  given: string | undefined,
  { port = 0, open, recipe: recipePath, ...flags }: ViewFlags,
): Promise<number> {
  const terminal = new Terminal(flags);
  // A recipe alone means the game that it lies in.
  const target = given ?? (recipePath && dirname(recipePath));
  const serve = async (): Promise<number> => {
    const options = withGameDefaults(
      optionsOf({ ...flags, ...(recipePath && { recipe: recipePath }) }),
      toSourcePath('.'),
    );
    // The server reads it for each listing, but a fault that it has from the start is told here.
    if (recipePath !== undefined) await recipeAt(recipePath, options);
    const server = await start(target, port, options, recipePath);
    const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
    if (flags.json) terminal.json({ url });
    else terminal.print([flags.quiet ? url : `Showing ${target ?? 'the examples'} at ${url}`]);
    terminal.tell('Press Ctrl+C to stop.');
    if (open) openBrowser(url);
    return EXIT.done;
  };
  return attempt(serve, ({ diagnostic }) => {
    terminal.diagnostics(target ?? 'view', [diagnostic]);
    terminal.json({ diagnostics: [diagnostic] });
    return EXIT.failed;
  });
}

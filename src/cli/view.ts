import { spawn } from 'node:child_process';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { SERVER } from '../node/codes.js';
import { diskFiles, reasonOf, toSourcePath } from '../node/disk.js';
import { LOOPBACK, serveViewer } from '../node/server/server.js';
import { SharedFiles } from '../node/server/shared-files.js';
import { statOf } from '../node/stat.js';
import { createJob, readFile } from '../pipeline/open.js';
import type { LoadOptions } from '../pipeline/table.js';
import { type Recipe, readRecipe } from '../run/recipe.js';
import type { Flags } from './flags.js';
import { optionsOf } from './flags.js';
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

async function recipeAt(given: string, options: LoadOptions): Promise<Recipe> {
  const path = toSourcePath(given);
  return readRecipe(await readFile(createJob(path, { files: diskFiles('.', options) })), path);
}

async function start(target: string | undefined, port: number, options: LoadOptions, recipe?: Recipe): Promise<Server> {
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
  try {
    const options = optionsOf(flags);
    const recipe = recipePath === undefined ? undefined : await recipeAt(recipePath, options);
    const server = await start(target, port, options, recipe);
    const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
    if (flags.json) terminal.json({ url });
    else terminal.print([flags.quiet ? url : `Showing ${target ?? 'the examples'} at ${url}`]);
    terminal.tell('Press Ctrl+C to stop.');
    if (open) openBrowser(url);
    return EXIT.done;
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    terminal.diagnostics(target ?? 'view', [error.diagnostic]);
    terminal.json({ diagnostics: [error.diagnostic] });
    return EXIT.failed;
  }
}

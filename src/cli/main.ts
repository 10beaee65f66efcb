import { CommanderError } from 'commander';
import { createProgram } from './program.js';
import { EXIT } from './status.js';
import { checkUsage } from './usage.js';

// A reader such as "head" may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

async function main(): Promise<void> {
  const program = createProgram();
  checkUsage(program, process.argv.slice(2));
  await program.parseAsync();
}

main().catch((error) => {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
});

import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addAuditCommands } from './audit/index.js';
import { addClientCommands } from './client/index.js';
import { addServerCommands } from './server/index.js';

export { serve } from './server/serve.js';

/** Each command imports what it needs when it runs, so that `--help` and the client commands start quickly. */
export async function main(argv: string[]): Promise<void> {
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
  const program = new Command('countersign')
    .description('One decision per request, never lost, provable afterwards.')
    .version(version)
    .showHelpAfterError('(add --help for usage)');
  for (const add of [addServerCommands, addClientCommands, addAuditCommands]) add(program);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    console.error(`countersign: ${(error as Error).message}`);
    process.exit(1);
  }
}

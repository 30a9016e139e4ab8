import { Argument } from 'commander';
import type { Command } from 'commander';
import { withDatabase } from './open-database.js';
import { addParkedCommands } from './parked.js';
import { serve } from './serve.js';
import { SERVICE_NAMES } from './services.js';

export function addServerCommands(program: Command): void {
  program
    .command('start')
    .description('run everything in one process, or one service alone; settings come from the environment')
    .addArgument(new Argument('[service]', 'needs DATABASE_URL and NATS_URL').choices(SERVICE_NAMES))
    .action((name: string | undefined) => serve(name));

  program
    .command('migrate')
    .description('bring the database up to date, and do nothing else')
    .action(() => withDatabase(() => console.log('The database is up to date.')));

  addParkedCommands(program);
}

import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import type { ReplayOptions } from './replay/replay.js';
import type { TrustOptions } from './verify/trust.js';

const verifying = (): Promise<typeof import('./verify/commands.js')> => import('./verify/commands.js');

export function addAuditCommands(program: Command): void {
  const audit = program.command('audit').description('check and replay audit exports, offline');
  const checking = (usage: string, description: string): Command =>
    audit
      .command(usage)
      .description(description)
      .option(
        '--key <key>',
        'the key that you trust: its fingerprint, its public key, or a file that holds one',
      );
  const EARLIER = [
    '--checkpoint <file>',
    'an earlier checkpoint that the log must extend; may be repeated',
    (file: string, files: string[] = []): string[] => [...files, file],
  ] as const;

  checking('verify <file>', 'check that nothing in an export was changed; - reads standard input')
    .option(...EARLIER)
    .action(async (file: string, options: TrustOptions) =>
      (await verifying()).verifyExportFile(file, options),
    );

  checking('verify-receipt <file>', 'check a review’s receipt, and print what it proves').action(
    async (file: string, options: TrustOptions) => (await verifying()).verifyReceiptFile(file, options),
  );

  checking('verify-consistency <file>', 'check a proof that the log extends an earlier checkpoint')
    .requiredOption('--checkpoint <file>', 'the earlier checkpoint', (file: string) => [file])
    .action(async (file: string, options: TrustOptions) =>
      (await verifying()).verifyConsistencyFile(file, options),
    );

  checking(
    'replay <file> [id]',
    'verify an export, refold it and recompute its verdicts; with an id, show that resource',
  )
    .option(...EARLIER)
    .option('--position <number>', 'as of this position in the log', wholeNumber)
    .option('--at <time>', 'as of this time, such as 2027-01-31T09:00:00Z')
    .action(async (file: string, id: string | undefined, options: ReplayOptions) =>
      (await import('./replay/replay.js')).replayFile(file, id, options),
    );

  program
    .command('rebuild')
    .description('refold every view from the log; the services can stay up, and nothing is sent')
    .action(async () => (await import('./rebuild/command.js')).rebuildViews());

  program
    .command('backup <file>')
    .description('write the whole database to a new file; the server can stay up')
    .option('--without-key', 'leave out the master key that was generated in the data folder')
    .action(async (file: string, options: { withoutKey?: true }) =>
      (await import('./backup/backup.js')).backUp(file, options),
    );

  program
    .command('restore <file>')
    .description(
      'load a backup into a new data folder, or into an empty PostgreSQL database if DATABASE_URL is set',
    )
    .option('--print-key', 'print the master key that the backup holds, and restore nothing')
    .action(async (file: string, options: { printKey?: true }) =>
      (await import('./backup/restore.js')).restore(file, options),
    );
}

function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

import type { ConsumerLedger } from '@countersign/messaging';
import type { Command } from 'commander';
import { withDatabase } from './open-database.js';

export function addParkedCommands(program: Command): void {
  const parked = program
    .command('parked')
    .description('streams that a service set aside after an error; needs the server’s settings');

  parked
    .command('list')
    .description('show each parked stream and its error')
    .option('--json', 'print JSON')
    .action(({ json }: { json?: true }) => withLedger((ledger) => list(ledger, json)));

  parked
    .command('replay')
    .description('have the services try a parked stream again, from the event that failed')
    .argument('[stream]', 'a stream id from the list')
    .option('--all', 'every parked stream')
    .action((stream: string | undefined, { all }: { all?: true }) => {
      if (Boolean(stream) === Boolean(all)) throw new Error('Name one stream, or pass --all.');
      return withLedger((ledger) => replay(ledger, stream));
    });
}

async function withLedger(work: (ledger: ConsumerLedger) => Promise<void>): Promise<void> {
  const { ConsumerLedger } = await import('@countersign/messaging');
  await withDatabase(({ store }) => work(new ConsumerLedger(store.database)));
}

async function list(ledger: ConsumerLedger, json?: true): Promise<void> {
  const streams = await ledger.parked();
  if (json) return console.log(JSON.stringify(streams, null, 2));
  if (streams.length === 0) console.log('No streams are parked.');
  for (const { stream_id, consumer, event_type, position, error, replay } of streams) {
    const asked = replay ? '  (replay requested)' : '';
    console.log(`${stream_id}  ${consumer}  ${event_type} at position ${position}${asked}\n  ${error}`);
  }
}

async function replay(ledger: ConsumerLedger, stream: string | undefined): Promise<void> {
  const count = await ledger.requestReplay(stream?.toLowerCase());
  if (count === 0 && stream) throw new Error(`${stream} is not parked. See "countersign parked list".`);
  console.log(
    count === 0
      ? 'No streams are parked.'
      : `Asked for ${count} ${count === 1 ? 'replay' : 'replays'}. A stream that fails again stays in the list.`,
  );
}

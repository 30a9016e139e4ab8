import type { Command } from 'commander';
import { commaList } from '../input.js';
import { clientCommand, run } from '../session.js';

export function addKeys(program: Command): void {
  const keys = program.command('keys').description('issue and revoke API keys');

  clientCommand(keys, 'list', 'list the project’s keys').action(
    run(async (session) =>
      session.showPage(await session.client.keys.list(), {
        ID: ({ id }) => id,
        NAME: ({ name }) => name,
        PREFIX: ({ prefix }) => prefix || null,
        STATUS: ({ revoked_at }) => (revoked_at ? 'revoked' : 'active'),
        SCOPES: ({ scopes }) => scopes.join(','),
      }),
    ),
  );

  clientCommand(keys, 'create <name>', 'issue a key, which is shown only once')
    .option('--scopes <scopes>', 'such as reviews:read,reviews:decide (default: an agent’s)', commaList)
    .action(
      run(async (session, { scopes }: { scopes?: string[] }, name) =>
        session.show(await session.client.keys.create({ name, scopes })),
      ),
    );

  clientCommand(keys, 'revoke <id>', 'stop a key from working').action(
    run(async (session, _, id) => {
      const key = await session.client.keys.revoke(id);
      session.show(key, [`Revoked ${key.name}.`]);
    }),
  );

  clientCommand(keys, 'current', 'describe the key in use').action(
    run(async (session) => session.show(await session.client.keys.current())),
  );

  clientCommand(keys, 'secret', 'print the secret that signs webhooks').action(
    run(async (session) => {
      const signing = await session.client.keys.webhookSecret();
      session.show(signing, [signing.secret]);
    }),
  );
}

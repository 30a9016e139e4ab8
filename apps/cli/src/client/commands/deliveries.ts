import type { DeliveryQuery } from '@countersign/sdk';
import type { Command } from 'commander';
import { duration, paged } from '../input.js';
import { clientCommand, run } from '../session.js';

export function addDeliveries(program: Command): void {
  const deliveries = program.command('deliveries').description('inspect and repeat webhooks');

  paged(clientCommand(deliveries, 'list', 'list deliveries, newest first'))
    .option('--status <status>', 'pending, delivered, failed or suppressed')
    .option('--review <id>', 'only those about this review')
    .action(
      run(async (session, { review, ...query }: DeliveryQuery & { review?: string }) =>
        session.showPage(await session.client.deliveries.list({ ...query, review_id: review }), {
          ID: ({ id }) => id,
          EVENT: ({ event_type }) => event_type,
          STATUS: ({ status }) => status,
          ATTEMPTS: ({ attempts, max_attempts }) => `${attempts}/${max_attempts}`,
          URL: ({ url }) => url,
          ERROR: ({ last_error }) => last_error,
        }),
      ),
    );

  clientCommand(deliveries, 'get <id>', 'show a delivery and its attempts').action(
    run(async (session, _, id) => session.show(await session.client.deliveries.get(id))),
  );

  const repeats = {
    retry: 'send the same event again, under the same id',
    resend: 'send it under a new id, so that the receiver acts again',
  };
  for (const verb of ['retry', 'resend'] as const) {
    clientCommand(deliveries, `${verb} <id>`, repeats[verb]).action(
      run(async (session, _, id) => {
        const delivery = await session.client.deliveries[verb](id);
        session.show(delivery, [`Queued ${delivery.id}.`]);
      }),
    );
  }

  clientCommand(deliveries, 'recover', 'retry every recent delivery that has failed')
    .requiredOption('--last <duration>', 'how far back, such as 2h', duration)
    .action(
      run(async (session, { last }: { last: number }) => {
        const recovery = await session.client.deliveries.recover(new Date(Date.now() - last * 1000));
        session.show(recovery, [`Queued ${recovery.retried} again.`]);
      }),
    );
}

import { constants } from 'node:os';
import type { Priority, ReviewRequest } from '@countersign/sdk';
import { Option } from 'commander';
import type { Command } from 'commander';
import { duration, JSON_ARGUMENT, readJson } from '../input.js';
import { OUTCOME_HELP, report } from '../outcome.js';
import { clientCommand, EXIT, run } from '../session.js';
import type { Session } from '../session.js';
import { remark } from '../terminal.js';

interface AskOptions {
  wait?: boolean;
  payload?: string;
  template?: string;
  summary?: string;
  assignee?: string;
  priority?: Priority;
  timeout?: number;
  callbackUrl?: string;
  idempotencyKey?: string;
}

export function addAsk(program: Command): void {
  const command = clientCommand(
    program,
    'ask <question>',
    'ask for a review; with --wait, exit 0 only if it is approved',
  )
    .option('-w, --wait', 'wait for the outcome, and print the approved value')
    .option('-p, --payload <json>', `what is to be approved: ${JSON_ARGUMENT}`)
    .option('-t, --template <slug>', 'without one, nothing can be edited')
    .option('--summary <text>', 'context for the reviewer')
    .option('--assignee <who>', 'an email, or role:admin')
    .addOption(new Option('--priority <level>').choices(['low', 'normal', 'high', 'critical']))
    .option('--timeout <duration>', 'expire after this long, such as 15m', duration)
    .option('--callback-url <url>', 'where to send the decision')
    .option('--idempotency-key <key>', 'a repeated command finds the same review')
    .addHelpText('after', `${OUTCOME_HELP}\n\nExample:\n  countersign ask "Deploy?" --wait && ./deploy.sh`)
    .action(run(ask));
  // A question that reads `--help` must not open the gate.
  command.exitOverride(({ exitCode }) =>
    process.exit(command.opts<AskOptions>().wait ? EXIT.failed : exitCode),
  );
}

async function ask(session: Session, options: AskOptions, question: string): Promise<void> {
  if (!question.trim()) throw new Error('The question is empty.');
  const { wait, payload, timeout, callbackUrl, idempotencyKey, ...terms } = options;
  const request: ReviewRequest = {
    ...terms,
    title: question,
    payload: (await readJson(payload)) ?? { question },
    timeout: timeout === undefined ? undefined : { seconds: timeout },
    callback_url: callbackUrl,
    idempotency_key: idempotencyKey,
  };
  if (!wait) {
    const review = await session.client.reviews.create(request);
    return session.show(review, [review.id]);
  }
  const outcome = await session.client.review(request, {
    onCreated: ({ id }) => {
      // With a key of its own, the command may be run again to pick the review up.
      if (idempotencyKey === undefined) withdrawOnSignal(session, id);
      if (!session.json) remark(`Waiting for review ${id} at ${session.client.url}`);
    },
  });
  report(session, outcome);
}

/** Nobody would act on the answer, so nobody should be asked for one. */
function withdrawOnSignal({ client }: Session, id: string): void {
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => {
      const exitCode = 128 + constants.signals[signal];
      // The wait may end first, even with an approval. An interrupted command still must not exit 0.
      process.once('exit', () => (process.exitCode = exitCode));
      void client.reviews
        .cancel(id, { signal: AbortSignal.timeout(5000) })
        .catch((error: Error) => remark(`Could not withdraw review ${id}: ${error.message}`))
        .finally(() => process.exit(exitCode));
    });
  }
}

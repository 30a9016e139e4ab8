import type { Review, ReviewQuery } from '@countersign/sdk';
import type { Command } from 'commander';
import { commaList, JSON_ARGUMENT, paged, readJson, wholeNumber } from '../input.js';
import { OUTCOME_HELP, report } from '../outcome.js';
import { clientCommand, run } from '../session.js';
import type { Session } from '../session.js';

interface AnswerOptions {
  feedback?: string;
  edit?: string;
  reason?: string[];
  version?: number;
}

function standing({ decision, closed_reason, status, chain_status }: Review): string {
  return `${decision ?? closed_reason ?? status}${chain_status ? ` (chain ${chain_status})` : ''}`;
}

function changed(session: Session, review: Review): void {
  session.show(review, [`${review.id}  ${standing(review)}`]);
}

export function addReviews(program: Command): void {
  const reviews = program.command('reviews').description('list, read, wait for and answer reviews');

  paged(clientCommand(reviews, 'list', 'list reviews, newest first'))
    .option('--status <statuses>', 'such as pending,awaiting_iteration', commaList)
    .option('--decision <decision>', 'such as approved')
    .option('--template <slug>', 'only this template')
    .option('--assignee <who>', 'only this assignee')
    .option('--priority <level>', 'only this priority')
    .action(
      run(async (session, query: ReviewQuery) =>
        session.showPage(await session.client.reviews.list(query), {
          ID: ({ id }) => id,
          STATUS: standing,
          PRIORITY: ({ priority }) => priority,
          CREATED: ({ created_at }) => created_at,
          TITLE: ({ title, template_slug }) => title ?? template_slug,
        }),
      ),
    );

  clientCommand(reviews, 'get <id>', 'show a review').action(
    run(async (session, _, id) => session.show(await session.client.reviews.get(id))),
  );

  clientCommand(reviews, 'wait <id>', 'wait for the outcome; exit 0 only if it is approved')
    .addHelpText('after', OUTCOME_HELP)
    .action(run(async (session, _, id) => report(session, await session.client.wait(id))));

  addAnswers(reviews);

  clientCommand(reviews, 'resubmit <id>', 'answer a request for changes')
    .requiredOption('-p, --payload <json>', JSON_ARGUMENT)
    .action(
      run(async (session, options: { payload: string }, id) => {
        const payload = (await readJson(options.payload)) ?? {};
        const { current_version: version } = await session.client.reviews.get(id);
        changed(session, await session.client.reviews.resubmit(id, { payload, version }));
      }),
    );

  clientCommand(reviews, 'cancel <id>', 'withdraw a request').action(
    run(async (session, _, id) => changed(session, await session.client.reviews.cancel(id))),
  );

  clientCommand(reviews, 'redeem <id>', 'claim an approval; of all who try, one exits 0').action(
    run(async (session, _, id) => {
      const review = await session.client.reviews.redeem(id);
      session.show(review, [session.sdk.stringifyJson(review.approved_value)]);
    }),
  );
}

function addAnswers(reviews: Command): void {
  const answer = (usage: string, description: string): Command =>
    clientCommand(reviews, usage, description).option(
      '--version <number>',
      'refuse if the agent has resubmitted since this version',
      wholeNumber,
    );
  const decide = (decision: 'approved' | 'rejected'): ReturnType<typeof run> =>
    run(async (session, { edit, reason, ...rest }: AnswerOptions, id) => {
      const body = { ...rest, decision, edited_payload: await readJson(edit), rejection_reasons: reason };
      changed(session, await session.client.reviews.decide(id, body));
    });

  answer('approve <id>', 'approve, with or without edits')
    .option('-m, --feedback <text>', 'a note for the agent')
    .option('--edit <json>', `the changed fields: ${JSON_ARGUMENT}`)
    .action(decide('approved'));

  answer('reject <id>', 'reject')
    .option('-m, --feedback <text>', 'why')
    .option('--reason <reasons...>', 'from the template’s list')
    .action(decide('rejected'));

  answer('request-changes <id>', 'send it back to the agent')
    .requiredOption('-m, --feedback <text>', 'what to change')
    .action(
      run(async (session, body: { feedback: string }, id) =>
        changed(session, await session.client.reviews.requestChanges(id, body)),
      ),
    );
}

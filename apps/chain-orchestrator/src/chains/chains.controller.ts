import { chainMessages, stepsThatApply } from '@countersign/contracts';
import type {
  Asked,
  ChainRun,
  ChainRunQuery,
  EventOf,
  Page,
  Recorded,
  ReviewEvent,
} from '@countersign/contracts';
import { Database, mapPage, pageOf } from '@countersign/event-store';
import type { Unit, ViewRow } from '@countersign/event-store';
import { Answers, ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { hear } from './chain-rules.js';
import type { News } from './chain-rules.js';
import { chainAggregate } from './chain-view.js';

const STEP_EVENTS = [
  'review.opened',
  'review.decided',
  'review.closed',
  'review.changes_requested',
  'review.resubmitted',
  'review.run_withdrawn',
  'review.run_blocked',
] as const;

type StepEvent = EventOf<ReviewEvent, (typeof STEP_EVENTS)[number]>;
type RunRequested = EventOf<ReviewEvent, 'review.run_requested'>;

@Controller()
export class ChainsController {
  constructor(private readonly database: Database) {}

  @ReactsTo<RunRequested>('review.run_requested', { subject: ({ event }) => event.run.id })
  start({ event: { type, ...start }, projectId, actor }: Recorded<RunRequested>, unit: Unit): void {
    unit
      .as(actor)
      .append(chainAggregate, { projectId, id: start.run.id }, [{ type: 'chain.started', ...start }]);
  }

  @ReactsTo<StepEvent>(STEP_EVENTS, {
    when: (recorded) => runIdOf(recorded) !== undefined,
    subject: (recorded) => runIdOf(recorded) ?? '',
  })
  async advance(recorded: Recorded<StepEvent>, unit: Unit): Promise<void> {
    const news = newsOf(recorded);
    const run = news && (await unit.load(chainAggregate, recorded.projectId, runIdOf(recorded) ?? ''));
    if (!news || !run) return;
    const value =
      news.of === 'resubmitted' ? news.value : (news.of === 'decided' && news.decision.value) || run.value;
    const conditional = run.steps.some(({ condition }) => condition !== undefined);
    const applying = stepsThatApply(run.steps, conditional ? await unit.read(value) : undefined);
    unit.append(chainAggregate, run, hear(run, news, { applying, newId: () => unit.newId() }));
  }

  /** Gives ids alone: a page of whole runs could outgrow a broker message. */
  @Answers(chainMessages.list)
  async list({ projectId, input }: Asked<ChainRunQuery>): Promise<Page<string>> {
    const all = this.database
      .tables<{ chain_runs: ViewRow<ChainRun> & { status: string } }>()
      .selectFrom('chain_runs');
    const runs = all.where('project_id', '=', projectId);
    return mapPage(
      await pageOf(input.status ? runs.where('status', '=', input.status) : runs, input),
      ({ state }) => state.id,
    );
  }
}

function runIdOf({ event }: Recorded<StepEvent>): string | undefined {
  if ('runId' in event) return event.runId;
  const { seat } = event.type === 'review.opened' ? event.header : event.review;
  // The first turn's reviews open before the run starts, which already counts them as open.
  return event.type === 'review.opened' && seat?.turn === 1 ? undefined : seat?.runId;
}

function newsOf({ event, streamId: reviewId, actor, at }: Recorded<StepEvent>): News | undefined {
  switch (event.type) {
    case 'review.opened':
      return { of: 'opened', reviewId };
    case 'review.decided':
      return { of: 'decided', reviewId, decision: event.decision };
    case 'review.closed':
      // Any other closing follows from something that the run has already heard or done.
      return event.reason === 'timeout' ? { of: 'expired', reviewId, by: actor, at } : undefined;
    case 'review.changes_requested':
      return { of: 'changes_requested', reviewId };
    case 'review.resubmitted':
      return { of: 'resubmitted', reviewId, value: event.review.payload };
    case 'review.run_withdrawn':
      return { of: 'withdrawn', by: actor, reason: event.reason };
    case 'review.run_blocked':
      return { of: 'unopenable', turn: event.turn, code: event.code, reason: event.reason };
  }
}

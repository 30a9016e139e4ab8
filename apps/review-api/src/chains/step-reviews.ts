import type { EventOf, ReviewEvent, ReviewHeader, RunBrief, Turn } from '@countersign/contracts';
import { offeredActions } from '../reviews/rules/actions.js';
import type { Template } from '../templates/template.js';

export interface SeatOpening {
  id: string;
  event: EventOf<ReviewEvent, 'review.opened'>;
}

/** The review for each seat of a turn. The run's creator is the creator of them all. */
export function seatOpenings(
  run: RunBrief,
  turn: Turn,
  template: Template | undefined,
  now: number,
): SeatOpening[] {
  const { step } = turn;
  const { dialect } = run.header;
  const definition = template?.definition;
  const rounds =
    Math.min(run.terms.maxIterations ?? Infinity, definition?.max_iterations ?? Infinity) - turn.iterations;
  return step.seats.map(({ assignee, signer }, index) => {
    const id = turn.reviewIds[index] as string;
    const header: ReviewHeader = {
      ...run.header,
      priority: step.priority ?? run.header.priority,
      template: template && { id: template.id, slug: template.definition.slug, revision: template.revision },
      fields: dialect === 'v1' ? run.header.fields : definition?.fields,
      suggested: turn.value,
      timeout: deadline(
        run,
        [step.timeoutSeconds ?? definition?.timeout_seconds, signer?.expiresInSeconds],
        now,
      ),
      seat: {
        runId: run.id,
        firstReviewId: run.firstReviewId,
        stepId: step.id,
        number: step.number,
        total: run.totalSteps,
        turn: turn.turn,
        quorum: step.seats.length > 1,
        earlierDeciders: turn.earlierDeciders,
        signer,
      },
    };
    const { idempotency, subject, ...shared } = run.terms;
    const terms = {
      ...shared,
      // The request is found again, and superseded, through its first review.
      ...(id === run.firstReviewId && { idempotency, subject }),
      actions: offeredActions(definition, dialect === 'api'),
      assignee,
      maxIterations: rounds === Infinity ? undefined : Math.max(0, rounds),
    };
    return { id, event: { type: 'review.opened', header, terms } };
  });
}

/** Silence never approves a step, whatever its template says. */
function deadline(
  { header }: RunBrief,
  limits: (number | null | undefined)[],
  now: number,
): ReviewHeader['timeout'] {
  const at = Math.min(
    header.timeout?.at ?? Infinity,
    ...limits.map((seconds) => now + (seconds ?? Infinity) * 1000),
  );
  return at === Infinity
    ? undefined
    : { action: 'expire', seconds: Math.max(0, Math.ceil((at - now) / 1000)), at };
}

import { LIMITS, RefusalError, refuse } from '@countersign/contracts';
import type { WaitQuery } from '@countersign/contracts';
import { Alarm } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Gatekeeper } from '../access/gatekeeper.js';
import { ReviewQueries } from '../reviews/queries/review-queries.js';
import { settledAt } from '../reviews/rules/review.js';
import type { Review } from '../reviews/rules/review.js';
import { Watchers } from './watchers.js';

@Injectable()
export class Waits {
  constructor(
    private readonly queries: ReviewQueries,
    private readonly watchers: Watchers,
    private readonly gatekeeper: Gatekeeper,
  ) {}

  /** The review, once the whole request is settled or the time is up. Holds no database connection meanwhile. */
  async wait(
    caller: Caller,
    id: string,
    { timeout, changes }: WaitQuery,
    gone: AbortSignal,
  ): Promise<Review> {
    const alarm = new Alarm(gone);
    let until = performance.now() + Math.min(timeout, LIMITS.waitSeconds) * 1000;
    let callerChanged = false;
    let watchingRun = false;
    // Watching starts before the first read, so that a decision between the two is not missed.
    const stops = [
      this.watchers.watch(id, () => alarm.ring()),
      this.watchers.watch(caller.actor.id, () => {
        callerChanged = true;
        alarm.ring();
      }),
      this.watchers.onClosing(() => {
        until = 0;
        alarm.ring();
      }),
    ];
    try {
      for (;;) {
        if (callerChanged && !(await this.gatekeeper.current(caller))) {
          throw new RefusalError(
            refuse('unauthenticated', 'invalid_api_key', 'This credential was revoked during the wait.'),
          );
        }
        const review = await this.queries.get(caller.projectId, id);
        const left = until - performance.now();
        if (settledAt(review) !== undefined || left <= 0 || gone.aborted) return review;
        if (review.header.seat && !watchingRun) {
          watchingRun = true;
          stops.push(this.watchers.watch(review.header.seat.runId, () => alarm.ring()));
        }
        const sentBack = changes && (await this.queries.awaitingChanges(review));
        if (sentBack) return sentBack;
        if (!(await alarm.sleep(left))) until = 0;
      }
    } finally {
      for (const stop of stops) stop();
    }
  }
}

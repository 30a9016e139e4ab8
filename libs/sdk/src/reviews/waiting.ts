import { Chains } from '../resources/chains.js';
import { pause } from '../transport/exchange.js';
import { path } from '../transport/transport.js';
import type { CallOptions, Transport } from '../transport/transport.js';
import { isAnswered, outcomeOf } from './outcome.js';
import type { ChangesRequested, Outcome } from './outcome.js';
import { Reviews } from './reviews.js';
import type { Review } from './types.js';

export interface WaitOptions<T extends object> extends CallOptions {
  /**
   * Called when a reviewer asks for changes; what it returns is resubmitted, and the wait goes on.
   * Without it, or if it returns nothing, the outcome is `changes_requested`.
   */
  revise?: (request: ChangesRequested & { payload: T }) => T | undefined | Promise<T | undefined>;
}

/** Below the idle timeout of common proxies and load balancers. */
const HOLD_SECONDS = 25;
/** A server that is shutting down answers a wait at once. */
const SHORTEST_POLL_MS = 200;

/** Follows a request to its outcome. The server has answered once already, so no outage ends this. */
export async function follow<T extends object>(
  transport: Transport,
  first: Review<T>,
  { signal, revise }: WaitOptions<T>,
): Promise<Outcome<T>> {
  const patiently = { signal, retrySeconds: Infinity };
  const reviews = new Reviews(transport);
  let review = first;
  for (;;) {
    while (!isAnswered(review)) {
      const started = performance.now();
      review = await transport.request('GET', path`/reviews/${first.id}/wait`, {
        ...patiently,
        query: { timeout: HOLD_SECONDS, changes: true },
        holdSeconds: HOLD_SECONDS,
      });
      const early = started + SHORTEST_POLL_MS - performance.now();
      if (!isAnswered(review) && early > 0) await pause(early, signal);
    }
    if (review.chain_run_id && review.chain_status !== 'active' && !review.authorized) {
      // The step that was waited on may itself have been approved. The last answer says why the run ended.
      const run = await new Chains(transport).get(review.chain_run_id, patiently);
      const last = run.status === 'rejected' && run.transcript.at(-1);
      const step = last ? await reviews.get<T>(last.review_id, patiently) : review;
      return outcomeOf({ ...step, chain_status: run.status }, run.abort_reason);
    }
    const outcome = outcomeOf(review);
    if (outcome.status !== 'changes_requested' || !review.payload) return outcome;
    const payload = await revise?.({ ...outcome, payload: review.payload });
    if (!payload) return outcome;
    review = await reviews.resubmit(review.id, { payload, version: review.current_version }, patiently);
  }
}

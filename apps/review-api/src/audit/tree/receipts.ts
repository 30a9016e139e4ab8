import { RefusalError, refuse } from '@countersign/contracts';
import type { ProvenEvent, Receipt, ReviewEvent } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { authorization, finalDecision, hasEnded, payloadOf } from '../../reviews/rules/review.js';
import type { Review } from '../../reviews/rules/review.js';
import { isWhole, readContents } from '../export/contents.js';
import { Notary } from './notary.js';
import { Prover } from './prover.js';
import { Trees } from './trees.js';

/** What was asked, how it ended and what became of it. An answer that could still be undone is none of these. */
const PROVEN: ReviewEvent['type'][] = [
  'review.opened',
  'review.decided',
  'review.closed',
  'review.run_ended',
  'review.redeemed',
  'review.erased',
];

@Injectable()
export class Receipts {
  constructor(
    private readonly store: EventStore,
    private readonly trees: Trees,
    private readonly prover: Prover,
    private readonly notary: Notary,
  ) {}

  async of(review: Review): Promise<Receipt> {
    const { id, projectId } = review;
    if (!hasEnded(review)) {
      const message = 'This review has not ended, so there is nothing to prove yet. Wait for its decision.';
      throw new RefusalError(refuse('conflict', 'review_not_ended', message));
    }
    const recorded = await this.store.log.read({ projectId, streamId: id, types: PROVEN });
    const head = await this.trees.current(projectId);
    const events: ProvenEvent[] = [];
    for (const { position } of recorded) events.push(await this.prover.inclusion(head, position));

    const decisions = [finalDecision(review), authorization(review)];
    const refs = [payloadOf(review), ...decisions.flatMap((decision) => [decision?.value, decision?.notes])];
    const contents = await readContents(this.store.database, projectId, [
      ...new Set(refs.filter((ref) => ref !== undefined)),
    ]);
    return {
      object: 'receipt',
      review_id: id,
      project_id: projectId,
      public_key: this.notary.publicKey.toString('base64'),
      checkpoint: head.checkpoint,
      events,
      contents: contents.filter(isWhole),
    };
  }
}

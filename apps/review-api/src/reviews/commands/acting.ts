import { accepted, contentOwner, ExactJson, found } from '@countersign/contracts';
import type { ContentRef, Refused, ReviewEvent } from '@countersign/contracts';
import type { EventStore, Unit } from '@countersign/event-store';
import type { Caller } from '../../access/caller.js';
import { reviewAggregate } from '../review-view.js';
import type { AnswerContent } from '../rules/answer.js';
import type { Approval } from '../rules/edits.js';
import { payloadOf } from '../rules/review.js';
import type { Review } from '../rules/review.js';
import type { Acting } from '../rules/standing.js';

/** A caller, or an outside signer with their link. */
export type Participant = Pick<Caller, 'projectId' | 'actor' | 'role'> & Pick<Acting, 'link'>;

/** A review after a command, with the unit that still holds the content it wrote. */
export interface Changed {
  review: Review;
  unit: Unit;
}

type Rule = (
  review: Review,
  acting: Acting,
  unit: Unit,
  retrying: boolean,
) => ReviewEvent[] | Refused | Promise<ReviewEvent[] | Refused>;

/** The shape of every command on one review: load, decide, append. */
export function changeReview(
  store: EventStore,
  { projectId, actor, role, link }: Participant,
  id: string,
  rule: Rule,
): Promise<Changed> {
  return store.transact(actor, async (unit, retrying) => {
    const review = found(await unit.load(reviewAggregate, projectId, id), 'review');
    const events = accepted(await rule(review, { actor, role, link, now: unit.now }, unit, retrying));
    return { review: unit.append(reviewAggregate, review, events), unit };
  });
}

export function putFor(unit: Unit, review: Review, json: ExactJson): ContentRef {
  return unit.putContent(contentOwner(review.id, review.header), json);
}

/** Only a settled review can be erased, so an undecided one always has its payload. */
export async function readPayload(unit: Unit, review: Review): Promise<ExactJson> {
  return found(await unit.read(payloadOf(review)), 'review');
}

/** Stores what was said and, for an approval, what was approved. */
export function storeAnswer(unit: Unit, review: Review, said: object, approval?: Approval): AnswerContent {
  const notes = ExactJson.of({
    ...said,
    edited_payload: approval?.changes,
    approved_digest: approval?.digest,
  });
  return {
    notes: notes.text === '{}' ? undefined : putFor(unit, review, notes),
    value: approval && (approval.changes ? putFor(unit, review, approval.value) : payloadOf(review)),
    edited: approval?.changes !== undefined,
  };
}

import { randomUUID } from 'node:crypto';
import { accepted, found, RefusalError } from '@countersign/contracts';
import type { AnswerDto, DecideDto, PolicyInForce } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { ReviewContext } from '../review-context.js';
import { admitAnswer, answerEvents, undo } from '../rules/answer.js';
import type { Answer, Choice } from '../rules/answer.js';
import { applyEdits } from '../rules/edits.js';
import type { Approval } from '../rules/edits.js';
import { payloadOf } from '../rules/review.js';
import type { Review } from '../rules/review.js';
import { identities, secondSeat } from '../rules/standing.js';
import { changeReview, storeAnswer } from './acting.js';
import type { Changed, Participant } from './acting.js';
import { loadRunSteps } from './run-steps.js';

/** Everything that a reviewer can answer, on any route and any interface, comes through here. */
@Injectable()
export class Answers {
  constructor(
    private readonly store: EventStore,
    private readonly context: ReviewContext,
  ) {}

  decide(who: Participant, id: string, input: DecideDto): Promise<Changed> {
    const outcome = input.decision === 'rejected' ? 'rejected' : 'approved';
    return this.answer(
      who,
      id,
      { by: 'outcome', outcome, actionId: input.action_value, actionLabel: input.action_label },
      input,
    );
  }

  answer(who: Participant, id: string, choice: Choice, input: AnswerDto): Promise<Changed> {
    const feedback = [input.feedback, input.note].find((text) => text?.trim());
    const reasons = [...new Set(input.rejection_reasons)];
    const said = {
      feedback,
      prompt_edit: input.prompt_edit,
      rejection_reasons: reasons.length > 0 ? reasons : undefined,
    };
    const claimedReviewer = who.actor.type === 'key' ? input.reviewer : undefined;
    return changeReview(this.store, who, id, async (review, acting, unit, retrying) => {
      const [policy, payload] = await Promise.all([
        this.context.policyFor(unit, review, retrying),
        unit.read(payloadOf(review)),
      ]);
      const answer: Answer = {
        ...acting,
        choice,
        policy,
        version: input.version,
        hasFeedback: feedback !== undefined,
        reasons,
        claimedReviewer,
      };
      const intent = accepted(admitAnswer(review, answer));
      if (review.header.seat?.quorum) await this.oneSeatEach(unit, review, answer);
      let approval: Approval | undefined;
      if (intent.outcome === 'approved') {
        const value = found(payload, 'review');
        const { fields } = await this.context.fields(review, value, unit.read);
        approval = accepted(applyEdits(value, input.edited_payload, fields, whyLocked(review, policy)));
      }
      return answerEvents(review, answer, intent, storeAnswer(unit, review, said, approval)).map((event) =>
        event.type === 'review.answered' ? { ...event, salt: randomUUID() } : event,
      );
    });
  }

  undo(who: Participant, id: string): Promise<Changed> {
    return changeReview(this.store, who, id, undo);
  }

  /** Loading the other seats guards them, so two answers at once cannot both get through. */
  private async oneSeatEach(unit: Unit, review: Review, answer: Answer): Promise<void> {
    const mine = identities(answer);
    for (const { header, stage } of await loadRunSteps(unit, review)) {
      const sameTurn = header.seat?.turn === review.header.seat?.turn;
      if (
        sameTurn &&
        'decision' in stage &&
        stage.decision.identities?.some((identity) => mine.includes(identity))
      ) {
        throw new RefusalError(secondSeat());
      }
    }
  }
}

function whyLocked({ header }: Review, policy: PolicyInForce): string | undefined {
  if (header.seat?.quorum) return 'everyone in a quorum decides on the same content';
  return policy.approval_behavior === 'approve_only' ? 'the policy is approve_only' : undefined;
}

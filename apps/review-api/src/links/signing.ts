import { randomInt } from 'node:crypto';
import {
  accepted,
  ExactJson,
  found,
  invalidField,
  RefusalError,
  refuse,
  systemActor,
} from '@countersign/contracts';
import type {
  Action,
  Actor,
  Outcome,
  Refused,
  SignerDecisionDto,
  SignerLetter,
} from '@countersign/contracts';
import { randomToken, sameSecret } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { Credentials, passId } from '../access/credentials.js';
import { putFor } from '../reviews/commands/acting.js';
import { Answers } from '../reviews/commands/answers.js';
import { ReviewContext } from '../reviews/review-context.js';
import { reviewAggregate } from '../reviews/review-view.js';
import { actionsOf } from '../reviews/rules/answer.js';
import type { Choice } from '../reviews/rules/answer.js';
import { brief, finalDecision } from '../reviews/rules/review.js';
import type { Review } from '../reviews/rules/review.js';
import { unlessUndecided } from '../reviews/rules/standing.js';
import {
  CODE_MS,
  codeRefused,
  isAdmitted,
  PASS_MS,
  unlessMaySendCode,
  unlessMayTryCode,
  wrongCode,
} from './code-rules.js';
import { Issuers } from './issuers.js';
import { linkClosed, linkStatus, signerOf } from './link-rules.js';
import { linkAggregate } from './link.js';
import { Links, sealLetter } from './links.js';
import type { LinkedReview, Recipient } from './links.js';
import { rejectStep } from './rejection.js';

/** What a signer's request holds: the link's token, and the pass that a right code earned. */
export interface Holder {
  token: string;
  pass?: string;
}

export interface Visit extends LinkedReview {
  recipient: Recipient;
  signer: Actor;
  /** The link needs no code, or they have given it. */
  admitted: boolean;
}

/** A signer approves or rejects. Asking the agent for changes, and other actions, are for the project's people. */
export function signerActions(review: Review): Action[] {
  return actionsOf(review).filter(({ kind }) => kind === 'decision');
}

/** The outside signer's side of a link. */
@Injectable()
export class Signing {
  constructor(
    private readonly store: EventStore,
    private readonly credentials: Credentials,
    private readonly links: Links,
    private readonly issuers: Issuers,
    private readonly answers: Answers,
    private readonly context: ReviewContext,
  ) {}

  visit(holder: Holder): Promise<Visit> {
    return this.during(holder, (visit) => visit);
  }

  sendCode(holder: Holder): Promise<Visit> {
    return this.during(holder, (visit, unit) => {
      const { link, recipient } = visit;
      accepted(unlessMaySendCode(link, unit.now));
      const secret = String(randomInt(1_000_000)).padStart(6, '0');
      const letter = sealLetter(unit, link.subject.owner, { to: found(recipient.email, 'link'), secret });
      unit.append(linkAggregate, link, [
        { type: 'link.code_sent', subject: link.subject, letter, expiresAt: unit.now + CODE_MS },
      ]);
      return visit;
    });
  }

  /** Gives the pass. A wrong code is committed before it is refused, so parallel guesses all count. */
  async verify(holder: Holder, code: string): Promise<string> {
    const result = await this.during(holder, async ({ link, signer }, unit): Promise<string | Refused> => {
      accepted(unlessMayTryCode(link, unit.now));
      const sent = found(await this.store.vault.openJson<SignerLetter>(link.code?.letter), 'link');
      if (!sameSecret(code.replace(/\s/g, ''), sent.secret))
        return wrongCode(unit.append(linkAggregate, link, [codeRefused(link, unit.now)]), unit.now);
      const token = randomToken('');
      const pass = { id: passId(token), expiresAt: unit.now + PASS_MS };
      unit.as(signer).append(linkAggregate, link, [{ type: 'link.verified', pass }]);
      return token;
    });
    return accepted(result);
  }

  async decide(holder: Holder, input: SignerDecisionDto): Promise<Outcome | undefined> {
    const { link, review, signer } = admitted(await this.visit(holder));
    const { projectId, id, issuedBy } = link;
    const who = { projectId, actor: signer, role: null, link: { id, issuedBy } };
    const changed = await this.answers.answer(who, review.id, accepted(choiceOf(review, input)), input);
    return finalDecision(changed.review)?.outcome;
  }

  /** Gives the review back to the project. On the signer's own chain step, declining is a rejection. */
  handBack(
    holder: Holder,
    reason: 'declined' | 'questions',
    text: string | undefined,
  ): Promise<'used' | 'returned'> {
    return this.during(holder, async (visit, anonymous) => {
      const { link, review, recipient, signer } = admitted(visit);
      const unit = anonymous.as(signer);
      accepted(unlessUndecided(review, unit.now));
      if (review.header.seat?.signer) {
        if (reason === 'questions') throw new RefusalError(noQuestions());
        await rejectStep(unit, this.context, review, text);
        return 'used';
      }
      const notes = putFor(
        unit,
        review,
        ExactJson.of({ recipient_label: recipient.label ?? recipient.email, text }),
      );
      unit.append(linkAggregate, link, [{ type: 'link.closed', reason: 'returned' }]);
      unit.append(reviewAggregate, review, [
        { type: 'review.returned', linkId: link.id, reason, notes, review: brief(review) },
      ]);
      return 'returned';
    });
  }

  /** Runs a command while the link is active. Its events name the link alone, since anyone may hold it. */
  private during<T>(
    { token, pass }: Holder,
    command: (visit: Visit, unit: Unit) => T | Promise<T>,
  ): Promise<T> {
    return this.store.transact(systemActor('links'), async (unit) => {
      const owner = await this.credentials.find('link', token);
      const link = owner && (await unit.load(linkAggregate, owner.projectId, owner.id));
      if (!link) {
        const message = 'This link is not one of ours. Check that you copied all of it.';
        throw new RefusalError(refuse('not_found', 'link_not_found', message));
      }
      const review = found(await unit.load(reviewAggregate, link.projectId, link.subject.reviewId), 'review');
      const status = linkStatus(link, review, unit.now);
      if (status !== 'active') throw new RefusalError(linkClosed(status));
      if (!(await this.issuers.standsBehind({ link, review }))) throw new RefusalError(linkClosed('revoked'));
      const recipient = await this.links.recipient(link);
      const signer = signerOf(link, recipient.email);
      const visit = {
        link,
        review,
        recipient,
        signer,
        admitted: isAdmitted(link, pass && passId(pass), unit.now),
      };
      return command(visit, unit.as({ type: 'signer', id: link.id }));
    });
  }
}

function admitted(visit: Visit): Visit {
  if (visit.admitted) return visit;
  throw new RefusalError(refuse('forbidden', 'code_required', 'Ask for a code and enter it first.'));
}

function noQuestions(): Refused {
  const message =
    'This step cannot be handed back. Approve it, or decline and put your questions in the reason.';
  return refuse('conflict', 'questions_not_allowed', message);
}

function choiceOf(review: Review, { decision, action_id: actionId }: SignerDecisionDto): Choice | Refused {
  const offered = signerActions(review).map(({ id }) => id);
  if (actionId !== undefined && !offered.includes(actionId))
    return refuse(
      'invalid',
      'action.unknown_action',
      `This link offers only ${offered.join(', ')}.`,
      'action_id',
    );
  if (decision)
    return { by: 'outcome', outcome: decision === 'rejected' ? 'rejected' : 'approved', actionId };
  return actionId ? { by: 'action', actionId } : invalidField('decision', 'Send decision or action_id.');
}

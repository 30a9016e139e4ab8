import { accepted, contentOwner, ExactJson, found, invalidField, refuse } from '@countersign/contracts';
import type { IssueLinkDto, Refused, SecretRef, SignerLetter } from '@countersign/contracts';
import { randomToken } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Credentials } from '../access/credentials.js';
import { putFor } from '../reviews/commands/acting.js';
import { reviewAggregate } from '../reviews/review-view.js';
import type { Review } from '../reviews/rules/review.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import { linkStatus, unlessMayIssue, unlessMayRevoke, unlessShareable } from './link-rules.js';
import { linkAggregate } from './link.js';
import type { Link } from './link.js';

export interface Recipient {
  label?: string;
  email?: string;
}

export interface LinkTerms extends Recipient {
  requireCode: boolean;
  expiresAt: number;
}

export interface LinkedReview {
  link: Link;
  review: Review;
}

/** The token is shown once. */
export interface IssuedLink extends LinkedReview {
  token: string;
  url: string;
  emailed: boolean;
}

export function sealLetter(unit: Unit, owner: string, letter: SignerLetter): SecretRef {
  return unit.putSecret(owner, JSON.stringify(letter));
}

/** The sender's side of a link. A review has one at a time. */
@Injectable()
export class Links {
  constructor(
    private readonly store: EventStore,
    private readonly settings: Settings,
    private readonly credentials: Credentials,
    private readonly catalog: TemplateCatalog,
  ) {}

  share({ actor, role, projectId }: Caller, reviewId: string, input: IssueLinkDto): Promise<IssuedLink> {
    const { recipient_label: label, recipient_email: email, require_code: requireCode } = input;
    const canMail = this.settings.smtpUrl !== undefined;
    if (requireCode) accepted(unlessCodeCanArrive(email, canMail));
    return this.store.transact(actor, async (unit) => {
      let review = found(await unit.load(reviewAggregate, projectId, reviewId), 'review');
      accepted(
        unlessMayIssue(review, { actor, role, now: unit.now }) ?? (await this.unlessShareable(review, email)),
      );
      const earlier = await this.current(unit, review);
      if (earlier) review = this.withdraw(unit, { link: earlier, review }).review;
      const expiresAt = unit.now + input.expiryHours * 3600_000;
      return this.issue(unit, review, { label, email, requireCode, expiresAt }, canMail);
    });
  }

  issue(unit: Unit, review: Review, { label, email, ...terms }: LinkTerms, byMail: boolean): IssuedLink {
    const stream = { projectId: review.projectId, id: unit.newId() };
    const token = randomToken('csl_');
    const url = `${this.settings.publicUrl}/r/${token}`;
    const owner = contentOwner(review.id, review.header);
    const letter = byMail && email ? sealLetter(unit, owner, { to: email, secret: url }) : undefined;
    this.credentials.add(unit, 'link', token, stream);
    const link = unit.append(linkAggregate, stream, [
      {
        type: 'link.issued',
        subject: { reviewId: review.id, runId: review.header.seat?.runId, owner },
        recipient: putFor(unit, review, ExactJson.of({ label, email: email?.toLowerCase() })),
        letter,
        ...terms,
      },
    ]);
    const issued = { type: 'review.link_issued', linkId: link.id, expiresAt: link.expiresAt } as const;
    return {
      link,
      review: unit.append(reviewAggregate, review, [issued]),
      token,
      url,
      emailed: letter !== undefined,
    };
  }

  revoke({ actor, role, projectId }: Caller, reviewId: string, id: string): Promise<LinkedReview> {
    return this.store.transact(actor, async (unit) => {
      const review = found(await unit.load(reviewAggregate, projectId, reviewId), 'review');
      const named = await unit.load(linkAggregate, projectId, id);
      const link = found(named?.subject.reviewId === reviewId ? named : undefined, 'link');
      accepted(unlessMayRevoke(link, { actor, role, now: unit.now }));
      const active = linkStatus(link, review, unit.now) === 'active';
      return active ? this.withdraw(unit, { link, review }) : { link, review };
    });
  }

  withdraw(unit: Unit, { link, review }: LinkedReview): LinkedReview {
    return {
      link: unit.append(linkAggregate, link, [{ type: 'link.closed', reason: 'revoked' }]),
      review: unit.append(reviewAggregate, review, [{ type: 'review.link_closed', linkId: link.id }]),
    };
  }

  async current(unit: Unit, { projectId, link }: Review): Promise<Link | undefined> {
    return link && unit.load(linkAggregate, projectId, link.id);
  }

  async list({ id }: Review): Promise<Link[]> {
    const rows = await this.store.database.query<{ state: Link }>(
      'select state from links where review_id = $1 order by id desc',
      [id],
    );
    return rows.map(({ state }) => state);
  }

  /** Empty once the review has been erased. */
  async recipient(link: Link): Promise<Recipient> {
    return (await this.store.vault.read(link.recipient))?.approximate ?? {};
  }

  async unlessShareable(review: Review, email: string | undefined): Promise<Refused | undefined> {
    const { template } = review.header;
    return unlessShareable(
      review,
      template && (await this.catalog.byId(review.projectId, template.id))?.definition,
      email,
    );
  }
}

function unlessCodeCanArrive(email: string | undefined, canMail: boolean): Refused | undefined {
  if (!email)
    return invalidField(
      'recipient_email',
      'recipient_email is required with require_code: the code goes there.',
    );
  const message = 'A code needs a mail server. Set SMTP_URL, or leave require_code out.';
  return canMail ? undefined : refuse('conflict', 'mail_not_configured', message, 'require_code');
}

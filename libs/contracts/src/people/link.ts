import type { ContentRef, SecretRef } from '../log/recorded.js';
import { AnswerDto, prose } from '../reviews/review.dto.js';
import { Optional, Required } from '../validation/fields.js';
import { email, flag, integer, line, matching, oneOf, slug, text } from '../validation/rules.js';
import type { Pass } from './person.js';

/** The review that a link opens, and the id that its content is erased with. */
export interface LinkSubject {
  reviewId: string;
  runId?: string;
  owner: string;
}

/** What a sealed letter to an outside signer holds. */
export interface SignerLetter {
  to: string;
  /** The link, or the one-time code. */
  secret: string;
}

export type LinkEvent =
  | {
      type: 'link.issued';
      subject: LinkSubject;
      /** Holds `label` and `email`. */
      recipient: ContentRef;
      requireCode: boolean;
      expiresAt: number;
      letter?: SecretRef;
    }
  | { type: 'link.code_sent'; subject: LinkSubject; letter: SecretRef; expiresAt: number }
  | { type: 'link.code_refused'; lockedUntil?: number }
  | { type: 'link.verified'; pass: Pass }
  | { type: 'link.closed'; reason: 'revoked' | 'returned' };

export class IssueLinkDto {
  @Optional(line()) recipient_label?: string;
  @Optional(email, 'The link is emailed here, if the server can send mail.') recipient_email?: string;
  @Optional(flag, 'The signer must enter a code sent to `recipient_email`.') require_code: boolean = false;
  @Optional(integer(1, 30 * 24)) expiryHours: number = 48;
}

export class VerifyCodeDto {
  @Required(matching(/^\s*(\d\s*){6}$/, 'a string of the six digits in the email')) code!: string;
}

export class SignerDecisionDto extends AnswerDto {
  @Optional(oneOf(['approved', 'rejected', 'edited']), 'Send this or `action_id`.') decision?:
    'approved' | 'rejected' | 'edited';
  @Optional(slug) action_id?: string;
}

export class DeclineDto {
  @Optional(prose) reason?: string;
}

export class QuestionsDto {
  @Required(text(100_000, 1)) text!: string;
}

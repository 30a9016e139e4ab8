import { started } from '@countersign/contracts';
import type {
  Actor,
  Aggregate,
  ContentRef,
  Identified,
  LinkEvent,
  LinkSubject,
  Pass,
  SecretRef,
  Stamp,
} from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';

/** An outside signer's way into one review. The review itself says whether it is still the current one. */
export interface Link extends Identified {
  subject: LinkSubject;
  issuedBy: Actor;
  recipient: ContentRef;
  requireCode: boolean;
  createdAt: number;
  expiresAt: number;
  closed?: 'revoked' | 'returned';
  code?: { letter: SecretRef; expiresAt: number };
  codesSent: number;
  codeSentAt?: number;
  wrongCodes: number;
  lockedUntil?: number;
  /** Held by the browser that last entered the right code. */
  pass?: Pass;
}

function evolve(
  state: Link | undefined,
  event: LinkEvent,
  { streamId: id, projectId, at, actor }: Stamp,
): Link {
  if (event.type === 'link.issued') {
    const { type, letter, ...terms } = event;
    return { id, projectId, ...terms, issuedBy: actor, createdAt: at, codesSent: 0, wrongCodes: 0 };
  }
  const link = started(state);
  switch (event.type) {
    case 'link.code_sent': {
      const code = { letter: event.letter, expiresAt: event.expiresAt };
      return { ...link, code, codesSent: link.codesSent + 1, codeSentAt: at };
    }
    case 'link.code_refused': {
      const { lockedUntil } = event;
      return {
        ...link,
        wrongCodes: link.wrongCodes + 1,
        ...(lockedUntil && { lockedUntil, code: undefined }),
      };
    }
    case 'link.verified':
      return { ...link, pass: event.pass, code: undefined };
    case 'link.closed':
      return { ...link, closed: event.reason };
  }
}

export const linkAggregate: Aggregate<Link, LinkEvent> = {
  kind: 'link',
  table: 'links',
  evolve,
  columns: ({ subject }) => ({ review_id: subject.reviewId }),
};

export const linksMigration: Migration = {
  name: 'links-1',
  sql: `${viewTable('links', 'review_id uuid not null')} create index links_by_review on links (review_id);`,
};

import { personAggregate } from '@countersign/contracts';
import type { Role } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { may } from '../access/caller.js';
import { SCOPES_OF_ROLE } from '../access/sessions.js';
import { Keys } from '../keys/keys.js';
import { keepsSay } from './link-rules.js';
import type { Link } from './link.js';
import type { LinkedReview } from './links.js';

/** A link is worth no more than its issuer is now: it stops when they leave, or lose the review. */
@Injectable()
export class Issuers {
  constructor(
    private readonly store: EventStore,
    private readonly keys: Keys,
  ) {}

  async standsBehind({ link, review }: LinkedReview): Promise<boolean> {
    if (link.issuedBy.type === 'system') return true;
    const issuer = await this.issuer(link);
    return (
      !!issuer && keepsSay(review, { actor: link.issuedBy, role: issuer.role, now: this.store.clock.now() })
    );
  }

  private async issuer({ projectId, issuedBy }: Link): Promise<{ role: Role | null } | undefined> {
    if (issuedBy.type === 'key') return this.keys.callerById(projectId, issuedBy.id);
    const person = await this.store.views.state(personAggregate, projectId, issuedBy.id);
    const shares =
      person?.status === 'active' && may({ scopes: SCOPES_OF_ROLE[person.role] }, 'reviews:share');
    return shares ? person : undefined;
  }
}

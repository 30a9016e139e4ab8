import { RefusalError, refuse } from '@countersign/contracts';
import { randomToken, sha256 } from '@countersign/crypto';
import { Background, Clock, Database } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import type { Caller, CallerRef } from '../access/caller.js';
import { Gatekeeper } from '../access/gatekeeper.js';

export const TICKET_SECONDS = 60;

export const ticketsMigration: Migration = {
  name: 'tickets-1',
  sql: 'create table tickets (hash text primary key, holder json not null, expires_at timestamptz not null)',
};

/** Lets a client that cannot set headers open a stream without putting its key in a URL. */
@Injectable()
export class Tickets implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly background: Background,
    private readonly gatekeeper: Gatekeeper,
  ) {}

  onApplicationBootstrap(): void {
    this.background.every('ticket clean-up', TICKET_SECONDS * 1000, () =>
      this.database.query('delete from tickets where expires_at < $1', [new Date(this.clock.now())]),
    );
  }

  async issue({ projectId, actor, session }: Caller): Promise<string> {
    const ticket = randomToken('');
    const expiresAt = new Date(this.clock.now() + TICKET_SECONDS * 1000);
    await this.database.query('insert into tickets values ($1, $2, $3)', [
      sha256(ticket),
      { projectId, actor, session },
      expiresAt,
    ]);
    return ticket;
  }

  async spend(ticket: string): Promise<Caller> {
    const [spent] = await this.database.query<{ holder: CallerRef }>(
      'delete from tickets where hash = $1 and expires_at > $2 returning holder',
      [sha256(ticket), new Date(this.clock.now())],
    );
    const caller = spent && (await this.gatekeeper.current(spent.holder));
    if (caller) return caller;
    const message = 'This ticket is unknown, used or expired. Get a new one from POST /api/v1/events/ticket.';
    throw new RefusalError(refuse('unauthenticated', 'invalid_ticket', message, 'ticket'));
  }
}

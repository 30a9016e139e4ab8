import { RefusalError, refuse } from '@countersign/contracts';
import { hmac, Sealer } from '@countersign/crypto';
import { Background, Clock, Database } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';

const WINDOW_MS = 15 * 60_000;

export const throttleMigration: Migration = {
  name: 'throttle-1',
  sql: 'create table attempts (name text primary key, spent integer not null, until timestamptz not null)',
};

/** How many attempts a name has in a quarter of an hour. */
export type Allowance = [name: string, attempts: number];

/** Counts attempts in the database, so that every replica shares the count. */
@Injectable()
export class Throttle implements OnApplicationBootstrap {
  private readonly key: Buffer;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly background: Background,
    sealer: Sealer,
  ) {
    this.key = sealer.derive('attempt names');
  }

  onApplicationBootstrap(): void {
    this.background.every('attempt clean-up', WINDOW_MS, () =>
      this.database.query('delete from attempts where until <= $1', [new Date(this.clock.now())]),
    );
  }

  /**
   * Spends before the attempt is made, so parallel guesses gain nothing. Stops at the first allowance
   * that has run out: someone already refused cannot use up those after it.
   */
  async spend(allowances: Allowance[]): Promise<void> {
    const now = this.clock.now();
    for (const [name, attempts] of allowances) {
      const [row] = await this.database.query<{ spent: number; until: Date }>(
        `insert into attempts as a values ($1, 1, $3) on conflict (name) do update
         set spent = case when a.until > $2 then least(a.spent, $4) + 1 else 1 end,
             until = case when a.until > $2 then a.until else $3 end
         returning spent, until`,
        [hmac(this.key, name), new Date(now), new Date(now + WINDOW_MS), attempts],
      );
      if (row && row.spent > attempts) {
        const minutes = Math.ceil((row.until.getTime() - now) / 60_000);
        const message = `Too many attempts. Try again in ${minutes} minute${minutes === 1 ? '' : 's'}.`;
        throw new RefusalError(refuse('rate_limited', 'too_many_attempts', message));
      }
    }
  }

  /** Gives back the one attempt that succeeded. It does not clear anybody else's failures. */
  async refund(allowances: Allowance[]): Promise<void> {
    for (const [name] of allowances) {
      await this.database.query('update attempts set spent = spent - 1 where name = $1 and spent > 0', [
        hmac(this.key, name),
      ]);
    }
  }
}

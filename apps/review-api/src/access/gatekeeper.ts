import { accepted, RefusalError, refuse } from '@countersign/contracts';
import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import { Keys } from '../keys/keys.js';
import { lacking } from './caller.js';
import type { Caller, CallerRef, Need } from './caller.js';
import { cookieOf, SESSION_COOKIE, unlessOwnPage } from './cookies.js';
import { RateLimiter } from './rate-limiter.js';
import { Sessions, signedOut } from './sessions.js';

/** The parts of a request that can hold a credential, on any interface. */
export interface Presented {
  method?: string;
  headers: { authorization?: string } & Record<string, string | string[] | undefined>;
}

/** Authenticates, limits the rate and checks the scope, the same way for every edge. */
@Injectable()
export class Gatekeeper {
  private readonly limiter: RateLimiter;

  constructor(
    private readonly keys: Keys,
    private readonly sessions: Sessions,
    private readonly settings: Settings,
  ) {
    this.limiter = new RateLimiter(settings.rateLimit);
  }

  async admit(request: Presented, need: Need): Promise<Caller> {
    const caller = await this.authenticate(request);
    if (!this.limiter.admits(caller.actor.id)) {
      const message = `This ${caller.actor.type} is over the limit of ${this.settings.rateLimit} requests a second. Slow down, or raise COUNTERSIGN_RATE_LIMIT.`;
      throw new RefusalError(refuse('rate_limited', 'rate_limited', message));
    }
    accepted(lacking(caller, need));
    return caller;
  }

  /** For work that outlives its request: the caller as they are now, or nothing if they have been shut out. */
  current({ projectId, actor, session }: CallerRef): Promise<Caller | undefined> {
    return actor.type === 'person'
      ? this.sessions.callerById(projectId, actor.id, session)
      : this.keys.callerById(projectId, actor.id);
  }

  private async authenticate(request: Presented): Promise<Caller> {
    const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const cookie = !token && cookieOf(request, SESSION_COOKIE);
    if (cookie) {
      accepted(unlessOwnPage(request));
      return accepted((await this.sessions.callerByToken(cookie)) ?? signedOut());
    }
    if (!token) {
      throw new RefusalError(
        refuse(
          'unauthenticated',
          'missing_api_key',
          'Send an API key in the header "Authorization: Bearer <key>".',
        ),
      );
    }
    const caller = await this.keys.callerByToken(token);
    if (caller) return caller;
    throw new RefusalError(
      refuse(
        'unauthenticated',
        'invalid_api_key',
        'This API key is unknown or revoked. Ask an administrator for a new one.',
      ),
    );
  }
}

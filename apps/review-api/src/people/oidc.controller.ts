import { OidcStartQuery, RefusalError, refuse } from '@countersign/contracts';
import { Settings } from '@countersign/runtime';
import { Controller, Get, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { cookieOf, setCookie } from '../access/cookies.js';
import { Filter, Operation } from '../http/operation.js';
import { Accounts } from './accounts.js';
import { FLOW_SECONDS, Oidc, OIDC_PATH } from './oidc.js';
import { keepSession } from './session-cookie.js';

const FLOW_COOKIE = { name: 'countersign_oidc', path: OIDC_PATH, crossSite: true };

/** A browser navigates to these routes, so failures go back to the sign-in page rather than into JSON. */
@Controller(OIDC_PATH)
export class OidcController {
  constructor(
    private readonly settings: Settings,
    private readonly oidc: Oidc,
    private readonly accounts: Accounts,
  ) {}

  @Get('start')
  @Operation('public', 'Go to the identity provider to sign in', 302)
  async start(@Filter(OidcStartQuery) { next }: OidcStartQuery, @Res() reply: FastifyReply): Promise<void> {
    if (!this.settings.oidc) {
      const message = 'Single sign-on is off. Set COUNTERSIGN_OIDC_ISSUER, or sign in with a password.';
      throw new RefusalError(refuse('not_found', 'oidc_not_configured', message));
    }
    const begun = await this.oidc.begin(next);
    if ('error' in begun) return this.turnAway(reply, begun.error);
    setCookie(reply, this.settings, { ...FLOW_COOKIE, value: begun.flow, seconds: FLOW_SECONDS });
    await reply.redirect(begun.url);
  }

  @Get('callback')
  @Operation('public', 'Where the identity provider sends the browser back', 302)
  async callback(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const { publicUrl } = this.settings;
    const vouched = await this.oidc.finish(
      cookieOf(request, FLOW_COOKIE.name),
      new URL(request.url, publicUrl).search,
    );
    setCookie(reply, this.settings, { ...FLOW_COOKIE, value: '', seconds: 0 });
    if ('error' in vouched) return this.turnAway(reply, vouched.error);
    const opened = await this.accounts.signInVerified(vouched.email);
    if (!opened) return this.turnAway(reply, 'not_invited');
    keepSession(reply, this.settings, opened);
    // `next` starts with a slash and follows our own origin, so it cannot name another.
    await reply.redirect(publicUrl + vouched.next);
  }

  private async turnAway(reply: FastifyReply, error: string): Promise<void> {
    await reply.redirect(`${this.settings.publicUrl}/sign-in?error=${error}`);
  }
}

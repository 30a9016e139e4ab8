import { Sealer } from '@countersign/crypto';
import { Background, Clock } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import type * as OpenId from 'openid-client';

export const FLOW_SECONDS = 600;
export const OIDC_PATH = '/api/v1/auth/oidc';
const FLOW_LABEL = 'oidc flow';
const DISCOVERY_MS = 3600_000;

/** Kept sealed in the browser between the two redirects, so that any replica can finish. */
interface Flow {
  state: string;
  nonce: string;
  verifier: string;
  next: string;
  expiresAt: number;
}

export type OidcFailure = { error: 'provider_unavailable' | 'sign_in_failed' | 'email_not_verified' };

/** The authorization code flow, with PKCE. */
@Injectable()
export class Oidc {
  private discovered: { config: OpenId.Configuration; until: number } | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly sealer: Sealer,
    private readonly clock: Clock,
    private readonly background: Background,
  ) {}

  async begin(next: string): Promise<{ url: string; flow: string } | OidcFailure> {
    try {
      const client = await import('openid-client');
      const flow: Flow = {
        state: client.randomState(),
        nonce: client.randomNonce(),
        verifier: client.randomPKCECodeVerifier(),
        next,
        expiresAt: this.clock.now() + FLOW_SECONDS * 1000,
      };
      const url = client.buildAuthorizationUrl(await this.configuration(client), {
        redirect_uri: this.callbackUrl,
        scope: 'openid email',
        state: flow.state,
        nonce: flow.nonce,
        code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
        code_challenge_method: 'S256',
      });
      return { url: url.href, flow: this.sealer.seal(JSON.stringify(flow), FLOW_LABEL) };
    } catch (error) {
      return this.failed('provider_unavailable', error);
    }
  }

  /** `query` is the callback's, as the provider sent it. */
  async finish(
    sealedFlow: string | undefined,
    query: string,
  ): Promise<{ email: string; next: string } | OidcFailure> {
    if (!sealedFlow) return { error: 'sign_in_failed' };
    try {
      const flow = JSON.parse(this.sealer.open(sealedFlow, FLOW_LABEL)) as Flow;
      if (this.clock.now() >= flow.expiresAt) return { error: 'sign_in_failed' };
      const { email, email_verified } = await this.claims(flow, query);
      if (typeof email !== 'string' || email_verified !== true) return { error: 'email_not_verified' };
      // ASCII only: Unicode would fold the Kelvin sign onto someone else's "k".
      return { email: email.replace(/[A-Z]/g, (letter) => letter.toLowerCase()), next: flow.next };
    } catch (error) {
      return this.failed('sign_in_failed', error);
    }
  }

  /** Providers put the address in the ID token, or behind their userinfo endpoint. */
  private async claims({ state, nonce, verifier }: Flow, query: string): Promise<Record<string, unknown>> {
    const client = await import('openid-client');
    const config = await this.configuration(client);
    const tokens = await client.authorizationCodeGrant(config, new URL(this.callbackUrl + query), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const claims = tokens.claims() as OpenId.IDToken;
    return 'email_verified' in claims
      ? claims
      : client.fetchUserInfo(config, tokens.access_token, claims.sub);
  }

  private async configuration(client: typeof OpenId): Promise<OpenId.Configuration> {
    if (this.discovered && this.clock.now() < this.discovered.until) return this.discovered.config;
    const { issuer, clientId, clientSecret } = this.settings.oidc as NonNullable<Settings['oidc']>;
    const authentication = clientSecret ? client.ClientSecretBasic(clientSecret) : client.None();
    const config = await client.discovery(new URL(issuer), clientId, undefined, authentication, {
      timeout: 10,
      // Only when the operator has named a plain HTTP issuer.
      execute: issuer.startsWith('http:') ? [client.allowInsecureRequests] : [],
    });
    this.discovered = { config, until: this.clock.now() + DISCOVERY_MS };
    return config;
  }

  private get callbackUrl(): string {
    return `${this.settings.publicUrl}${OIDC_PATH}/callback`;
  }

  /** The error itself may hold tokens, so only its message and the provider's code are logged. */
  private failed(error: OidcFailure['error'], cause: unknown): OidcFailure {
    const { message, error: code } = cause as Error & { error?: string };
    this.background.log.warn({ cause: message, code }, 'single sign-on failed');
    return { error };
  }
}

import { once } from 'node:events';
import type { Server } from 'node:http';
import { freePort } from '@countersign/testing';
import { jest } from '@jest/globals';
import Provider from 'oidc-provider';
import { Api, deployed } from '../support/index.js';
import { CSRF, newEmail, person, session, visitor } from './support.js';

const port = await freePort();
const issuer = `http://127.0.0.1:${port}`;
const client = { client_id: 'countersign', client_secret: 'a secret, for tests: only' };
const deployment = deployed('services', {
  services: ['review-api', 'review-api'],
  env: {
    COUNTERSIGN_OIDC_ISSUER: issuer,
    COUNTERSIGN_OIDC_CLIENT_ID: client.client_id,
    COUNTERSIGN_OIDC_CLIENT_SECRET: client.client_secret,
  },
});

/** Keeps cookies, and follows redirects one at a time. */
class Browser {
  readonly cookies = new Map<string, string>();

  get cookie() {
    return [...this.cookies].map((pair) => pair.join('=')).join('; ');
  }

  /** Gives the address that it is sent on to. */
  async go(url: string, form?: Record<string, string>) {
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { cookie: this.cookie },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    });
    for (const cookie of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(cookie)!;
      this.cookies.set(name, value);
    }
    if (!response.headers.has('location')) throw new Error(`${response.status} ${await response.text()}`);
    return new URL(response.headers.get('location')!, url).href;
  }

  /** Signs in at the provider, and gives the callback URL that it sends the browser to. */
  async authorize(login: string, query = '') {
    let url = await this.go(await this.go(`${deployment.url}/api/v1/auth/oidc/start${query}`));
    for (const prompt of ['login', 'consent']) url = await this.go(await this.go(url, { prompt, login }));
    return url;
  }

  get api() {
    return new Api(deployment.url, undefined, { ...CSRF, cookie: this.cookie });
  }
}

const turnedAway = (error) => `${deployment.url}/sign-in?error=${error}`;

describe('with the provider running', () => {
  let server: Server;
  beforeAll(async () => {
    // It warns that its in-memory store and its keys are for development.
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [`${deployment.url}/api/v1/auth/oidc/callback`] }],
      pkce: { required: () => true },
      cookies: { keys: ['for tests'] },
      claims: { email: ['email', 'email_verified'] },
      ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
      findAccount: (_context, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email: sub, email_verified: !sub.startsWith('unverified') }),
      }),
    });
    warn.mockRestore();
    await once((server = provider.listen(port, '127.0.0.1')), 'listening');
  });
  afterAll(() => server.close().closeAllConnections());

  test('an invited member signs in, on whichever replica, and reaches all their projects', async () => {
    expect(await visitor(deployment.url).ok('GET', '/auth/options')).toEqual({ password: true, oidc: true });
    const [first, second] = [await deployment.project(), await deployment.project()];
    const { email } = await person(first);
    await second.admin.ok('POST', '/settings/people', { email, role: 'auditor' });

    const browser = new Browser();
    const callback = await browser.authorize(email.toUpperCase(), '?next=/reviews/1');
    const otherReplica = deployment.running('review-api')[1].url;
    expect(await browser.go(callback.replace(deployment.url, otherReplica))).toBe(
      `${deployment.url}/reviews/1`,
    );
    expect(await browser.api.ok('GET', '/auth/me')).toMatchObject({
      method: 'oidc',
      project: { id: first.id },
    });
    const there = await session(browser.api, '/auth/project', { project_id: second.id });
    expect(await there.ok('GET', '/auth/me')).toMatchObject({ role: 'auditor', has_password: false });
  });

  test('an address that is unverified, uninvited or only looks invited gets no session', async () => {
    const { admin } = await deployment.project();
    const [unverified, kelvin] = [newEmail('unverified'), newEmail('k')];
    for (const email of [unverified, kelvin]) await admin.ok('POST', '/settings/people', { email });
    for (const [login, error] of [
      [unverified, 'email_not_verified'],
      [newEmail(), 'not_invited'],
      [kelvin.replace('k', '\u212a'), 'not_invited'],
    ]) {
      const browser = new Browser();
      expect(await browser.go(await browser.authorize(login))).toBe(turnedAway(error));
      expect((await browser.api.call('GET', '/auth/me')).status).toBe(401);
    }
  });

  test('a callback works only in the browser that started it', async () => {
    const { email } = await person(await deployment.project());
    const [starter, other] = [new Browser(), new Browser()];
    const callback = await starter.authorize(email);
    expect(await other.go(callback)).toBe(turnedAway('sign_in_failed'));
    await other.go(`${deployment.url}/api/v1/auth/oidc/start`);
    expect(await other.go(callback)).toBe(turnedAway('sign_in_failed'));
    expect(await starter.go(callback)).toBe(`${deployment.url}/`);
  });

  test('next must be a path', async () => {
    const refusal = await visitor(deployment.url).refusal(
      'GET',
      '/auth/oidc/start?next=https://elsewhere.example',
    );
    expect(refusal).toBe('422 validation_failed');
  });
});

test('a provider that is down sends the browser back to the sign-in page', async () => {
  // Past the life of the provider's cached metadata.
  await deployment.advance(3600);
  expect(await new Browser().go(`${deployment.url}/api/v1/auth/oidc/start`)).toBe(
    turnedAway('provider_unavailable'),
  );
});

import { randomBytes } from 'node:crypto';
import { Api, eventually } from '../support/index.js';
import type { Deployment } from '../support/index.js';

export const PASSWORD = 'correct horse battery';
export const CSRF = { 'x-countersign-csrf': '1' };

export const newEmail = (name = 'person') => `${name}-${randomBytes(4).toString('hex')}@example.com`;

/** A browser with no cookie yet. */
export const visitor = (url: string) => new Api(url, undefined, CSRF);

/** The cookies that a response sets, as a browser would send them back. */
export const cookiesOf = (response: { headers: Headers }) =>
  response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');

/** Makes a request that opens a session, and gives a client that holds its cookie. */
export async function session(from: Api, path: string, body: object) {
  const response = await from.call('POST', path, body);
  if (response.status !== 200) throw new Error(`POST ${path}: ${response.status} ${response.text}`);
  const cookie = cookiesOf(response);
  const { id, email } = response.body.person as Record<'id' | 'email', string>;
  return Object.assign(new Api(from.url, undefined, { ...CSRF, cookie }), { id, email, cookie });
}

export const signIn = (url: string, email: string, password = PASSWORD) =>
  session(visitor(url), '/auth/sign-in', { email, password });

export const accept = (url: string, link: string, password = PASSWORD) =>
  session(visitor(url), '/auth/accept', { token: new URL(link).hash.slice(1), password });

/** A signed-in member of the project, with their `id`, `email` and `cookie`. Their password is `PASSWORD`. */
export async function person({ admin }: { admin: Api }, role = 'reviewer', email = newEmail(role)) {
  const { link } = await admin.ok('POST', '/settings/people', { email, role });
  return accept(admin.url, link);
}

/** A template like `email-review`, with other settings. Gives its slug. */
export async function template({ admin }: { admin: Api }, settings: object) {
  const fields = ['to', 'subject', 'body'].map((name) => ({
    name,
    label: name,
    type: 'text',
    editable: name !== 'to',
  }));
  const slug = `t-${randomBytes(4).toString('hex')}`;
  await admin.ok('POST', '/templates', { slug, name: 'Email', fields, ...settings });
  return slug;
}

/** Moves the clock past each wait of a retry schedule, until this many matching deliveries have failed. */
export function untilFailed(deployment: Deployment, api: Api, query: string, count = 1) {
  return eventually(async () => {
    const pending = await api.deliveries(`${query}&status=pending&limit=100`);
    const due = pending.map((delivery: { next_attempt_at: string }) => Date.parse(delivery.next_attempt_at));
    // Only once all are waiting, so that a slow machine does not add hours.
    if (due.length > 0 && Math.min(...due) > deployment.now())
      await deployment.advance((Math.max(...due) - deployment.now()) / 1000);
    expect(await api.deliveries(`${query}&status=failed&limit=100`)).toHaveLength(count);
  });
}

/** An action that an agent has already taken, with an hour to veto it. */
export async function monitored(project: { admin: Api; agent: Api }, callback_url: string) {
  return project.agent.submit({
    template: await template(project, { allow_monitoring: true }),
    oversight: 'monitoring',
    irreversibility: 'reversible',
    timeout: { seconds: 3600 },
    callback_url,
  });
}

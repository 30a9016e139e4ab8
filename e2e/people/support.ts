import { randomBytes } from 'node:crypto';
import { Api } from '../support/index.js';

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

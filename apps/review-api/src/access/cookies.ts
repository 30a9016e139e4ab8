import { refuse } from '@countersign/contracts';
import type { Refused } from '@countersign/contracts';
import type { Settings } from '@countersign/runtime';
import { parse, serialize } from 'cookie';
import type { FastifyReply } from 'fastify';
import type { Presented } from './gatekeeper.js';

export const SESSION_COOKIE = 'countersign_session';
const CSRF_HEADER = 'x-countersign-csrf';

export interface Cookie {
  name: string;
  value: string;
  /** Zero deletes it. */
  seconds: number;
  /** Below the public URL's own path. */
  path?: string;
  /** It must come back on a redirect from another site. */
  crossSite?: boolean;
}

export function cookieOf({ headers }: Presented, name: string): string | undefined {
  return typeof headers.cookie === 'string' ? parse(headers.cookie)[name] : undefined;
}

export function setCookie(reply: FastifyReply, { publicUrl }: Settings, cookie: Cookie): void {
  const { protocol, pathname } = new URL(publicUrl + (cookie.path ?? ''));
  reply.header('cache-control', 'no-store').header(
    'set-cookie',
    serialize(cookie.name, cookie.value, {
      httpOnly: true,
      sameSite: cookie.crossSite ? 'lax' : 'strict',
      secure: protocol === 'https:',
      path: pathname,
      maxAge: Math.floor(cookie.seconds),
    }),
  );
}

/** A page on another origin cannot add a header without a CORS preflight, and we grant none. */
export function unlessOwnPage({ method, headers }: Presented): Refused | undefined {
  if (method === 'GET' || method === 'HEAD' || headers[CSRF_HEADER] !== undefined) return undefined;
  const message = `A request that signs in or uses the session cookie must send the header ${CSRF_HEADER}, with any value.`;
  return refuse('forbidden', 'csrf_header_required', message);
}

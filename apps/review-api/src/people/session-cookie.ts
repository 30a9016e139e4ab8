import type { Settings } from '@countersign/runtime';
import type { FastifyReply } from 'fastify';
import { SESSION_COOKIE, setCookie } from '../access/cookies.js';
import type { Opened } from '../access/sessions.js';

export function keepSession(
  reply: FastifyReply,
  settings: Settings,
  { token, session, person }: Opened,
): void {
  const seconds = (session.expiresAt - (person.signedInAt ?? 0)) / 1000;
  setCookie(reply, settings, { name: SESSION_COOKIE, value: token, seconds });
}

export function dropSession(reply: FastifyReply, settings: Settings): void {
  setCookie(reply, settings, { name: SESSION_COOKIE, value: '', seconds: 0 });
}

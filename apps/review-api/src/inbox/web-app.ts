import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const BUILT = new URL('../../dist/public/', import.meta.url);
const NOT_PAGES = /^\/(api|v1|mcp|\.well-known|favicon\.ico)([/?]|$)/;

function securityHeaders({ protocol }: URL): Record<string, string> {
  // Remote pictures and video load only on a reviewer's click.
  const media = `'self' data: https:${protocol === 'http:' ? ' http:' : ''}`;
  const own = ['script-src', 'style-src', 'font-src', 'connect-src', 'base-uri', 'form-action'];
  return {
    'content-security-policy': [
      "default-src 'none'",
      ...own.map((directive) => `${directive} 'self'`),
      `img-src ${media}`,
      `media-src ${media}`,
      "frame-ancestors 'none'",
    ].join('; '),
    'x-frame-options': 'DENY',
    'x-content-type-options': 'nosniff',
    // A signer's link is a credential, and must not leak to the sites that a payload names.
    'referrer-policy': 'no-referrer',
    'cross-origin-opener-policy': 'same-origin',
  };
}

/** An agent that mistypes a path needs the API's 404, not a page with status 200. */
function wantsPage({ url, headers: { accept = '', authorization } }: FastifyRequest): boolean {
  if (NOT_PAGES.test(url)) return false;
  return accept.includes('text/html') || (authorization === undefined && !accept.includes('json'));
}

/** Serves the built inbox: its assets, and its one page at every path that is not the API's. */
export async function serveWebApp(fastify: FastifyInstance, publicUrl: string): Promise<void> {
  const url = new URL(publicUrl);
  const base = `${url.pathname.replace(/\/$/, '').replaceAll('&', '&amp;')}/`;
  const headers = securityHeaders(url);

  await fastify.register(fastifyStatic, {
    root: fileURLToPath(new URL('assets', BUILT)),
    prefix: '/assets/',
    decorateReply: false,
    index: false,
    preCompressed: true,
    // Each name holds a digest of its content.
    immutable: true,
    maxAge: '1y',
  });

  fastify.get('/*', async (request, reply) => {
    if (!wantsPage(request)) return reply.callNotFound();
    const page = await readFile(new URL('index.html', BUILT), 'utf8');
    return reply
      .headers({ ...headers, 'cache-control': 'no-store' })
      .type('text/html; charset=utf-8')
      .send(Buffer.from(page.replace('<base href="/"', () => `<base href="${base}"`)));
  });
}

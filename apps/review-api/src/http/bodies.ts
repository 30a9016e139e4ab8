import { isUtf8 } from 'node:buffer';
import { RefusalError, refuse } from '@countersign/contracts';
import type { FastifyInstance } from 'fastify';
import readBody from 'raw-body';

const WITH_BODY = ['POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];
const decoder = new TextDecoder();

/**
 * Bodies stay text until a DTO reads them, whatever their content type: `curl -d` sends the wrong one.
 * Fastify's own reader is turned off because its `AsyncResource.bind` keeps each request alive until a
 * full garbage collection.
 */
export function readBodiesAsText(fastify: FastifyInstance, limit: number): void {
  for (const method of WITH_BODY) fastify.addHttpMethod(method, { hasBody: false, overrideExisting: true });
  fastify.addHook('preValidation', (request, reply, next) => {
    if (!WITH_BODY.includes(request.method)) return next();
    readBody(request.raw, { limit, length: request.headers['content-length'] }, (error, bytes) => {
      if (error) {
        // The rest of the body is still on its way.
        void reply.header('connection', 'close');
        return next(error);
      }
      if (!isUtf8(bytes)) {
        const message = 'The body is not UTF-8. Save or encode it as UTF-8.';
        return next(new RefusalError(refuse('invalid', 'invalid_encoding', message)));
      }
      request.body = decoder.decode(bytes);
      next();
    });
  });
}

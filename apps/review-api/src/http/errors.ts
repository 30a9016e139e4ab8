import { RefusalError } from '@countersign/contracts';
import type { Refusal, RefusalKind } from '@countersign/contracts';
import { Background, Outage } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Catch, HttpException } from '@nestjs/common';
import type { ArgumentsHost, ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

export type Failure = Omit<Refusal, 'kind'> & { kind: RefusalKind | 'internal' };

const HTTP: Record<Failure['kind'], [status: number, type: string]> = {
  invalid: [400, 'invalid_request'],
  unauthenticated: [401, 'authentication_error'],
  forbidden: [403, 'forbidden'],
  not_found: [404, 'not_found'],
  conflict: [409, 'conflict'],
  gone: [410, 'gone'],
  too_large: [413, 'invalid_request'],
  unprocessable: [422, 'invalid_request'],
  rate_limited: [429, 'rate_limit_error'],
  internal: [500, 'internal_error'],
  unavailable: [503, 'unavailable'],
};

/** The one place where an error becomes something that a caller may see, on any interface. */
@Catch()
export class Failures implements ExceptionFilter {
  constructor(
    private readonly settings: Settings,
    private readonly background: Background,
  ) {}

  describe(error: unknown): Failure {
    if (error instanceof RefusalError) return error.refusal;
    if (error instanceof Outage) {
      const message =
        'The service cannot do this just now. Try again shortly; a create is safe to repeat with an idempotency key.';
      return { kind: 'unavailable', code: 'service_unavailable', message };
    }
    const status =
      error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number }).statusCode;
    if (status === 404) {
      return {
        kind: 'not_found',
        code: 'route_not_found',
        message: 'No such route. Check the method and the path against /api/v1/openapi.json.',
      };
    }
    if (status === 413) {
      const message = `The body is larger than the limit of ${this.settings.maxBodyBytes} bytes. Send less, or raise COUNTERSIGN_MAX_BODY_BYTES.`;
      return { kind: 'too_large', code: 'payload_too_large', message };
    }
    if (status !== undefined && status < 500) {
      return {
        kind: 'invalid',
        code: 'malformed_request',
        message: `The request is malformed: ${(error as Error).message}.`,
      };
    }
    this.background.log.error({ err: error }, 'a request failed');
    return {
      kind: 'internal',
      code: 'internal_error',
      message: 'The request failed on our side. The server’s log has the cause.',
    };
  }

  catch(error: unknown, host: ArgumentsHost): void {
    this.send(error, host.switchToHttp().getResponse());
  }

  send(error: unknown, reply: FastifyReply): void {
    const { kind, ...failure } = this.describe(error);
    const [status, type] = HTTP[kind];
    if (reply.raw.headersSent) return void reply.raw.destroy();
    if (status === 429 || status === 503) reply.header('retry-after', '1');
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    const doc_url = `${this.settings.publicUrl}/api/v1/docs#errors`;
    reply
      .code(status)
      .type('application/json; charset=utf-8')
      .send({ error: { type, ...failure, doc_url } });
  }
}

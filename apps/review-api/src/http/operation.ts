import {
  accepted,
  callerKey,
  fieldsOf,
  invalidField,
  parseBody,
  parseQuery,
  RefusalError,
} from '@countersign/contracts';
import type { DtoClass } from '@countersign/contracts';
import { createParamDecorator, HttpCode } from '@nestjs/common';
import type { ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Caller, Need } from '../access/caller.js';

/** `public` routes check their own token, or need none. */
export type Access = Need | 'public';

export interface OperationSpec {
  access?: Access;
  summary?: string;
  status?: number;
  body?: DtoClass;
  query?: DtoClass;
}

export interface GatewayRequest extends FastifyRequest {
  caller: Caller;
}

const specs = new WeakMap<object, OperationSpec>();

/** What a controller method declares about itself: for the access guard, OpenAPI and the other edges. */
export function operationOf(method: object): OperationSpec {
  const spec = specs.get(method) ?? {};
  specs.set(method, spec);
  return spec;
}

function declare(target: object, method: string | symbol | undefined, part: OperationSpec): void {
  Object.assign(operationOf(Reflect.get(target, method as string) as object), part);
}

/** Every route needs one: the guard refuses a route without it. */
export function Operation(access: Access, summary: string, status = 200): MethodDecorator {
  return (target, method, descriptor) => {
    declare(target, method, { access, summary, status });
    HttpCode(status)(target, method, descriptor);
  };
}

function fromRequest(
  read: (request: GatewayRequest) => unknown,
  part: OperationSpec = {},
): ParameterDecorator {
  const decorator = createParamDecorator((_: unknown, context: ExecutionContext) =>
    read(context.getArgByIndex(0)),
  );
  return (target, method, index) => {
    declare(target, method, part);
    decorator()(target, method, index);
  };
}

export function Who(): ParameterDecorator {
  return fromRequest((request) => request.caller);
}

/** The JSON body, validated. `request.body` itself is the text as sent. */
export function Input(dto: DtoClass): ParameterDecorator {
  const takesKey = fieldsOf(dto).has('idempotency_key');
  return fromRequest(
    ({ body, headers }) => {
      const input = accepted(parseBody(dto, (body as string | undefined) ?? ''));
      return takesKey ? withIdempotencyHeader(input, headers['idempotency-key']) : input;
    },
    { body: dto },
  );
}

function withIdempotencyHeader(input: { idempotency_key?: string }, header: unknown): object {
  if (header === undefined) return input;
  if (!callerKey.accepts(header) || (input.idempotency_key ?? header) !== header) {
    const message = `The Idempotency-Key header must be ${callerKey.expects}, and agree with idempotency_key if both are sent.`;
    throw new RefusalError(invalidField('Idempotency-Key', message));
  }
  return Object.assign(input, { idempotency_key: header });
}

export function Filter(dto: DtoClass): ParameterDecorator {
  return fromRequest((request) => accepted(parseQuery(dto, request.query as Record<string, string>)), {
    query: dto,
  });
}

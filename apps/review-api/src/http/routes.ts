import { accepted } from '@countersign/contracts';
import { Injectable, Module, RequestMethod } from '@nestjs/common';
import { METHOD_METADATA, PATH_METADATA, ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import { DiscoveryModule, DiscoveryService } from '@nestjs/core';
import { lacking } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { operationOf } from './operation.js';
import type { OperationSpec } from './operation.js';

/** A request as another edge puts it to a route. */
export interface Call {
  caller: Caller;
  params?: Record<string, string>;
  /** JSON text. */
  body?: string;
  query?: Record<string, string | string[]>;
  /** Aborts when the client has gone. */
  signal: AbortSignal;
}

export interface Route extends OperationSpec {
  /** As in `GET /api/v1/reviews/:id`. */
  name: string;
  method: string;
  path: string;
  /** The names of the path's parameters. */
  params: string[];
  /** Checks the scope, validates and runs, with the controller's own code. Throws what it throws. */
  call(call: Call): Promise<unknown>;
}

type Handler = (...args: unknown[]) => unknown;

/** How Nest records one decorated parameter. */
interface Parameter {
  index: number;
  data?: string;
  factory?: (data: unknown, context: object) => unknown;
}

/** Every controller method. OpenAPI describes them; gRPC and MCP call them, and so have no rules of their own. */
@Injectable()
export class Routes {
  private found?: Map<string, Route>;

  constructor(private readonly discovery: DiscoveryService) {}

  get all(): ReadonlyMap<string, Route> {
    return (this.found ??= new Map(
      this.discovery
        .getControllers()
        .flatMap(({ instance }) => routesOf(instance as object))
        .map((route) => [route.name, route]),
    ));
  }

  named(name: string): Route {
    const route = this.all.get(name);
    if (!route) throw new Error(`There is no route ${name}.`);
    return route;
  }
}

@Module({ imports: [DiscoveryModule], providers: [Routes], exports: [Routes] })
export class RoutesModule {}

function routesOf(controller: object): Route[] {
  const prototype = Object.getPrototypeOf(controller) as object;
  return Object.entries(Object.getOwnPropertyDescriptors(prototype)).flatMap(([key, { value }]) => {
    if (typeof value !== 'function' || !Reflect.hasMetadata(METHOD_METADATA, value as Handler)) return [];
    const handler = value as Handler;
    const method = RequestMethod[Reflect.getMetadata(METHOD_METADATA, handler) as RequestMethod];
    const spec = operationOf(handler);
    const parameters = Object.entries(
      (Reflect.getMetadata(ROUTE_ARGS_METADATA, controller.constructor, key) ?? {}) as Record<
        string,
        Parameter
      >,
    );
    const call = async (request: Call): Promise<unknown> => {
      if (!spec.access || spec.access === 'public') throw new Error(`${key} is not for other edges.`);
      accepted(lacking(request.caller, spec.access));
      const args: unknown[] = [];
      for (const [kind, parameter] of parameters) args[parameter.index] = argument(kind, parameter, request);
      return await handler.apply(controller, args);
    };
    return pathsOf(controller.constructor).flatMap((base) =>
      pathsOf(handler).map((own) => {
        const segments = `${base}/${own}`.split('/').filter(Boolean);
        const path = `/${segments.join('/')}`;
        const params = segments.filter((part) => part.startsWith(':')).map((part) => part.slice(1));
        return { ...spec, name: `${method} ${path}`, method, path, params, call };
      }),
    );
  });
}

function pathsOf(target: object): string[] {
  return [Reflect.getMetadata(PATH_METADATA, target) as string | string[]].flat();
}

function argument(kind: string, { data = '', factory }: Parameter, call: Call): unknown {
  if (factory) return factory(data, { getArgByIndex: () => ({ headers: {}, query: {}, ...call }) });
  if (kind.startsWith(`${RouteParamtypes.PARAM}:`)) return call.params?.[data] ?? '';
  if (kind.startsWith(`${RouteParamtypes.RESPONSE}:`)) return replyFor(call.signal);
  throw new Error(`Only HTTP can supply a parameter of kind ${kind}.`);
}

/** Controllers take the reply to choose between 200 and 201, and to learn that the client has gone. */
function replyFor(signal: AbortSignal): object {
  const once = (_close: string, listener: () => void): void => signal.addEventListener('abort', listener);
  return { code: () => undefined, raw: { closed: signal.aborted, once } };
}

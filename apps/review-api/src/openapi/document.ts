import { STATUS_CODES } from 'node:http';
import type { Schema } from '@countersign/contracts';
import { VERSION } from '@countersign/runtime';
import type { Route } from '../http/routes.js';
import { schemaOf } from './request-schemas.js';
import { MEDIA_TYPES, REGISTRATIONS, RESPONSES, SCHEMAS } from './responses.js';
import { json, object, ref, text } from './shapes.js';
import { WEBHOOKS } from './webhooks.js';
import type { Webhook } from './webhooks.js';

export type Content = Record<string, { schema?: Schema }>;

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header';
  required: boolean;
  schema: Schema;
  explode?: false;
}

export interface OperationObject {
  operationId: string;
  summary: string | undefined;
  tags: [string];
  /** Any one will do. None at all means that the route needs no key. */
  security: { apiKey: string[] }[];
  parameters: Parameter[];
  requestBody?: { required: boolean; content: Content } | undefined;
  responses: Record<string, { description: string; content?: Content | undefined }>;
}

type PathItems = Record<string, Record<string, OperationObject>>;

export interface OpenApiDocument {
  openapi: string;
  info: { title: string; version: string; description: string; license: object };
  servers: { url: string }[];
  paths: PathItems;
  webhooks: PathItems;
  components: { schemas: Record<string, Schema>; securitySchemes: object };
}

const asJson = (schema: Schema): Content => ({ 'application/json': { schema } });

const JSON_RPC_ERROR = object({ jsonrpc: text, id: {}, error: json });

const OTHER_ANSWERS = new Map<string, OperationObject['responses']>([
  ['GET /readyz', { 503: { description: 'Not ready', content: asJson(ref('Readiness')) } }],
  [
    'POST /mcp',
    {
      202: { description: 'A notification was taken' },
      400: { description: 'Not a message', content: asJson({ anyOf: [ref('Error'), JSON_RPC_ERROR] }) },
    },
  ],
]);

export function documentOf(routes: Iterable<Route>, publicUrl: string): OpenApiDocument {
  const paths: PathItems = {};
  for (const route of routes) {
    (paths[route.path.replace(/:(\w+)/g, '{$1}')] ??= {})[route.method.toLowerCase()] =
      operationObject(route);
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Countersign',
      version: VERSION,
      description:
        'Agents submit work, reviewers decide, and the decision comes back by webhook, polling or stream.',
      license: { name: 'MIT', identifier: 'MIT' },
    },
    servers: [{ url: publicUrl }],
    paths,
    webhooks: Object.fromEntries(WEBHOOKS.map((webhook) => [webhook.name, { post: webhookObject(webhook) }])),
    components: { schemas: SCHEMAS, securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } } },
  };
}

function operationObject(route: Route): OperationObject {
  const { name, status = 200 } = route;
  const body = route.body && schemaOf(route.body);
  const repeatable = body !== undefined && 'idempotency_key' in body.properties;
  const mediaType = MEDIA_TYPES.get(name);
  const schema = RESPONSES.get(name);
  const content = mediaType ? { [mediaType]: {} } : schema && asJson(schema);
  const path = route.path.replace(/^\/api\/v1/, '');
  return {
    operationId: camelCase(`${route.method.toLowerCase()}${path.replaceAll(':', 'by-')}`),
    summary: route.summary,
    tags: [tagOf(route.path)],
    security: securityOf(route),
    parameters: [
      ...route.params.map((param) => ({ name: param, in: 'path', required: true, schema: text }) as const),
      ...queryParameters(route),
      ...(repeatable
        ? [{ name: 'Idempotency-Key', in: 'header', required: false, schema: text } as const]
        : []),
    ],
    requestBody: body && { required: body.required.length > 0, content: asJson(body) },
    responses: {
      [status]: { description: STATUS_CODES[status] ?? '', content },
      ...(status === 201 &&
        (repeatable || REGISTRATIONS.has(name)) && {
          200: { description: 'A repeat of an earlier request', content },
        }),
      ...OTHER_ANSWERS.get(name),
      default: { description: 'A refusal or a failure', content: asJson(ref('Error')) },
    },
  };
}

function securityOf({ access = [] }: Route): OperationObject['security'] {
  if (access === 'public') return [];
  return access === 'member' ? [{ apiKey: [] }] : [access].flat().map((scope) => ({ apiKey: [scope] }));
}

function queryParameters({ query }: Route): Parameter[] {
  if (!query) return [];
  const { properties, required } = schemaOf(query);
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
    ...(schema.type === 'array' && { explode: false }),
  }));
}

function webhookObject({ name, summary, headers, body }: Webhook): OperationObject {
  return {
    operationId: camelCase(`on-${name}`),
    summary,
    tags: ['webhooks'],
    security: [],
    parameters: Object.entries(headers).map(([header, description]) => ({
      name: header,
      in: 'header',
      required: true,
      schema: { ...text, description },
    })),
    requestBody: { required: true, content: asJson(body) },
    responses: { '2XX': { description: 'Received. Any other answer is retried.' } },
  };
}

function tagOf(path: string): string {
  if (path.startsWith('/v1/')) return 'callback.v1';
  if (path.startsWith('/webhooks/')) return 'workflows';
  const resource = /^\/api\/v1\/([a-z-]+)(\/|$)/.exec(path)?.[1];
  return resource && resource !== 'docs' ? resource : 'server';
}

function camelCase(words: string): string {
  return words.replace(/[^a-z0-9]+(.?)/gi, (_match, letter: string) => letter.toUpperCase());
}

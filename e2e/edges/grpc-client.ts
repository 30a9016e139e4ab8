import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseJson, stringifyJson } from '@countersign/sdk';
import grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { eventually } from '../support/index.js';
import type { Api } from '../support/index.js';

type Json = ReturnType<typeof JSON.parse>;

export const PROTO_FOLDER = fileURLToPath(new URL('../../libs/contracts/proto', import.meta.url));

const fromHere = (path: string) => fileURLToPath(new URL(`../../node_modules/${path}`, import.meta.url));

/** From the sources, as a client would have them, and not from the server's compiled descriptors. */
export const definitions: Json = loadSync(
  [
    ...readdirSync(`${PROTO_FOLDER}/countersign/v1`).map((file) => `countersign/v1/${file}`),
    fromHere('grpc-health-check/proto/health/v1/health.proto'),
    fromHere('@grpc/reflection/build/proto/grpc/reflection/v1/reflection.proto'),
  ],
  { includeDirs: [PROTO_FOLDER], keepCase: true, enums: String, longs: String, defaults: true },
);

const methods = new Map<string, Json>(
  Object.values<Json>(definitions).flatMap((entry) => (entry.format ? [] : Object.entries<Json>(entry))),
);

/** Every RPC of ours, by method name. */
export const RPCS = new Map([...methods].filter(([, { path }]) => path.startsWith('/countersign.')));

const channels = new Map<string, grpc.Client>();
afterAll(() => channels.forEach((client) => client.close()));

export const grpcAddress = (url: string) => `127.0.0.1:${Number(new URL(url).port) + 1}`;

/** A gRPC client with the same server and key as a REST one. A Buffer request is sent as it is. */
export class Grpc {
  readonly client: grpc.Client;
  readonly metadata = new grpc.Metadata();

  constructor(
    { url, key }: Pick<Api, 'url' | 'key'>,
    { credentials = grpc.credentials.createInsecure(), ...options }: Json = {},
  ) {
    const name = url + JSON.stringify(options);
    if (!channels.has(name)) channels.set(name, new grpc.Client(grpcAddress(url), credentials, options));
    this.client = channels.get(name)!;
    if (key) this.metadata.set('authorization', `Bearer ${key}`);
  }

  call(name: string, request: object = {}, options: grpc.CallOptions = {}) {
    return new Promise<Json>((resolve, reject) =>
      this.client.makeUnaryRequest(...wire(name), request, this.metadata, options, (error, response) =>
        error ? reject(error) : resolve(response),
      ),
    );
  }

  /** The status and error code, as in `NOT_FOUND review_not_found`. A stream is `OK` once it has opened. */
  async outcome(name: string, request: object = {}, options: grpc.CallOptions = {}) {
    if (!methods.get(name).responseStream)
      return this.call(name, request, options).then(() => 'OK', statusOf);
    const stream = this.stream(name, request);
    const outcome = await Promise.race([stream.opened, stream.ended]);
    stream.cancel();
    return outcome;
  }

  stream(name: string, request: object = {}) {
    const call = this.client.makeServerStreamRequest(...wire(name), request, this.metadata);
    const messages: Json[] = [];
    call.on('data', (message) => messages.push(message)).on('error', () => undefined);
    return {
      messages,
      opened: new Promise<string>((resolve) => call.once('data', () => resolve('OK'))),
      ended: new Promise<string>((resolve) => call.once('status', (status) => resolve(statusOf(status)))),
      cancel: () => call.cancel(),
      got: (type: string) =>
        eventually(() => {
          const message = messages.find((other) => other.type === type);
          if (!message) throw new Error(`Waiting for ${type}; got [${messages.map((other) => other.type)}]`);
          return message;
        }),
    };
  }

  /** The same call in the REST API's words, in both directions. */
  async rest(name: string, members: object = {}) {
    const response = fromMessage(await this.call(name, toMessage(name, members)));
    return response.review ?? response.run ?? response;
  }

  reflect(request: object) {
    const call = this.client.makeBidiStreamRequest(...wire('ServerReflectionInfo'));
    return new Promise<Json>((resolve, reject) => call.on('data', resolve).on('error', reject).end(request));
  }
}

function wire(name: string) {
  const { path, requestSerialize, responseDeserialize } = methods.get(name);
  const serialize = (request) => (Buffer.isBuffer(request) ? request : requestSerialize(request));
  return [path, serialize, responseDeserialize] as const;
}

function statusOf({ code, metadata }: grpc.StatusObject) {
  return [grpc.status[code], ...(metadata?.get('countersign-error-code') ?? [])].join(' ');
}

const ENUMS = ['ReviewStatus', 'ChainRunStatus', 'WorkflowRunStatus', 'Decision', 'Priority'];
const prefixOf = (type: string) => `${type.replace(/\B[A-Z]/g, '_$&').toUpperCase()}_`;
const ENUM_PREFIX = new RegExp(`^(${ENUMS.map(prefixOf).join('|')})`);

/** A REST request's members as an RPC's message. A string for a `_json` field is taken as JSON text. */
export function toMessage(name: string, members: object) {
  const fields = RPCS.get(name).requestType.type.field.flatMap(({ name: field, typeName, label }) => {
    const value = members[field.replace(/_json$/, '')];
    if (value === undefined) return [];
    if (field.endsWith('_json')) return [[field, typeof value === 'string' ? value : stringifyJson(value)]];
    const one = (item) => (ENUMS.includes(typeName) ? prefixOf(typeName) + item.toUpperCase() : item);
    return [[field, label === 'LABEL_REPEATED' ? [value].flat().map(one) : one(value)]];
  });
  return Object.fromEntries(fields);
}

function fromMessage(value: Json): Json {
  if (Array.isArray(value)) return value.map(fromMessage);
  if (typeof value === 'string' && ENUM_PREFIX.test(value))
    return value.endsWith('_UNSPECIFIED') ? null : value.replace(ENUM_PREFIX, '').toLowerCase();
  if (value === '') return null;
  if (typeof value !== 'object' || value === null) return value;
  const members = Object.entries<Json>(value).map(([name, member]) =>
    name.endsWith('_json') ? [name.slice(0, -5), parseJson(member || 'null')] : [name, fromMessage(member)],
  );
  return Object.fromEntries(members);
}

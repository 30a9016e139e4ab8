import { accepted, ExactJson, parseBody, StreamQuery, stringify } from '@countersign/contracts';
import type { Metadata, ServerUnaryCall, ServerWritableStream, StatusObject } from '@grpc/grpc-js';
import type protobuf from 'protobufjs';
import type { Caller } from '../access/caller.js';
import type { Gatekeeper } from '../access/gatekeeper.js';
import type { Failures } from '../http/errors.js';
import type { Call, Route } from '../http/routes.js';
import type { EventStreams } from '../waiting/event-streams.js';
import { decodeRequest, toMessage } from './messages.js';
import type { Members } from './messages.js';
import { statusOf } from './status.js';
import { StreamSink } from './stream-sink.js';

/** One RPC, joined to its route. */
export interface Binding {
  route: Route;
  into: string | undefined;
  request: protobuf.Type;
  response: protobuf.Type;
}

/** Turns a gRPC call into a call to a REST route, and its answer or refusal back. */
export class Calls {
  constructor(
    private readonly gatekeeper: Gatekeeper,
    private readonly streams: EventStreams,
    private readonly failures: Failures,
  ) {}

  async unary(
    { route, into, request, response }: Binding,
    call: ServerUnaryCall<Buffer, object>,
  ): Promise<object> {
    // A passed deadline cancels the call too, which frees a wait.
    const gone = new AbortController();
    call.once('cancelled', () => gone.abort('closed'));
    const caller = await this.admit(route, call.metadata);
    const input = inputOf(route, decodeRequest(request, call.request));
    const answer = (await route.call({ caller, signal: gone.signal, ...input })) as Members;
    return toMessage(response, into ? { [into]: answer } : answer);
  }

  async stream(
    { route, request, response }: Binding,
    call: ServerWritableStream<Buffer, object>,
  ): Promise<void> {
    const sink = new StreamSink(call, response);
    try {
      const caller = await this.admit(route, call.metadata);
      const query = accepted(parseBody(StreamQuery, ExactJson.of(decodeRequest(request, call.request))));
      await this.streams.follow(caller, { after: query.last_event_id, reviewId: query.review_id }, sink);
    } catch (error) {
      sink.fail(this.status(error));
    }
  }

  status(error: unknown): StatusObject {
    return statusOf(this.failures.describe(error));
  }

  private admit({ name, access }: Route, metadata: Metadata): Promise<Caller> {
    if (!access || access === 'public') throw new Error(`${name} admits no caller, so no RPC can use it.`);
    const authorization = metadata.get('authorization')[0]?.toString();
    return this.gatekeeper.admit({ headers: { authorization } }, access);
  }
}

function inputOf(route: Route, members: Members): Pick<Call, 'params' | 'body' | 'query'> {
  const params: Record<string, string> = {};
  const rest = new Map(Object.entries(members));
  for (const name of route.params) {
    params[name] = (members[name] as string | undefined) ?? '';
    rest.delete(name);
  }
  if (route.body) return { params, body: stringify(rest) };
  return { params, query: Object.fromEntries([...rest].map(([name, value]) => [name, String(value)])) };
}

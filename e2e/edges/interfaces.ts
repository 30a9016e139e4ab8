import { Countersign, parseJson, stringifyJson } from '@countersign/sdk';
import { eventually, openStream } from '../support/index.js';
import type { Api } from '../support/index.js';
import { Grpc, toMessage } from './grpc-client.js';

// The same acts through each interface, in the REST API's words. A refusal rejects with its `code`.

function rest(api: Api) {
  async function send(method: string, path: string, body?: object) {
    const { status, text } = await api.call(method, path, body && stringifyJson(body));
    if (status >= 300) throw JSON.parse(text).error;
    return parseJson(text) as ReturnType<typeof JSON.parse>;
  }
  return {
    create: (request) => send('POST', '/reviews', request),
    get: (id) => send('GET', `/reviews/${id}`),
    list: (query) => send('GET', `/reviews?${new URLSearchParams(query)}`),
    wait: (id) => send('GET', `/reviews/${id}/wait`),
    decide: (id, body) => send('POST', `/reviews/${id}/decide`, body),
    requestChanges: (id, body) => send('POST', `/reviews/${id}/retry`, body),
    resubmit: (id, body) => send('PUT', `/reviews/${id}`, body),
    cancel: (id) => send('POST', `/reviews/${id}/cancel`),
    redeem: (id) => send('POST', `/reviews/${id}/redeem`),
    startChain: (request) => send('POST', '/chain-runs', request),
    getChain: (id) => send('GET', `/chain-runs/${id}`),
    abortChain: (id) => send('POST', `/chain-runs/${id}/abort`),
    startRun: (name, input) => send('POST', `/workflows/${name}/runs`, { input }),
    getRun: (id) => send('GET', `/workflow-runs/${id}`),
    cancelRun: (id) => send('POST', `/workflow-runs/${id}/cancel`),
    rank: (query) => send('GET', `/agents?${new URLSearchParams(query)}`),
    /** The first events after a position, counting the `open` one. */
    async events(count: number, after?: number) {
      const stream = await openStream(api, { lastEventId: `${after ?? ''}` });
      return firstOf(stream.frames, count).finally(stream.close);
    },
  };
}

type Interface = ReturnType<typeof rest>;

function grpc(api: Api): Interface {
  const client = new Grpc(api);
  const call = (name: string, members: object) =>
    client.rest(name, members).catch(({ metadata, details }) => {
      throw { code: metadata.get('countersign-error-code')[0], message: details };
    });
  return {
    create: (request) => call('CreateReview', request),
    get: (id) => call('GetReview', { id }),
    list: (query) => call('ListReviews', query),
    wait: (id) => call('WaitReview', { id }),
    decide: (id, body) => call('DecideReview', { id, ...body }),
    requestChanges: (id, body) => call('RequestChanges', { id, ...body }),
    resubmit: (id, body) => call('ResubmitReview', { id, ...body }),
    cancel: (id) => call('CancelReview', { id }),
    redeem: (id) => call('RedeemReview', { id }),
    startChain: (request) => call('CreateChainRun', request),
    getChain: (id) => call('GetChainRun', { id }),
    abortChain: (id) => call('AbortChainRun', { id }),
    startRun: (name, input) => call('StartWorkflowRun', { name, input }),
    getRun: (id) => call('GetWorkflowRun', { id }),
    cancelRun: (id) => call('CancelWorkflowRun', { id }),
    rank: (query) => call('RankAgents', query),
    events(count, last_event_id) {
      const stream = client.stream('StreamEvents', toMessage('StreamEvents', { last_event_id }));
      return firstOf(stream.messages, count).finally(stream.cancel);
    },
  };
}

function sdk({ url, key }: Api): Interface {
  const client = new Countersign({ url, apiKey: key });
  const { reviews, chains, workflows, workflowRuns, agents } = client;
  return {
    create: (request) => reviews.create(request),
    get: (id) => reviews.get(id),
    list: (query) => reviews.list(query),
    async wait(id) {
      const outcome = await client.wait(id);
      return { ...outcome.review, approved_value: outcome.authorized ? outcome.value : null };
    },
    decide: (id, body) => reviews.decide(id, body),
    requestChanges: (id, body) => reviews.requestChanges(id, body),
    resubmit: (id, body) => reviews.resubmit(id, body),
    cancel: (id) => reviews.cancel(id),
    redeem: (id) => reviews.redeem(id),
    startChain: (request) => chains.create(request),
    getChain: (id) => chains.get(id),
    abortChain: (id) => chains.abort(id),
    startRun: (name, input) => workflows.start(name, { input }),
    getRun: (id) => workflowRuns.get(id),
    cancelRun: (id) => workflowRuns.cancel(id),
    rank: (query) => agents.rank(query),
    async events(count, after) {
      const events = [];
      for await (const event of client.events({ after })) if (events.push(event) === count) break;
      return events;
    },
  };
}

function firstOf<T>(arriving: T[], count: number) {
  return eventually(() => {
    expect(arriving.length).toBeGreaterThanOrEqual(count);
    return arriving.slice(0, count);
  });
}

export const INTERFACES = { REST: rest, gRPC: grpc, 'the SDK': sdk };

import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { YesOrNo } from '../resources/workflows.js';
import { passphraseFingerprint, sha256, signatures } from '../shared.js';
import { exchange } from '../transport/exchange.js';
import type { CallOptions } from '../transport/transport.js';
import { readSigned } from './read-signed.js';
import { SignatureError, verifyWorkflowCall } from './verify.js';
import type { SignedRequest, WorkflowCall } from './verify.js';

export interface Invitation extends WorkflowCall {
  payload: WorkflowCall['payload'] & {
    work_unit_name: string;
    work_unit_id: string;
    reviewer_competency_names: string[];
    producer_name_sha256: string | null;
    /** The `agent_name_sha256` of each agent that has answered already. */
    answered_by: string[];
  };
}

/** `agent` is a name, as it was registered. */
export interface WorkDone {
  work_unit_name?: string;
  agent?: string;
}

export interface ReviewDone {
  answer: YesOrNo;
  agent: string;
}

export interface ServiceOptions {
  /** The run's `input.secret`, or a way to look it up by the run's `instance_uuid`. */
  passphrase: string | ((runId: string) => string | undefined | Promise<string | undefined>);
  /** Hears of a handler that threw, or an answer that was refused. The default is `console.error`. */
  onError?: (error: unknown, call?: WorkflowCall) => void;
}

const ANSWER_RETRY_SECONDS = 3600;
const REMEMBERED_ROUNDS = 10_000;

/** A `node:http` or Express handler for a workflow's producer. */
export function workService(
  options: ServiceOptions,
  work: (call: WorkflowCall) => WorkDone | Promise<WorkDone>,
): RequestListener {
  return service(options, work);
}

/** A `node:http` or Express handler for a workflow's reviewers. */
export function reviewService(
  options: ServiceOptions,
  review: (invitation: Invitation) => ReviewDone | Promise<ReviewDone>,
): RequestListener {
  return service(options, (call) => review(call as Invitation));
}

/** Signs and posts a round's answer, retrying through outages. For services that queue their work. */
export async function answerCall(
  { callback_url }: Pick<WorkflowCall, 'callback_url'>,
  done: WorkDone | ReviewDone,
  passphrase: string,
  options?: CallOptions,
): Promise<void> {
  // Only these words travel, whatever else a handler's result holds.
  const { answer, work_unit_name, agent } = done as Partial<WorkDone & ReviewDone>;
  const body = JSON.stringify({ answer, work_unit_name, agent_name_sha256: agent && agentId(agent) });
  const headers = (): Record<string, string> => {
    const timestamp = Math.floor(Date.now() / 1000);
    return {
      'content-type': 'application/json',
      'x-autopoetic-timestamp': String(timestamp),
      'x-autopoetic-signature': signatures.workflow(passphraseFingerprint(passphrase), {
        id: '',
        timestamp,
        body,
      }),
    };
  };
  const patience = { repeatable: true, timeoutSeconds: 30, retrySeconds: ANSWER_RETRY_SECONDS };
  await exchange({ url: callback_url, method: 'POST', headers, body, ...patience, ...options });
}

/** An agent's `agent_name_sha256`. */
export function agentId(name: string): string {
  return sha256(name);
}

function service(
  { passphrase, onError = (error) => console.error(error) }: ServiceOptions,
  handle: (call: WorkflowCall) => WorkDone | ReviewDone | Promise<WorkDone | ReviewDone>,
): RequestListener {
  if (!passphrase) throw new TypeError('The passphrase is missing.');
  // A call can arrive twice. Its callback URL is signed, and belongs to one round.
  const begun = new Set<string>();

  async function receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    let call: WorkflowCall | undefined;
    try {
      const signed = await readSigned(request);
      const secret = typeof passphrase === 'string' ? passphrase : await passphrase(claimedRun(signed));
      if (!secret) throw new SignatureError('This run is unknown.');
      call = verifyWorkflowCall(signed, secret);
      response.writeHead(202).end();
      if (begun.has(call.callback_url)) return;
      begun.add(call.callback_url);
      if (begun.size > REMEMBERED_ROUNDS) begun.delete(begun.values().next().value as string);
      await answerCall(call, await handle(call), secret);
    } catch (error) {
      if (call) begun.delete(call.callback_url);
      else if (error instanceof SignatureError) return void response.writeHead(401).end(error.message);
      // Any reply but 2xx fails the step for good, while a call with no reply is tried again.
      else response.destroy();
      onError(error, call);
    }
  }
  return (request, response) => void receive(request, response);
}

function claimedRun({ body }: SignedRequest): string {
  const id = /"instance_uuid"\s*:\s*"([\w-]{36})"/.exec(Buffer.from(body).toString())?.[1];
  if (!id) throw new SignatureError('This is not a workflow call.');
  return id;
}

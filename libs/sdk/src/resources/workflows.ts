import { pause } from '../transport/exchange.js';
import { Listing, path } from '../transport/transport.js';
import type { CallOptions, PageQuery } from '../transport/transport.js';

export type YesOrNo = 'yes' | 'no';

export interface Workflow {
  name: string;
  version: number;
  /** What a run's `input` must hold. */
  inputs: { key: string; kind: 'url' | 'passphrase' }[];
  created_at: string;
  /** Only from `get`. */
  source?: string;
}

export interface WorkflowRunSummary {
  instance_uuid: string;
  workflow: string;
  version: number;
  status: 'running' | 'completed' | 'rejected' | 'halted' | 'failed' | 'cancelled';
  exception: { code: string; message: string; step_id: string } | null;
  current_step_id: string | null;
  created_at: string;
  ended_at: string | null;
}

export interface WorkUnit {
  id: string;
  name: string;
  step_id: string;
  /** Null unless the work has resolved. */
  verdict: YesOrNo | null;
  confidence: number | null;
  /** The number of independent answers. */
  reviews: number;
}

export interface WorkflowRun extends WorkflowRunSummary {
  work_units: WorkUnit[];
  steps: {
    step_id: string;
    name: string | null;
    /** Null while the step runs. */
    outcome: string | null;
    review_id: string | null;
    rounds: {
      number: number;
      role: 'producer' | 'reviewer';
      agent_name_sha256: string | null;
      answer: YesOrNo | null;
    }[];
  }[];
}

export interface RunRequest {
  /** The workflow's URLs, and its passphrase as `secret`. */
  input?: object;
  version?: number;
  idempotency_key?: string;
}

export interface WorkflowRunQuery extends PageQuery {
  workflow?: string;
  status?: WorkflowRunSummary['status'];
}

export class Workflows extends Listing<Workflow, PageQuery & { name?: string }> {
  protected readonly route = '/workflows';

  /** The source gives its own name and version. Registering the same again changes nothing. */
  register(source: string, options?: CallOptions): Promise<Workflow> {
    return this.transport.request('POST', this.route, { ...options, body: { source }, repeatable: true });
  }

  get(name: string, query?: { version?: number }, options?: CallOptions): Promise<Workflow> {
    return this.transport.request('GET', path`/workflows/${name}`, { ...options, query });
  }

  start(name: string, request: RunRequest = {}, options?: CallOptions): Promise<WorkflowRun> {
    return this.transport.postOnce(path`/workflows/${name}/runs`, request, options);
  }
}

const FIRST_POLL_MS = 20;
const LONGEST_POLL_MS = 2000;

export class WorkflowRuns extends Listing<WorkflowRunSummary, WorkflowRunQuery> {
  protected readonly route = '/workflow-runs';

  get(id: string, options?: CallOptions): Promise<WorkflowRun> {
    return this.transport.request('GET', path`/workflow-runs/${id}`, options);
  }

  /** Polls until the run has ended, through any outage. Only `completed` is success. */
  async wait(id: string, { signal }: CallOptions = {}): Promise<WorkflowRun> {
    const patiently = { signal, retrySeconds: Infinity };
    let run = await this.get(id, { signal });
    for (let ms = FIRST_POLL_MS; run.status === 'running'; ms = Math.min(ms * 1.3, LONGEST_POLL_MS)) {
      await pause(ms, signal);
      run = await this.get(id, patiently);
    }
    return run;
  }

  cancel(id: string, options?: CallOptions): Promise<WorkflowRun> {
    return this.transport.request('POST', path`/workflow-runs/${id}/cancel`, options);
  }
}

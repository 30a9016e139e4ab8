import { path, Resource } from '../transport/transport.js';
import type { CallOptions, Page } from '../transport/transport.js';
import type { WorkUnit, YesOrNo } from './workflows.js';

export interface Agent {
  name: string;
  agent_name_sha256: string;
  competencies: string[];
}

export interface RankedAgent extends Agent {
  /** Estimated accuracy, on work that is good half the time. */
  trust: number;
  /** The standard deviation of that estimate. */
  doubt: number;
  answers: number;
}

/** The agents that produce and review a workflow's work. */
export class Agents extends Resource {
  register(body: { name: string; competencies?: string[] }, options?: CallOptions): Promise<Agent> {
    return this.transport.request('POST', '/agents', { ...options, body, repeatable: true });
  }

  /** Strongest first. */
  rank(
    query?: { competency?: string; limit?: number; offset?: number },
    options?: CallOptions,
  ): Promise<Page<RankedAgent>> {
    return this.transport.request('GET', '/agents', { ...options, query });
  }
}

export class WorkUnits extends Resource {
  get(id: string, options?: CallOptions): Promise<WorkUnit> {
    return this.transport.request('GET', path`/work-units/${id}`, options);
  }

  /** Whom to ask next about this work, best first. */
  candidates(id: string, options?: CallOptions): Promise<Page<RankedAgent>> {
    return this.transport.request('GET', path`/work-units/${id}/candidates`, options);
  }

  /** Tells the decision engine what was really true, so that it learns whom to trust. */
  reportOutcome(id: string, truth: YesOrNo, options?: CallOptions): Promise<WorkUnit> {
    return this.transport.request('POST', path`/work-units/${id}/outcome`, { ...options, body: { truth } });
  }
}

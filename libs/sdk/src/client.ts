import { Agents, WorkUnits } from './resources/agents.js';
import { Chains } from './resources/chains.js';
import { Deliveries } from './resources/deliveries.js';
import { Feedback } from './resources/feedback.js';
import { Keys } from './resources/keys.js';
import { Templates } from './resources/templates.js';
import { WorkflowRuns, Workflows } from './resources/workflows.js';
import { streamEvents } from './reviews/events.js';
import type { StreamEvent, StreamOptions } from './reviews/events.js';
import type { Outcome } from './reviews/outcome.js';
import { Reviews } from './reviews/reviews.js';
import type { Payload, Review, ReviewRequest } from './reviews/types.js';
import { follow } from './reviews/waiting.js';
import type { WaitOptions } from './reviews/waiting.js';
import { Transport } from './transport/transport.js';
import type { ClientOptions, RequestOptions } from './transport/transport.js';

export interface ReviewOptions<T extends object> extends WaitOptions<T> {
  /** Called once the request is stored, before the wait. */
  onCreated?: (review: Review<T>) => unknown;
}

export class Countersign {
  readonly reviews: Reviews;
  readonly chains: Chains;
  readonly templates: Templates;
  readonly keys: Keys;
  readonly deliveries: Deliveries;
  readonly feedback: Feedback;
  readonly workflows: Workflows;
  readonly workflowRuns: WorkflowRuns;
  readonly agents: Agents;
  readonly workUnits: WorkUnits;
  private readonly transport: Transport;

  constructor(options: ClientOptions = {}) {
    const transport = (this.transport = new Transport(options));
    this.reviews = new Reviews(transport);
    this.chains = new Chains(transport);
    this.templates = new Templates(transport);
    this.keys = new Keys(transport);
    this.deliveries = new Deliveries(transport);
    this.feedback = new Feedback(transport);
    this.workflows = new Workflows(transport);
    this.workflowRuns = new WorkflowRuns(transport);
    this.agents = new Agents(transport);
    this.workUnits = new WorkUnits(transport);
  }

  get url(): string {
    return this.transport.url;
  }

  /** Submits, and waits for the outcome of the whole request. Aborting ends the wait and leaves the review open. */
  async review<T extends object = Payload>(
    request: ReviewRequest<T>,
    options: ReviewOptions<T> = {},
  ): Promise<Outcome<T>> {
    const review = await this.reviews.create(request, { signal: options.signal });
    await options.onCreated?.(review);
    return follow(this.transport, review, options);
  }

  /** The outcome of a request that was submitted earlier, by any process. */
  async wait<T extends object = Payload>(id: string, options: WaitOptions<T> = {}): Promise<Outcome<T>> {
    return follow(this.transport, await this.reviews.get<T>(id, { signal: options.signal }), options);
  }

  events(options: StreamOptions = {}): AsyncGenerator<StreamEvent> {
    return streamEvents(this.transport, options);
  }

  /** Any other route under `/api/v1`, with the same authentication, exact JSON and retries. */
  request<T = unknown>(method: string, route: string, options?: RequestOptions): Promise<T> {
    return this.transport.request(method, route, options);
  }
}

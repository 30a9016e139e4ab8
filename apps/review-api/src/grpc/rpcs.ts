export interface Rpc {
  /** The REST route that does the work, and so sets the scope and the validation. */
  route: string;
  /** The response's field that holds the route's answer. Without one, the response is that answer. */
  into?: string;
}

/** By service and method, as in the proto. Request fields that the route's path names go to the path. */
export const RPCS: Record<string, Record<string, Rpc>> = {
  ReviewService: {
    CreateReview: { route: 'POST /api/v1/reviews', into: 'review' },
    GetReview: { route: 'GET /api/v1/reviews/:id', into: 'review' },
    ListReviews: { route: 'GET /api/v1/reviews' },
    WaitReview: { route: 'GET /api/v1/reviews/:id/wait', into: 'review' },
    DecideReview: { route: 'POST /api/v1/reviews/:id/decide', into: 'review' },
    RequestChanges: { route: 'POST /api/v1/reviews/:id/retry', into: 'review' },
    ResubmitReview: { route: 'PUT /api/v1/reviews/:id', into: 'review' },
    CancelReview: { route: 'POST /api/v1/reviews/:id/cancel', into: 'review' },
    RedeemReview: { route: 'POST /api/v1/reviews/:id/redeem', into: 'review' },
    // A stream is open to whoever could get a ticket for it.
    StreamEvents: { route: 'POST /api/v1/events/ticket' },
  },
  ChainService: {
    CreateChainRun: { route: 'POST /api/v1/chain-runs', into: 'run' },
    GetChainRun: { route: 'GET /api/v1/chain-runs/:id', into: 'run' },
    ListChainRuns: { route: 'GET /api/v1/chain-runs' },
    AbortChainRun: { route: 'POST /api/v1/chain-runs/:id/abort', into: 'run' },
  },
  WorkflowService: {
    StartWorkflowRun: { route: 'POST /api/v1/workflows/:name/runs', into: 'run' },
    GetWorkflowRun: { route: 'GET /api/v1/workflow-runs/:id', into: 'run' },
    ListWorkflowRuns: { route: 'GET /api/v1/workflow-runs' },
    CancelWorkflowRun: { route: 'POST /api/v1/workflow-runs/:id/cancel', into: 'run' },
    RankAgents: { route: 'GET /api/v1/agents' },
    RankCandidates: { route: 'GET /api/v1/work-units/:id/candidates' },
  },
};

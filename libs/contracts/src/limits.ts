export const LIMITS = {
  nesting: 64,
  fields: 200,
  chainSteps: 50,
  subscriptions: 50,
  agents: 10_000,
  pageSize: 100,
  /** Counts and offsets stop here; cursors go deeper. */
  total: 10_000,
  waitSeconds: 300,
  deadlineSeconds: 366 * 24 * 3600,
} as const;

export const LIMITS = {
  sourceBytes: 256 * 1024,
  /** Brackets of any kind open at once. */
  nesting: 32,
  /** Calls and asks, branches included. */
  steps: 100,
  /** In one condition. Checking that it can hold is exponential in this number. */
  comparisons: 10,
  reviews: 50,
  competencies: 20,
  textLength: 200,
  deadlineDays: 365,
  version: 1_000_000,
  errors: 20,
} as const;

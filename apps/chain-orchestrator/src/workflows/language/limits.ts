import { MAX_UNIT_COMPETENCIES } from '@countersign/contracts';

export const LIMITS = {
  sourceBytes: 256 * 1024,
  /** Brackets of any kind open at once. */
  nesting: 32,
  /** Calls and asks, branches included. */
  steps: 100,
  /** In one condition. Checking that it can hold is exponential in this number. */
  comparisons: 10,
  reviews: 50,
  /** Over all its calls, so that a whole run fits in one broker message. */
  totalReviews: 1000,
  competencies: MAX_UNIT_COMPETENCIES,
  textLength: 200,
  deadlineDays: 365,
  version: 1_000_000,
  errors: 20,
} as const;

import type { Scope } from '@countersign/contracts';

/** Reviewers read runs and their evidence with `reviews:read`; agents with `workflows:run`. */
export const RUN_READERS: Scope[] = ['reviews:read', 'workflows:run'];

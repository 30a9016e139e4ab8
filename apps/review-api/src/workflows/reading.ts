import { accepted } from '@countersign/contracts';
import { lacking, may } from '../access/caller.js';
import type { Caller } from '../access/caller.js';

/** Reviewers read runs and their evidence with `reviews:read`; agents with `workflows:run`. */
export function asReader(caller: Caller): Caller {
  if (!may(caller, 'reviews:read')) accepted(lacking(caller, 'workflows:run'));
  return caller;
}

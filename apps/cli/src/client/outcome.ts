import type { Outcome } from '@countersign/sdk';
import { EXIT } from './session.js';
import type { Session } from './session.js';
import { remark } from './terminal.js';

const ENDINGS: Record<Outcome['status'], [exitCode: number, words: string]> = {
  approved: [EXIT.ok, 'Approved'],
  rejected: [EXIT.rejected, 'Rejected'],
  vetoed: [EXIT.rejected, 'Vetoed'],
  // It closes a monitored action, and authorises nothing further.
  confirmed: [EXIT.expired, 'Confirmed'],
  expired: [EXIT.expired, 'Closed without a decision'],
  changes_requested: [EXIT.changesRequested, 'Changes were requested'],
};

export const OUTCOME_HELP = `
Exit codes:
  0 approved   2 rejected   3 expired or cancelled   4 changes requested
  1 error      5 server unreachable                  6 key refused`;

/** Only an approved value reaches standard output, and only an approval exits 0. */
export function report(session: Session, outcome: Outcome): void {
  const [exitCode, words] = ENDINGS[outcome.status];
  const { decided_by, feedback, was_edited } = outcome.review;
  const how = outcome.status === 'expired' ? ` (${outcome.reason})` : decided_by ? ` by ${decided_by}` : '';
  if (!session.json)
    remark(`${words}${how}${was_edited ? ', with edits' : ''}${feedback ? `: ${feedback}` : '.'}`);
  session.show(outcome, outcome.authorized ? [session.sdk.stringifyJson(outcome.value)] : []);
  process.exitCode = exitCode;
}

import type { Evidence, LoggedEvent } from './history.js';

const REVIEW_ENDINGS = ['review.decided', 'review.closed'];
const CHAIN_ENDINGS = ['chain.completed', 'chain.rejected', 'chain.aborted'];
const STREAMED = ['review.opened', ...REVIEW_ENDINGS, ...CHAIN_ENDINGS];

function groupBy<T>(items: T[], key: (item: T) => string) {
  const groups = new Map<string, T[]>();
  for (const item of items) if (!groups.get(key(item))?.push(item)) groups.set(key(item), [item]);
  return groups;
}

const streamsWith = (log: LoggedEvent[], ...types: string[]) =>
  groupBy(
    log.filter(({ type }) => types.includes(type)),
    ({ stream }) => stream,
  );

function* acknowledged({ log, reviews, chains, workflows, answers }: Evidence) {
  const created = [
    ['review', reviews, log.filter(({ origin }) => origin === 'agent')],
    ['chain', chains.map(({ id }) => id), log.filter(({ type }) => type === 'chain.started')],
    ['workflow', workflows, log.filter(({ type }) => type === 'workflow_run.started')],
  ] as const;
  for (const [kind, ids, events] of created) {
    const [told, stored] = [new Set(ids), new Set(events.map(({ stream }) => stream))];
    for (const id of told) if (!stored.has(id)) yield `${kind} ${id} is not in the log`;
    // Each create is repeated until it is acknowledged, so one that nobody knows of is a duplicate.
    for (const id of stored) if (!told.has(id)) yield `${kind} ${id} was never acknowledged`;
  }
  const endings = streamsWith(log, ...REVIEW_ENDINGS);
  for (const { reviewId, outcome } of answers) {
    const stored = endings.get(reviewId)?.[0].outcome;
    if (stored !== outcome) yield `review ${reviewId} was acknowledged as ${outcome}; the log has ${stored}`;
  }
}

function* oneDecision({ log }: Evidence) {
  const endings = streamsWith(log, ...REVIEW_ENDINGS);
  for (const { stream, origin } of log.filter(({ type }) => type === 'review.opened')) {
    const count = endings.get(stream)?.length ?? 0;
    // Nobody answers the decision engine's spot checks.
    if (count > 1 || (count === 0 && origin !== 'system')) yield `review ${stream} ended ${count} times`;
  }
}

function* delivered({ log, reviews, chains, calls }: Evidence) {
  const callsAbout = groupBy(calls, ({ about }) => about);
  const endings = streamsWith(log, ...REVIEW_ENDINGS, ...CHAIN_ENDINGS);
  for (const id of [...reviews, ...chains.map((chain) => chain.id)]) {
    const [ending] = endings.get(id) ?? [];
    const got = callsAbout.get(id) ?? [];
    if (ending && !got.some(({ accepted }) => accepted)) yield `the end of ${id} was never delivered`;
    const stored = ending?.outcome ?? ending?.type;
    if (got.some(({ outcome }) => outcome !== stored)) yield `a receiver heard that ${id} was not ${stored}`;
  }
  for (const [about, got] of callsAbout) {
    if (new Set(got.map(({ id }) => id)).size > 1) yield `${about} was sent under several ids`;
    if (new Set(got.map(({ digest }) => digest)).size > 1) yield `${about} was sent with several bodies`;
  }
}

function* runsEnd({ log, chains, workflows, parked }: Evidence) {
  const endings = streamsWith(log, ...CHAIN_ENDINGS, 'workflow_run.ended');
  const ends = (id: string) => (endings.get(id) ?? []).map(({ type, outcome }) => outcome ?? type).join();
  for (const { id, expected } of chains)
    if (ends(id) !== `chain.${expected}`)
      yield `chain ${id} should be ${expected} once, and has [${ends(id)}]`;
  // Every reviewer says yes, so the engine either accepts the work or runs out of rounds.
  for (const id of workflows)
    if (!['completed', 'halted'].includes(ends(id))) yield `workflow ${id} has the endings [${ends(id)}]`;
  for (const stream of parked) yield `parked: ${stream}`;
}

function* streamsInOrder({ log, readers }: Evidence) {
  for (const [reader, { from, ids }] of readers.entries()) {
    const backwards = ids.findIndex((id, index) => id <= (ids[index - 1] ?? from));
    if (backwards >= 0) yield `reader ${reader} got ${ids[backwards]} after ${ids[backwards - 1]}`;
    const seen = new Set(ids);
    for (const { position, type } of log)
      if (position > from && STREAMED.includes(type) && !seen.has(position))
        yield `reader ${reader} missed ${type} at ${position}`;
  }
}

function* logVerifies({ log, audit }: Evidence) {
  const gap = log.findIndex(({ position }, index) => position !== index + 1);
  if (gap >= 0) yield `position ${gap + 1} is missing`;
  if (!audit.verified) yield audit.output;
}

const GUARANTEES = {
  'every acknowledged command is there': acknowledged,
  'one final decision for each review': oneDecision,
  'each ending is delivered under one id': delivered,
  'no run is stuck or ended twice': runsEnd,
  'every reader saw its events in order': streamsInOrder,
  'the audit log verifies': logVerifies,
  'no fault shows as a bug': ({ surprises, errors }: Evidence) => [...surprises, ...errors],
};

/** The guarantees that were broken, each with its count and first few cases. Empty if all held. */
export function check(evidence: Evidence) {
  const found = Object.entries(GUARANTEES).map(([name, rule]) => [name, [...rule(evidence)]] as const);
  return Object.fromEntries(
    found
      .filter(([, cases]) => cases.length > 0)
      .map(([name, cases]) => [name, { count: cases.length, first: cases.slice(0, 5) }]),
  );
}

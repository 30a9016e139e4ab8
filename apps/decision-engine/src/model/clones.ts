import type { Limits } from './limits.js';
import { RecentMap } from './recent-map.js';
import { log, max, min, sigmoid, stored } from './vectors.js';

/** Prior log-odds that two reviewers are one voice under two names. */
const CLONE_LOG_ODDS = -5;
/** How often a clone repeats its twin instead of answering for itself. */
const COPY_RATE = 0.97;
/** Two honest reviewers agree at least this often, so unless an answer looks wrong, sharing it proves little. */
const HONEST_AGREEMENT = 0.7;
const LOOKS_WRONG_BELOW = 0.4;
/** Evidence is capped both ways, so that a pair can become, or stop being, clones. */
const EVIDENCE_CAP = 12;

export type ClonesState = [pair: string, evidence: number][];

const pairKey = (one: string, other: string): string =>
  one < other ? `${one.length}:${one}${other}` : `${other.length}:${other}${one}`;

/** Finds pairs that agree more than their skill and the units' difficulty can explain. */
export class Clones {
  private readonly pairs: RecentMap<{ evidence: number }>;

  constructor(limits: Limits, state: ClonesState = []) {
    this.pairs = new RecentMap(
      limits.pairs,
      state.map(([pair, evidence]) => [pair, { evidence }]),
    );
  }

  /** The chance that two reviewers are one voice; 0 unless their record points that way. */
  overlap(one: string, other: string): number {
    if (one === other) return 1;
    const evidence = this.pairs.get(pairKey(one, other))?.evidence ?? 0;
    return evidence > 0 ? sigmoid(CLONE_LOG_ODDS + evidence) : 0;
  }

  /** `expected` is the chance that they would have agreed if independent: shared mistakes count most. */
  observe(one: string, other: string, agreed: boolean, expected: number): void {
    const pair = this.pairs.touch(pairKey(one, other), () => ({ evidence: 0 }));
    const innocent = expected < LOOKS_WRONG_BELOW ? expected : max(expected, HONEST_AGREEMENT);
    const ratio = 1 - COPY_RATE + (agreed ? COPY_RATE / innocent : 0);
    pair.evidence = stored(max(-EVIDENCE_CAP, min(EVIDENCE_CAP, pair.evidence + log(ratio))));
  }

  state(): ClonesState {
    return [...this.pairs].map(([pair, { evidence }]) => [pair, evidence]);
  }
}

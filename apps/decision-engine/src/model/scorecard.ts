import type { Limits } from './limits.js';
import { RecentMap } from './recent-map.js';
import type { Backing, CalibrationBin } from './types.js';
import { stored, sum } from './vectors.js';

/** Confidence runs from 0.5 to 1, in bins of 0.05. */
const BINS = 10;
const edge = (index: number): number => (BINS + index) / (2 * BINS);

type Tally = { outcomes: number; right: number; confidence: number }[];

export interface ScorecardState {
  project: Tally;
  competencies: [string, Tally][];
}

const emptyTally = (): Tally =>
  Array.from({ length: BINS }, () => ({ outcomes: 0, right: 0, confidence: 0 }));
const mean = (total: number, count: number): number | null => (count ? total / count : null);

/** Plain counts of how verdicts fared against calibrating outcomes. They are shown, never inferred from. */
export class Scorecard {
  private readonly project: Tally;
  private readonly competencies: RecentMap<Tally>;

  constructor(limits: Limits, state?: ScorecardState) {
    this.project = state?.project ?? emptyTally();
    this.competencies = new RecentMap(limits.competencies, state?.competencies);
  }

  record(competencies: readonly string[], confidence: number, right: boolean): void {
    for (const tally of [
      this.project,
      ...competencies.map((name) => this.competencies.touch(name, emptyTally)),
    ]) {
      const bin = tally.findLast((_, index) => confidence >= edge(index));
      if (!bin) continue;
      bin.outcomes += 1;
      bin.right += Number(right);
      bin.confidence = stored(bin.confidence + confidence);
    }
  }

  /** Of several competencies, the one with fewest outcomes speaks. */
  backing(competencies: readonly string[]): Backing {
    return competencies
      .map((name) => {
        const tally = this.competencies.get(name) ?? [];
        const outcomes = sum(tally.map((bin) => bin.outcomes));
        return { outcomes, accuracy: mean(sum(tally.map((bin) => bin.right)), outcomes) };
      })
      .reduce((least, next) => (next.outcomes < least.outcomes ? next : least));
  }

  bins(competency?: string): CalibrationBin[] {
    const tally = competency === undefined ? this.project : this.competencies.get(competency);
    return (tally ?? emptyTally()).map(({ outcomes, right, confidence }, index) => ({
      from: edge(index),
      to: edge(index + 1),
      outcomes,
      accuracy: mean(right, outcomes),
      meanConfidence: mean(confidence, outcomes),
    }));
  }

  state(): ScorecardState {
    return { project: this.project, competencies: [...this.competencies] };
  }
}

import { belief, file, observations, openSlot, type Dossier, type Slot } from './dossier.js';
import type { Limits } from './limits.js';
import type { Panel } from './panel.js';
import { RecentMap } from './recent-map.js';
import type { TrackRecord } from './types.js';
import { blend, dot, log, max, min, normalised, type Vector } from './vectors.js';

/**
 * How often work may deserve a yes. The two ends stand for a stream that is all one way: without them, the
 * only explanation for endless yeses would be that every reviewer is a rubber stamp.
 */
const RATES = [0.002, 0.1, 0.15, 0.22, 0.3, 0.4, 0.5, 0.6, 0.7, 0.78, 0.85, 0.9, 0.998];
const RATE_PRIOR = normalised([2, 1, 1, 2, 3, 5, 8, 5, 3, 2, 1, 1, 2]);
/** No record counts for more than 9 to 1 in a verdict, so that answers can outweigh it. */
const LEAST_PRIOR = 0.1;
/** The prior chance that a producer is like the others whose work these reviewers see. */
const TYPICAL_PRODUCER = 0.8;

export interface BaseRatesState {
  project: Dossier;
  producers: [string, Dossier][];
}

export interface RateSlots {
  project: Slot;
  producer: { agent: string; slot: Slot } | null;
}

type Origin = Pick<Panel, 'competencies' | 'producer' | 'producerCompetencies'>;

/** How often work deserves a yes: by reviewer competency, and by producer and producer competency. */
export class BaseRates {
  private readonly project: Dossier;
  private readonly producers: RecentMap<Dossier>;

  constructor(
    private readonly limits: Limits,
    state?: BaseRatesState,
  ) {
    this.project = state?.project ?? [];
    this.producers = new RecentMap(limits.producers, state?.producers);
  }

  yesRate({ competencies, producer, producerCompetencies }: Origin): number {
    const usual = belief(this.project, competencies, RATE_PRIOR);
    if (producer === null) return dot(usual, RATES);
    const prior = blend(RATE_PRIOR, usual, TYPICAL_PRODUCER);
    return dot(belief(this.producers.get(producer) ?? [], producerCompetencies, prior), RATES);
  }

  priorYes(origin: Origin): number {
    return min(1 - LEAST_PRIOR, max(LEAST_PRIOR, this.yesRate(origin)));
  }

  trackRecord(producer: string, competencies: readonly string[]): TrackRecord {
    const dossier = this.producers.get(producer) ?? [];
    return {
      yesRate: dot(belief(dossier, competencies, RATE_PRIOR), RATES),
      units: observations(dossier, competencies),
    };
  }

  open({ competencies, producer, producerCompetencies }: Origin, serial: number): RateSlots {
    const project = openSlot(this.project, competencies, serial, this.limits.competencies);
    if (producer === null) return { project, producer };
    const dossier = this.producers.touch(producer, () => []);
    const slot = openSlot(dossier, producerCompetencies, serial, this.limits.competenciesPerAgent);
    return { project, producer: { agent: producer, slot } };
  }

  /** `support` is the chance of yes that a unit's own evidence gives from even odds. */
  file({ project, producer }: RateSlots, support: number, sign: 1 | -1): void {
    const logLikelihood: Vector = RATES.map((rate) => log(rate * support + (1 - rate) * (1 - support)));
    file(this.project, project, logLikelihood, sign);
    if (producer) file(this.producers.get(producer.agent) ?? [], producer.slot, logLikelihood, sign);
  }

  state(): BaseRatesState {
    return { project: this.project, producers: [...this.producers] };
  }
}

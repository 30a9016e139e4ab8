import { BaseRates, type BaseRatesState } from './base-rates.js';
import { Calibration } from './calibration.js';
import { Clones, type ClonesState } from './clones.js';
import type { Dossier } from './dossier.js';
import { evidenceForYes, voicesOf } from './inference.js';
import { Learning, type StudiedUnit } from './learning.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import { competencySet, exclusions, panelOf } from './panel.js';
import { Reviewers, type ReviewersState } from './reviewers.js';
import { Scorecard, type ScorecardState } from './scorecard.js';
import type {
  Answer,
  Assessment,
  CalibrationBin,
  Outcome,
  RankedAgent,
  TrackRecord,
  WeighedReview,
  WorkUnit,
} from './types.js';

/** Raise this with any change that alters a result or the snapshot's shape. */
export const MODEL_VERSION = 1;

/** Plain JSON, in which the order of an object's keys does not matter. */
export interface Snapshot {
  version: number;
  limits: Limits;
  serial: number;
  reviewers: ReviewersState;
  baseRates: BaseRatesState;
  clones: ClonesState;
  calibration: Dossier;
  scorecard: ScorecardState;
  recent: StudiedUnit[];
}

/** Standard deviations of optimism when choosing whom to ask. */
const BENEFIT_OF_DOUBT = 0.7;

const sign = (answer: Answer): number => (answer === 'yes' ? 1 : -1);

/**
 * One project's model. Only `learn` and `reportOutcome` change it, and the same calls in the same order
 * always give the same state. Neither drops repeats: fold each closed unit and each outcome in once.
 */
export class DecisionModel {
  private serial: number;
  private readonly reviewers: Reviewers;
  private readonly baseRates: BaseRates;
  private readonly clones: Clones;
  private readonly calibration: Calibration;
  private readonly scorecard: Scorecard;
  private readonly learning: Learning;

  private constructor(
    private readonly limits: Limits,
    state?: Snapshot,
  ) {
    this.serial = state?.serial ?? 0;
    this.reviewers = new Reviewers(limits, state?.reviewers);
    this.baseRates = new BaseRates(limits, state?.baseRates);
    this.clones = new Clones(limits, state?.clones);
    this.calibration = new Calibration(limits, state?.calibration);
    this.scorecard = new Scorecard(limits, state?.scorecard);
    this.learning = new Learning(this.reviewers, this.baseRates, this.clones, state?.recent);
  }

  static create(limits: Partial<Limits> = {}): DecisionModel {
    return new DecisionModel({ ...DEFAULT_LIMITS, ...limits });
  }

  /** Throws on another version's snapshot: refold the log instead. */
  static restore(snapshot: Snapshot): DecisionModel {
    if (snapshot.version !== MODEL_VERSION) {
      throw new Error(`The snapshot is of model version ${snapshot.version}, not ${MODEL_VERSION}`);
    }
    const state = structuredClone(snapshot);
    return new DecisionModel(state.limits, state);
  }

  snapshot(): Snapshot {
    return structuredClone({
      version: MODEL_VERSION,
      limits: this.limits,
      serial: this.serial,
      reviewers: this.reviewers.state(),
      baseRates: this.baseRates.state(),
      clones: this.clones.state(),
      calibration: this.calibration.state(),
      scorecard: this.scorecard.state(),
      recent: this.learning.state(),
    });
  }

  assess(unit: WorkUnit): Assessment {
    const panel = panelOf(unit);
    const voices = voicesOf(panel, this.reviewers, this.clones);
    const priorYes = this.baseRates.priorYes(panel);
    const inferred = Math.log(priorYes / (1 - priorYes)) + evidenceForYes(voices);
    const leaning: Answer = inferred > 0 ? 'yes' : 'no';
    // A record or a reputation may cast doubt on a unanimous panel, but never overrules it.
    const voiced = voices.some(({ answer }) => answer === leaning);
    const logOdds = voiced ? inferred : 0;
    const excluded = exclusions(unit);
    const reviews = unit.reviews.map(({ agent, answer }, index): WeighedReview => {
      const voice = excluded[index] ? undefined : voices.find((candidate) => candidate.agent === agent);
      return {
        agent,
        answer,
        excluded: excluded[index] ?? null,
        trust: this.reviewers.profile(agent, panel.competencies).trust,
        independence: voice?.independence ?? 0,
        weight: voice ? sign(answer) * evidenceForYes([voice]) : 0,
      };
    });
    return {
      verdict: voiced ? leaning : (voices[0]?.answer ?? 'no'),
      confidence: this.calibration.confidence(logOdds, panel.competencies),
      logOdds,
      priorYes,
      reviews,
      backing: this.scorecard.backing(panel.competencies),
    };
  }

  /** Learns from a unit that has resolved or halted. */
  learn(unitId: string, unit: WorkUnit): void {
    this.learning.closeUnit(unitId, panelOf(unit), ++this.serial);
  }

  reportOutcome({ unitId, unit, truth, closing }: Outcome): void {
    const panel = panelOf(unit);
    this.learning.revealTruth(unitId, panel, ++this.serial, truth);
    if (!closing) return;
    this.calibration.observe(sign(truth) * closing.logOdds, panel.competencies, this.serial);
    this.scorecard.record(panel.competencies, closing.confidence, closing.verdict === truth);
  }

  /** The agents by trust in these competencies, strongest first; ties keep their order. */
  rank(agents: readonly string[], competencyNames?: readonly string[]): RankedAgent[] {
    const competencies = competencySet(competencyNames);
    return agents
      .map((agent) => {
        const { trust, doubt } = this.reviewers.profile(agent, competencies);
        const answers = competencyNames?.length
          ? this.reviewers.answers(agent, competencies)
          : this.reviewers.allAnswers(agent);
        return { agent, trust, doubt, answers };
      })
      .sort((one, other) => other.trust - one.trust);
  }

  /**
   * Whom to ask next about a unit, best first. The little known get the benefit of the doubt, so that they
   * become known. Those already heard and the producer are left out, and their clones sink.
   */
  recommend(agents: readonly string[], unit: WorkUnit): RankedAgent[] {
    const taken = unit.reviews.map(({ agent }) => agent).concat(unit.producer ?? []);
    const free = agents.filter((agent) => !taken.includes(agent));
    return this.rank(free, unit.reviewerCompetencies)
      .map((ranked) => {
        const overlap = Math.max(0, ...taken.map((other) => this.clones.overlap(ranked.agent, other)));
        return { ranked, promise: (ranked.trust + BENEFIT_OF_DOUBT * ranked.doubt - 0.5) * (1 - overlap) };
      })
      .sort((one, other) => other.promise - one.promise)
      .map(({ ranked }) => ranked);
  }

  trackRecord(producer: string, competencyNames?: readonly string[]): TrackRecord {
    return this.baseRates.trackRecord(producer, competencySet(competencyNames));
  }

  /** Stated confidence against measured accuracy, for one reviewer competency or the whole project. */
  calibrationBins(competency?: string): CalibrationBin[] {
    return this.scorecard.bins(competency);
  }
}

import { belief, file, observations, openSlot, type Dossier, type Slot } from './dossier.js';
import type { Limits } from './limits.js';
import { RecentMap } from './recent-map.js';
import { KIND_PRIOR, kindLogLikelihood, profileOf, type Profile } from './response.js';
import type { Review } from './types.js';
import { normalised, plus, type Vector } from './vectors.js';

/** The built-in idea of a newcomer counts as this many of the project's own reviewers. */
const BUILT_IN_WEIGHT = 10;
/** The newcomer is refitted once a unit has closed for every so many reviewers, to keep the cost flat. */
const REFIT_REVIEWERS_PER_UNIT = 8;
const REFIT_MINIMUM_UNITS = 5;

export interface ReviewersState {
  dossiers: [string, Dossier][];
  totals: [string, { answers: number }][];
  newcomer: Vector;
  unitsSinceRefit: number;
}

/** An answer, and the impressions that the unit gave according to everything but that answer. */
export interface ReviewerLesson extends Review {
  slot: Slot;
  impressions: Vector;
}

/** Trust in each reviewer and competency, and what to expect of a newcomer to this project. */
export class Reviewers {
  private readonly dossiers: RecentMap<Dossier>;
  /** Counted apart, since an answer is filed under each competency of its unit. */
  private readonly totals: RecentMap<{ answers: number }>;
  private newcomer: Vector;
  private unitsSinceRefit: number;
  /** Derived from the state alone, so a restored model answers the same without it. */
  private profiles = new WeakMap<Dossier, { scope: string; profile: Profile }>();

  constructor(
    private readonly limits: Limits,
    state?: ReviewersState,
  ) {
    this.dossiers = new RecentMap(limits.reviewers, state?.dossiers);
    this.totals = new RecentMap(limits.reviewers, state?.totals);
    this.newcomer = state?.newcomer ?? KIND_PRIOR;
    this.unitsSinceRefit = state?.unitsSinceRefit ?? 0;
  }

  profile(agent: string, competencies: readonly string[]): Profile {
    const dossier = this.dossiers.get(agent);
    if (!dossier) return profileOf(this.newcomer);
    const scope = JSON.stringify(competencies);
    const cached = this.profiles.get(dossier);
    if (cached?.scope === scope) return cached.profile;
    const profile = profileOf(belief(dossier, competencies, this.newcomer));
    this.profiles.set(dossier, { scope, profile });
    return profile;
  }

  answers(agent: string, competencies: readonly string[]): number {
    return observations(this.dossiers.get(agent) ?? [], competencies);
  }

  allAnswers(agent: string): number {
    return this.totals.get(agent)?.answers ?? 0;
  }

  open(agent: string, competencies: readonly string[], serial: number): Slot {
    const dossier = this.dossiers.touch(agent, () => []);
    this.totals.touch(agent, () => ({ answers: 0 })).answers += 1;
    this.profiles.delete(dossier);
    return openSlot(dossier, competencies, serial, this.limits.competenciesPerAgent);
  }

  file({ agent, answer, slot, impressions }: ReviewerLesson, sign: 1 | -1): void {
    const dossier = this.dossiers.get(agent);
    if (!dossier) return;
    this.profiles.delete(dossier);
    file(dossier, slot, kindLogLikelihood(answer, normalised(impressions)), sign);
  }

  /** Empirical Bayes: a newcomer is expected to resemble the reviewers that the project already has. */
  refitNewcomerIfDue(): void {
    this.unitsSinceRefit += 1;
    const due = Math.max(REFIT_MINIMUM_UNITS, this.dossiers.size / REFIT_REVIEWERS_PER_UNIT);
    if (this.unitsSinceRefit < due) return;
    let total = KIND_PRIOR.map((chance) => chance * BUILT_IN_WEIGHT);
    for (const dossier of this.dossiers.values()) {
      const competencies = dossier.map((sheet) => sheet.competency);
      total = plus(total, belief(dossier, competencies, this.newcomer));
    }
    this.newcomer = normalised(total);
    this.unitsSinceRefit = 0;
    this.profiles = new WeakMap();
  }

  state(): ReviewersState {
    return {
      dossiers: [...this.dossiers],
      totals: [...this.totals],
      newcomer: this.newcomer,
      unitsSinceRefit: this.unitsSinceRefit,
    };
  }
}

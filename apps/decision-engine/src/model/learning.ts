// What a closed unit teaches. A lesson depends on what was believed of the unit's reviewers at the time,
// so recent units are kept and studied again: the old lesson is taken back and a better one filed.
import type { BaseRates, RateSlots } from './base-rates.js';
import type { Clones } from './clones.js';
import { evidenceForYes, impressionsWithout, voicesOf } from './inference.js';
import type { Panel } from './panel.js';
import { chanceOf, impressionPrior } from './response.js';
import type { ReviewerLesson, Reviewers } from './reviewers.js';
import type { Answer } from './types.js';
import { blend, dot, sigmoid, stored, type Vector } from './vectors.js';

/** A unit is studied again when this many others have closed after it. */
const RESTUDY_AGES = [8, 30, 100, 300];
const KEPT_UNITS = Math.max(...RESTUDY_AGES) + 1;
/**
 * Clones earn their apparent skill from each other, and that skill would then excuse their agreement. So the
 * agreement expected of independent reviewers is moved this far toward what chance alone gives.
 */
const SKILL_DISCOUNT = 0.15;

export interface StudiedUnit extends Panel {
  id: string;
  reviews: ReviewerLesson[];
  rateSlots: RateSlots;
  /** The chance of yes from even odds, as last filed. */
  support: number;
  truth: Answer | null;
}

export class Learning {
  constructor(
    private readonly reviewers: Reviewers,
    private readonly baseRates: BaseRates,
    private readonly clones: Clones,
    private readonly recent: StudiedUnit[] = [],
  ) {}

  closeUnit(id: string, panel: Panel, serial: number): void {
    const unit = this.open(id, panel, serial, null);
    this.study(unit);
    this.watchForClones(unit);
    this.recent.push(unit);
    this.recent.splice(0, this.recent.length - KEPT_UNITS);
    for (const age of RESTUDY_AGES) {
      const earlier = this.recent.at(-1 - age);
      if (earlier) this.restudy(earlier);
    }
    this.reviewers.refitNewcomerIfDue();
  }

  /** A unit too old to be kept is filed anew, and its first, weaker lesson is left to fade. */
  revealTruth(id: string, panel: Panel, serial: number, truth: Answer): void {
    const kept = this.recent.findLast((unit) => unit.id === id);
    if (!kept) return this.study(this.open(id, panel, serial, truth));
    kept.truth = truth;
    this.restudy(kept);
  }

  state(): StudiedUnit[] {
    return this.recent;
  }

  private open(id: string, panel: Panel, serial: number, truth: Answer | null): StudiedUnit {
    const reviews = panel.reviews.map((review) => ({
      ...review,
      slot: this.reviewers.open(review.agent, panel.competencies, serial),
      impressions: [],
    }));
    return { ...panel, id, reviews, rateSlots: this.baseRates.open(panel, serial), support: 0.5, truth };
  }

  private study(unit: StudiedUnit): void {
    const voices = voicesOf(unit, this.reviewers, this.clones);
    const known = unit.truth === null ? null : Number(unit.truth === 'yes');
    const prior = impressionPrior(known ?? this.baseRates.yesRate(unit));
    const impressions = voices.map((voice): Vector => impressionsWithout(voice, voices, prior).map(stored));
    unit.reviews = unit.reviews.map((lesson, index) => ({
      ...lesson,
      impressions: impressions[index] ?? prior,
    }));
    unit.support = known ?? stored(sigmoid(evidenceForYes(voices)));
    this.file(unit, 1);
  }

  private restudy(unit: StudiedUnit): void {
    this.file(unit, -1);
    this.study(unit);
  }

  private file(unit: StudiedUnit, sign: 1 | -1): void {
    for (const lesson of unit.reviews) this.reviewers.file(lesson, sign);
    this.baseRates.file(unit.rateSlots, unit.support, sign);
  }

  private watchForClones(unit: StudiedUnit): void {
    const { reviews, competencies } = unit;
    const anyUnit = impressionPrior(this.baseRates.yesRate(unit));
    reviews.forEach(({ agent, answer, impressions }, index) => {
      const { curve } = this.reviewers.profile(agent, competencies);
      const yesChance = dot(blend(impressions, anyUnit, SKILL_DISCOUNT), curve);
      for (const earlier of reviews.slice(0, index)) {
        this.clones.observe(agent, earlier.agent, answer === earlier.answer, chanceOf(answer, yesChance));
      }
    });
  }
}

// How answers come about: a two-parameter item response model. A unit gives all its reviewers the same
// impression, from "plainly no" to "plainly yes", and each kind of reviewer turns that into an answer.
// Because the impression is shared and can mislead, each further agreeing answer adds less.
import type { Answer } from './types.js';
import { blend, dot, log, max, normalised, sigmoid, sqrt, type Vector } from './vectors.js';

const IMPRESSIONS = [-1.8, -1.1, -0.6, -0.2, 0.2, 0.6, 1.1, 1.8];
/** The impressions that good work gives: mostly clear, sometimes borderline, rarely misleading. */
export const IF_YES: Vector = normalised([0.0001, 0.0002, 0.001, 0.013, 0.076, 0.25, 0.45, 0.21]);
export const IF_NO: Vector = IF_YES.toReversed();

/** From a liar, through a guesser, to an expert. */
const SKILLS = [-2, 0, 0.6, 1.2, 2, 3.2, 5];
const SKILL_PRIOR = [0.02, 0.16, 0.2, 0.22, 0.2, 0.13, 0.07];
/** From nearly always no to nearly always yes. */
const LEANS = [-4, -1.7, -0.75, 0, 0.75, 1.7, 4];
const LEAN_PRIOR = [0.02, 0.1, 0.23, 0.3, 0.23, 0.1, 0.02];
/** Anyone presses the wrong button now and then. */
const SLIP = 0.01;

/** For each kind of reviewer, the chance of a yes at each impression. */
const KINDS = SKILLS.flatMap((skill) =>
  LEANS.map((lean) =>
    IMPRESSIONS.map((impression) => SLIP + (1 - 2 * SLIP) * sigmoid(skill * impression + lean)),
  ),
);
const YES_BY_IMPRESSION = IMPRESSIONS.map((_, index) => KINDS.map((curve) => curve[index] ?? 0));
const ACCURACIES = KINDS.map((curve) => (dot(IF_YES, curve) + 1 - dot(IF_NO, curve)) / 2);
const SQUARED_ACCURACIES = ACCURACIES.map((accuracy) => accuracy * accuracy);

export const KIND_PRIOR: Vector = normalised(
  SKILL_PRIOR.flatMap((skill) => LEAN_PRIOR.map((lean) => skill * lean)),
);

/** What a belief about a reviewer's kind comes to. */
export interface Profile {
  /** The chance of a yes at each impression. */
  curve: Vector;
  trust: number;
  doubt: number;
}

export function profileOf(kinds: Vector): Profile {
  const trust = dot(kinds, ACCURACIES);
  return {
    curve: YES_BY_IMPRESSION.map((column) => dot(kinds, column)),
    trust,
    doubt: sqrt(max(0, dot(kinds, SQUARED_ACCURACIES) - trust * trust)),
  };
}

export const chanceOf = (answer: Answer, yesChance: number): number =>
  answer === 'yes' ? yesChance : 1 - yesChance;

export const impressionPrior = (yesRate: number): Vector => blend(IF_NO, IF_YES, yesRate);

/** How well each kind of reviewer explains an answer to a unit that gave these impressions. */
export function kindLogLikelihood(answer: Answer, impressions: Vector): Vector {
  return KINDS.map((curve) => log(chanceOf(answer, dot(impressions, curve))));
}

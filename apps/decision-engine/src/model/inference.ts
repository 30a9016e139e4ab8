// Bayes' rule for one unit, given what is believed about its reviewers.
import type { Clones } from './clones.js';
import type { Panel } from './panel.js';
import { chanceOf, IF_NO, IF_YES, type Profile } from './response.js';
import type { Reviewers } from './reviewers.js';
import type { Review } from './types.js';
import { at, log, plus, posterior, sum, type Vector, zeros } from './vectors.js';

export interface Voice extends Review {
  profile: Profile;
  /** With each voice of the panel, itself included. */
  overlaps: Vector;
  independence: number;
  /** Of the answer at each impression, scaled by its independence. */
  logLikelihood: Vector;
}

export function voicesOf({ reviews, competencies }: Panel, reviewers: Reviewers, clones: Clones): Voice[] {
  return reviews.map(({ agent, answer }) => {
    const profile = reviewers.profile(agent, competencies);
    const overlaps = reviews.map((other) => clones.overlap(agent, other.agent));
    const independence = 1 / sum(overlaps);
    const logLikelihood = profile.curve.map((yes) => independence * log(chanceOf(answer, yes)));
    return { agent, answer, profile, overlaps, independence, logLikelihood };
  });
}

/** How far these voices move the log-odds of yes. */
export function evidenceForYes(voices: readonly Voice[]): number {
  const joint = jointLogLikelihood(voices, []);
  return posterior(IF_YES, joint).logEvidence - posterior(IF_NO, joint).logEvidence;
}

/** The unit's impression by everyone but one voice and its clones, so that nobody vouches for itself. */
export function impressionsWithout(voice: Voice, voices: readonly Voice[], prior: Vector): Vector {
  return posterior(prior, jointLogLikelihood(voices, voice.overlaps)).belief;
}

function jointLogLikelihood(voices: readonly Voice[], muted: Vector): Vector {
  return voices.reduce(
    (total, voice, index) => plus(total, voice.logLikelihood, 1 - at(muted, index)),
    zeros(IF_YES.length),
  );
}

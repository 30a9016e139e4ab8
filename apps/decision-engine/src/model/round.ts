import type { Assessment } from './types.js';

export interface Requirements {
  minimumReviews: number;
  minimumConfidence: number;
  maximumReviews: number;
}

/** `continue`: too few reviews to judge. `add_review`: enough reviews, too little confidence. */
export type RoundDecision = 'resolve' | 'continue' | 'add_review' | 'halt';

/**
 * What to do after a round of a gated step. An excluded answer uses up a round but does not count toward
 * the minimum, and nothing resolves without an answer that counts.
 */
export function decideRound(
  { confidence, reviews }: Pick<Assessment, 'confidence' | 'reviews'>,
  { minimumReviews, minimumConfidence, maximumReviews }: Requirements,
): RoundDecision {
  const enough = reviews.filter(({ excluded }) => !excluded).length >= Math.max(1, minimumReviews);
  if (enough && confidence >= minimumConfidence) return 'resolve';
  if (reviews.length >= maximumReviews) return 'halt';
  return enough ? 'add_review' : 'continue';
}

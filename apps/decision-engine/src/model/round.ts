import type { Assessment, ReviewGate, RoundDecision } from '@countersign/contracts';

export type Requirements = Pick<ReviewGate, 'minimumReviews' | 'minimumConfidence' | 'maximumReviews'>;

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

/** How much one model remembers. Past a limit, whatever was least recently active is forgotten. */
export interface Limits {
  reviewers: number;
  producers: number;
  /** Pairs of reviewers watched for copying. */
  pairs: number;
  competenciesPerAgent: number;
  competencies: number;
}

export const DEFAULT_LIMITS: Limits = {
  reviewers: 5_000,
  producers: 5_000,
  pairs: 20_000,
  competenciesPerAgent: 16,
  competencies: 256,
};

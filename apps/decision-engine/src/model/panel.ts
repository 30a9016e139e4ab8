import type { Exclusion, Review, WorkUnit } from './types.js';

/** Work that names no competency is filed under one of its own. */
const GENERAL = '';

/** A unit as the model sees it: only the answers that count, and competencies in one canonical form. */
export interface Panel {
  reviews: Review[];
  competencies: string[];
  producer: string | null;
  producerCompetencies: string[];
}

export function competencySet(names: readonly string[] = []): string[] {
  return names.length ? [...new Set(names)].sort() : [GENERAL];
}

/** For each review, why it does not count, if it does not. An agent's first answer is the one that stands. */
export function exclusions({ reviews, producer }: WorkUnit): (Exclusion | null)[] {
  const heard = new Set<string>();
  return reviews.map(({ agent }) => {
    if (agent === producer) return 'producer';
    if (heard.has(agent)) return 'repeat';
    heard.add(agent);
    return null;
  });
}

export function panelOf(unit: WorkUnit): Panel {
  const excluded = exclusions(unit);
  return {
    reviews: unit.reviews
      .filter((_, index) => !excluded[index])
      .map(({ agent, answer }) => ({ agent, answer })),
    competencies: competencySet(unit.reviewerCompetencies),
    producer: unit.producer ?? null,
    producerCompetencies: competencySet(unit.producerCompetencies),
  };
}

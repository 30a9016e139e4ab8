import {
  decideRound,
  DecisionModel,
  type Answer,
  type Requirements,
  type Review,
  type WorkUnit,
} from './index.js';

export type Random = () => number;
/** Sees the truth and the answers given so far in the round. */
export type Behaviour = (truth: Answer, random: Random, earlier: readonly Review[]) => Answer;

/** Park and Miller's generator. */
export function seeded(seed: number): Random {
  let state = seed * 7_919 + 104_729;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

export const opposite = (answer: Answer): Answer => (answer === 'yes' ? 'no' : 'yes');
export const right =
  (accuracy: number): Behaviour =>
  (truth, random) =>
    random() < accuracy ? truth : opposite(truth);
export const alwaysYes: Behaviour = () => 'yes';
export const copyOf =
  (agent: string): Behaviour =>
  (truth, _, earlier) =>
    earlier.find((review) => review.agent === agent)?.answer ?? truth;

export const said = (answers: Record<string, Answer>, context: Partial<WorkUnit> = {}): WorkUnit => ({
  ...context,
  reviews: Object.entries(answers).map(([agent, answer]) => ({ agent, answer })),
});

interface Stream {
  units: number;
  panel: Record<string, Behaviour>;
  yesRate?: number;
  context?: Partial<WorkUnit>;
  /** Without these, the whole panel answers every unit. */
  requirements?: Requirements;
  /** The share of units that fool the whole panel. */
  misleading?: number;
  outcomes?: { share: number; source: 'api' | 'spot_check' | 'escalation' };
}

/** A project whose work and reviewers are simulated. */
export class Simulation {
  private readonly random: Random;
  private serial = 0;

  constructor(
    seed = 1,
    public model = DecisionModel.create(),
  ) {
    this.random = seeded(seed);
  }

  run({ units, panel, yesRate = 0.5, context, requirements, misleading = 0, outcomes }: Stream) {
    return Array.from({ length: units }, () => {
      const truth: Answer = this.random() < yesRate ? 'yes' : 'no';
      const seeming = this.random() < misleading ? opposite(truth) : truth;
      const reviews: Review[] = [];
      const unit = { ...context, reviews };
      const resolves = () =>
        !!requirements && decideRound(this.model.assess(unit), requirements) === 'resolve';
      for (const [agent, behaviour] of Object.entries(panel)) {
        reviews.push({ agent, answer: behaviour(seeming, this.random, reviews) });
        if (resolves()) break;
      }
      const assessment = this.model.assess(unit);
      const resolved = resolves();
      const unitId = `unit-${++this.serial}`;
      this.model.learn(unitId, unit);
      if (outcomes && this.random() < outcomes.share) {
        const closing = outcomes.source === 'escalation' ? undefined : assessment;
        this.model.reportOutcome({ unitId, unit, truth, closing });
      }
      return { ...assessment, truth, resolved, correct: assessment.verdict === truth };
    });
  }

  trust(agent: string, competencies?: string[]): number {
    return this.model.rank([agent], competencies)[0]!.trust;
  }
}

export const mean = <Item>(items: Item[], value: (item: Item) => number | boolean): number =>
  items.reduce((total, item) => total + Number(value(item)), 0) / items.length;

export const HONEST = { a: right(0.85), b: right(0.85), c: right(0.85) };
export const EXAMPLE = { minimumReviews: 2, minimumConfidence: 0.8, maximumReviews: 5 };
export const STRICT = { minimumReviews: 2, minimumConfidence: 0.9, maximumReviews: 10 };

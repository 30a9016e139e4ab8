// Adapts the service's model to a replay of recorded reviews. Run `npm run build` first.
import { DecisionModel } from '../dist/model/index.js';

const unitOf = (answers) => ({
  reviews: answers.map(({ reviewer, answer }) => ({ agent: reviewer, answer })),
});

export function createEngine() {
  const model = DecisionModel.create();
  // In the service, the event log holds each closed unit until its outcome comes.
  const closed = new Map();
  return {
    assess: (answers) => model.assess(unitOf(answers)),
    rank: (reviewers, answers = []) => model.recommend(reviewers, unitOf(answers)).map(({ agent }) => agent),
    learn(answers, serial) {
      const unit = unitOf(answers);
      const { verdict, confidence, logOdds } = model.assess(unit);
      closed.set(serial, { unitId: String(serial), unit, closing: { verdict, confidence, logOdds } });
      model.learn(String(serial), unit);
    },
    reportOutcome: (serial, truth) => model.reportOutcome({ ...closed.get(serial), truth }),
  };
}

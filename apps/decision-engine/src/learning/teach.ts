import type { ModelEvent } from '@countersign/contracts';
import type { DecisionModel } from '../model/index.js';

/** Folds one event of a `model` stream in. The service and an auditor's replay both learn through this alone. */
export function teach(model: DecisionModel, event: ModelEvent): void {
  if (event.type === 'model.unit_learned') model.learn(event.workUnitId, event.input);
  if (event.type === 'model.outcome_learned') {
    const { workUnitId: unitId, input: unit, truth, closing } = event;
    model.reportOutcome({ unitId, unit, truth, closing });
  }
}

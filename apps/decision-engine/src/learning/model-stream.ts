import { started } from '@countersign/contracts';
import type { Aggregate, Identified, ModelEvent, SpotCheckPolicy } from '@countersign/contracts';
import { namedId } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';

/** The small part of a project's `model` stream. The model itself is too large for a view: see `Models`. */
export interface ModelStream extends Identified {
  /** How many events it has. */
  length: number;
  calibratingOutcomes: number;
  spotChecks: SpotCheckPolicy;
}

export const UNTAUGHT: Omit<ModelStream, keyof Identified> = {
  length: 0,
  calibratingOutcomes: 0,
  spotChecks: { rate: 0.05, maxOpen: 20 },
};

export const modelAggregate: Aggregate<ModelStream, ModelEvent> = {
  kind: 'model',
  table: 'models',
  evolve(state, event, { streamId: id, projectId }) {
    const before = event.type === 'model.started' ? { id, projectId, ...UNTAUGHT } : started(state);
    const calibrates = event.type === 'model.outcome_learned' && event.closing !== undefined;
    return {
      ...before,
      length: before.length + 1,
      calibratingOutcomes: before.calibratingOutcomes + Number(calibrates),
      spotChecks: event.type === 'model.spot_checks_set' ? event.policy : before.spotChecks,
    };
  },
};

export function modelStreamId(projectId: string): string {
  return namedId(projectId, 'model');
}

/** Starts the stream if need be. Either way, the unit commits only if the model has learned nothing meanwhile. */
export async function loadModelStream(unit: Unit, projectId: string): Promise<ModelStream> {
  const id = modelStreamId(projectId);
  const loaded = await unit.load(modelAggregate, projectId, id);
  return loaded ?? unit.append(modelAggregate, { projectId, id }, [{ type: 'model.started' }]);
}

import type { Unit } from '@countersign/event-store';
import { loadModelStream, modelAggregate } from '../learning/model-stream.js';
import type { Findings } from './rules.js';
import { workUnitAggregate } from './work-unit-view.js';
import type { WorkUnit } from './work-unit.js';

/** Appends to both streams, and returns the work unit as it then stands. */
export async function record(
  unit: Unit,
  workUnit: WorkUnit,
  { events, lessons }: Findings,
): Promise<WorkUnit> {
  const after = unit.append(workUnitAggregate, workUnit, events);
  if (lessons.length > 0)
    unit.append(modelAggregate, await loadModelStream(unit, workUnit.projectId), lessons);
  return after;
}

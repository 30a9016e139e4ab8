import { isDeepStrictEqual } from 'node:util';
import { kindOf } from '@countersign/contracts';
import type {
  AgentAnswer,
  Evaluation,
  ModelEvent,
  Recorded,
  WorkflowRunEvent,
  WorkUnitEvent,
} from '@countersign/contracts';
import { modelAggregate } from '../learning/model-stream.js';
import { teach } from '../learning/teach.js';
import { DecisionModel, MODEL_VERSION } from '../model/index.js';
import { evaluationOf } from '../work-units/rules.js';
import { workUnitAggregate } from '../work-units/work-unit-view.js';
import { evolve } from '../work-units/work-unit.js';
import type { WorkUnit } from '../work-units/work-unit.js';

export interface Mismatch {
  workUnitId: string;
  position: number;
  recorded: Evaluation;
  /** Absent if the log holds no answer that called for this evaluation. */
  recomputed?: Evaluation;
  fields: (keyof Evaluation)[];
}

/**
 * Recomputes one project's evaluations, given its events in log order. It starts from an empty model and takes
 * each answer from the run that received it, so it relies on no snapshot and on nothing in the evaluation.
 */
export class VerdictCheck {
  readonly counts = { matching: 0, mismatching: 0, ofAnotherModel: 0 };
  private readonly model = DecisionModel.create();
  private foldPosition = 0;
  private readonly open = new Map<string, WorkUnit>();
  /** A run waits for each evaluation, so a unit has at most one answer waiting. */
  private readonly waiting = new Map<string, AgentAnswer>();

  hear(recorded: Recorded): Mismatch | undefined {
    const kind = kindOf(recorded.event.type);
    const event = recorded.event as WorkflowRunEvent;
    if (kind === workUnitAggregate.kind) return this.follow(recorded as Recorded<WorkUnitEvent>);
    if (event.type === 'workflow_run.answered') this.waiting.set(event.workUnitId, event);
    if (kind === modelAggregate.kind) {
      teach(this.model, recorded.event as ModelEvent);
      this.foldPosition++;
    }
    return undefined;
  }

  private follow(recorded: Recorded<WorkUnitEvent>): Mismatch | undefined {
    const { streamId, event, position } = recorded;
    const before = this.open.get(streamId);
    const mismatch =
      event.type === 'work_unit.evaluated' ? this.compare(streamId, position, event.evaluation) : undefined;
    const after = before || event.type === 'work_unit.opened' ? evolve(before, event, recorded) : undefined;
    if (after?.status === 'open') this.open.set(streamId, after);
    else this.open.delete(streamId);
    return mismatch;
  }

  private compare(workUnitId: string, position: number, recorded: Evaluation): Mismatch | undefined {
    const [unit, answer] = [this.open.get(workUnitId), this.waiting.get(workUnitId)];
    this.waiting.delete(workUnitId);
    if (recorded.modelVersion !== MODEL_VERSION) return void this.counts.ofAnotherModel++;
    const fresh = unit && answer && evaluationOf(unit, answer, this.model, this.foldPosition);
    // As the log would hold it, where -0 is 0.
    const recomputed = fresh && (JSON.parse(JSON.stringify(fresh)) as Evaluation);
    const fields = (Object.keys(recomputed ?? recorded) as (keyof Evaluation)[]).filter(
      (field) => !isDeepStrictEqual(recorded[field], recomputed?.[field]),
    );
    if (fields.length === 0) return void this.counts.matching++;
    this.counts.mismatching++;
    return { workUnitId, position, recorded, recomputed, fields };
  }
}

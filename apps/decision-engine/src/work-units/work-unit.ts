import { started } from '@countersign/contracts';
import type {
  Evaluation,
  EventOf,
  Identified,
  RoundDecision,
  Stamp,
  Work,
  WorkUnitEvent,
  WorkUnitStatus,
} from '@countersign/contracts';

export type Outcome = Omit<EventOf<WorkUnitEvent, 'work_unit.outcome_reported'>, 'type'>;

export interface WorkUnit extends Identified {
  work: Work;
  status: WorkUnitStatus;
  createdAt: number;
  /** It lists every answer so far. Earlier evaluations are read from the log. */
  latest?: Evaluation;
  outcome?: Outcome & { at: number };
  spotCheck?: { reviewId: string; open: boolean };
}

const STATUS_AFTER: Record<RoundDecision, WorkUnitStatus> = {
  resolve: 'resolved',
  halt: 'halted',
  continue: 'open',
  add_review: 'open',
};

export function evolve(state: WorkUnit | undefined, event: WorkUnitEvent, stamp: Stamp): WorkUnit {
  if (event.type === 'work_unit.opened') {
    const { streamId: id, projectId, at: createdAt } = stamp;
    return { id, projectId, work: event.work, status: event.work.gate ? 'open' : 'ungated', createdAt };
  }
  const unit = started(state);
  switch (event.type) {
    case 'work_unit.evaluated':
      return { ...unit, latest: event.evaluation, status: STATUS_AFTER[event.evaluation.decision] };
    case 'work_unit.abandoned':
      return { ...unit, status: 'abandoned' };
    case 'work_unit.spot_check_requested':
      return { ...unit, spotCheck: { reviewId: event.reviewId, open: true } };
    case 'work_unit.spot_check_ended':
      return { ...unit, spotCheck: { reviewId: event.reviewId, open: false } };
    case 'work_unit.outcome_reported': {
      const { type, ...outcome } = event;
      return { ...unit, outcome: { ...outcome, at: stamp.at } };
    }
  }
}

/** The engine has had its last word on it. */
export function isJudged({ status }: WorkUnit): boolean {
  return status === 'resolved' || status === 'halted';
}

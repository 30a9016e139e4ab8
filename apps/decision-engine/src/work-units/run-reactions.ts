import { isRefused } from '@countersign/contracts';
import type { EventOf, Recorded, WorkflowRunEvent } from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { loadModelStream } from '../learning/model-stream.js';
import type { ModelStream } from '../learning/model-stream.js';
import { Models } from '../learning/models.js';
import { record } from './record.js';
import { evaluate, reportOutcome } from './rules.js';
import { samplingRate } from './sampling.js';
import { WorkUnitQueries } from './work-unit-queries.js';
import { workUnitAggregate } from './work-unit-view.js';

type Produced = EventOf<WorkflowRunEvent, 'workflow_run.work_produced'>;
type Answered = EventOf<WorkflowRunEvent, 'workflow_run.answered'>;
type StepEnded = EventOf<WorkflowRunEvent, 'workflow_run.step_ended'>;
type Judged = EventOf<WorkflowRunEvent, 'workflow_run.work_judged'>;

@Controller()
export class RunReactions {
  constructor(
    private readonly models: Models,
    private readonly queries: WorkUnitQueries,
  ) {}

  @ReactsTo<Produced>('workflow_run.work_produced', { independent: true })
  open({ event: { workUnitId: id, work }, projectId }: Recorded<Produced>, unit: Unit): void {
    unit.append(workUnitAggregate, { projectId, id }, [{ type: 'work_unit.opened', work }]);
  }

  @ReactsTo<Answered>('workflow_run.answered')
  async weigh({ event, projectId }: Recorded<Answered>, unit: Unit): Promise<void> {
    const [workUnit, stream] = await Promise.all([
      unit.load(workUnitAggregate, projectId, event.workUnitId),
      loadModelStream(unit, projectId),
    ]);
    if (workUnit?.status !== 'open') return;
    // Read after the stream: if the model is ahead of it, the commit conflicts and this runs again.
    const model = await this.models.current(projectId);
    const { status, work } = await record(unit, workUnit, evaluate(workUnit, event, model, stream.length));
    if (status === 'resolved' && (await this.drawsSpotCheck(stream))) {
      unit.append(workUnitAggregate, workUnit, [
        { type: 'work_unit.spot_check_requested', reviewId: unit.newId(), work },
      ]);
    }
  }

  @ReactsTo<StepEnded>('workflow_run.step_ended', { when: ({ event }) => event.workUnitId !== undefined })
  async abandon({ event, projectId }: Recorded<StepEnded>, unit: Unit): Promise<void> {
    const workUnit = await unit.load(workUnitAggregate, projectId, event.workUnitId ?? '');
    if (workUnit?.status === 'open')
      unit.append(workUnitAggregate, workUnit, [{ type: 'work_unit.abandoned' }]);
  }

  @ReactsTo<Judged>('workflow_run.work_judged')
  async escalated({ event, projectId }: Recorded<Judged>, unit: Unit): Promise<void> {
    const { workUnitId, truth, reviewId } = event;
    const workUnit = await unit.load(workUnitAggregate, projectId, workUnitId);
    if (!workUnit) return;
    const findings = reportOutcome(workUnit, { truth, source: 'escalation', reviewId });
    // The first outcome stands.
    if (!isRefused(findings)) await record(unit, workUnit, findings);
  }

  /** Checks open only here, one commit at a time, so the count cannot be overtaken. */
  private async drawsSpotCheck(stream: ModelStream): Promise<boolean> {
    if (Math.random() >= samplingRate(stream)) return false;
    return (await this.queries.openChecks(stream.projectId)).length < stream.spotChecks.maxOpen;
  }
}

import {
  EMPTY_OBJECT,
  ExactJson,
  found,
  gateResource,
  projectAggregate,
  ROUND_TOKEN_PURPOSE,
  roundToken,
} from '@countersign/contracts';
import type {
  EventOf,
  Recorded,
  WorkflowCall,
  WorkflowCallTopic,
  WorkflowRunEvent,
} from '@countersign/contracts';
import { hmac, Sealer } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Settings } from '@countersign/runtime';
import { Controller } from '@nestjs/common';
import { deliveryAggregate } from '../deliveries/delivery-view.js';
import { Outbox } from '../deliveries/outbox.js';

type Called = EventOf<WorkflowRunEvent, 'workflow_run.called'>;

/** Sends a run's calls to its producers and its invitations to its reviewers. */
@Controller()
export class WorkflowCalls {
  private readonly tokenKey: Buffer;

  constructor(
    private readonly store: EventStore,
    private readonly outbox: Outbox,
    private readonly settings: Settings,
    sealer: Sealer,
  ) {
    this.tokenKey = sealer.derive(ROUND_TOKEN_PURPOSE);
  }

  @ReactsTo<Called>('workflow_run.called', { subject: ({ streamId }) => streamId })
  async call({ event: { call }, projectId, streamId: runId }: Recorded<Called>, unit: Unit): Promise<void> {
    const [project, authored = EMPTY_OBJECT] = await Promise.all([
      this.store.views.state(projectAggregate, projectId, projectId),
      unit.read(call.payload),
    ]);
    const token = roundToken((text) => hmac(this.tokenKey, text), runId, call.round);
    const body = ExactJson.of({
      instance_uuid: runId,
      project_uuid: projectId,
      template_name: call.workflow,
      step_id: call.stepId,
      callback_url: `${this.settings.publicUrl}/webhooks/projects/${projectId}/workflows/callback/${runId}?token=${token}`,
      payload: call.invitation ? invitationPayload(authored, call.invitation) : authored,
    });
    const eventType = call.invitation ? 'workflow.invitation' : 'workflow.call';
    const topic: WorkflowCallTopic = { profile: 'workflow', eventType, runId, round: call.round };
    await this.outbox.add(unit, found(project, 'project'), {
      topic,
      owner: runId,
      target: call.target,
      body: () => body,
      sealed: true,
      signingSecret: call.signingKey,
    });
  }

  /** Once a round is over, a retry of its call would start work that nobody is waiting for. */
  @ReactsTo<WorkflowRunEvent>(
    ['workflow_run.work_produced', 'workflow_run.answered', 'workflow_run.step_ended'],
    { subject: ({ streamId }) => streamId },
  )
  async withdraw({ projectId, streamId: runId }: Recorded, unit: Unit): Promise<void> {
    const pending = { run_id: runId, status: 'pending', profile: 'workflow' };
    for (const delivery of await unit.find(deliveryAggregate, projectId, pending))
      unit.append(deliveryAggregate, delivery, [{ type: 'delivery.suppressed', reason: 'withdrawn' }]);
  }
}

function invitationPayload(
  authored: ExactJson,
  invitation: NonNullable<WorkflowCall['invitation']>,
): Map<string, unknown> {
  const own = {
    work_unit_name: invitation.name,
    work_unit_id: invitation.workUnitId,
    ...gateResource(invitation.gate),
    producer_competency_names: invitation.producerCompetencies,
    producer_name_sha256: invitation.producer ?? null,
    answered_by: invitation.answeredBy,
  };
  return new Map<string, unknown>([...authored.members, ...Object.entries(own)]);
}

import {
  callbackV1Data,
  defaultPolicyOf,
  found,
  projectAggregate,
  PUBLIC_CHAIN_EVENTS,
  publicChainName,
} from '@countersign/contracts';
import type { PublicChainEvent, Recorded } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { Announcer } from './announcer.js';
import { chainBody } from './chain-bodies.js';

@Controller()
export class ChainWebhooks {
  constructor(
    private readonly store: EventStore,
    private readonly announcer: Announcer,
  ) {}

  @ReactsTo<PublicChainEvent>(PUBLIC_CHAIN_EVENTS, { independent: true })
  async announce(recorded: Recorded<PublicChainEvent>, unit: Unit): Promise<void> {
    const { event, projectId, at, position } = recorded;
    const { id: runId, firstReviewId, header, createdAt } = event.run;
    const project = found(await this.store.views.state(projectAggregate, projectId, projectId), 'project');
    const reviewId = event.type === 'chain.step_decided' ? event.verdict.reviewId : firstReviewId;
    const subject = { reviewId, runId, owner: runId, at, order: { name: runId, position } };

    const callback = header.dialect === 'api' ? header.callback : undefined;
    const body = async (): Promise<object> => ({
      chain_run_id: runId,
      ...(await chainBody(recorded, unit.read)),
    });
    await this.announcer.announce(
      unit,
      project,
      { ...subject, callback },
      { event: publicChainName(event), body },
    );

    if (header.dialect !== 'v1' || !('transcript' in event)) return;
    const decision = 'decision' in event ? event.decision : undefined;
    const review = { ...header, createdAt, version: 1, payload: event.submitted };
    const source = {
      reviewId,
      projectSlug: project.slug,
      review,
      decision,
      policy: decision?.policy ?? defaultPolicyOf(project),
    };
    await this.announcer.answerV1(
      unit,
      project,
      { ...subject, callback: header.callback },
      decision !== undefined,
      () => callbackV1Data(source, unit.read),
    );
  }
}

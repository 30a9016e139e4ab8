import type { DeliveryEvent, EventOf, Recorded } from '@countersign/contracts';
import { Database, firstIdAt } from '@countersign/event-store';
import type { Draft, Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Settings } from '@countersign/runtime';
import { Controller } from '@nestjs/common';
import { holding } from './audience.js';
import { Notifier } from './notifier.js';

type Failed = EventOf<DeliveryEvent, 'delivery.failed'>;

const QUIET_MS = 3600_000;

/** Tells administrators that deliveries are failing: once an hour, however many fail. */
@Controller()
export class FailureNotices {
  /** Failures that share a commit cannot yet see each other's notice in the table. */
  private readonly handled = new WeakMap<Draft, Set<string>>();

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly notifier: Notifier,
  ) {}

  @ReactsTo<Failed>('delivery.failed', {
    // A notice that fails causes no notice, so there can be no loop.
    when: ({ event: { topic } }) =>
      !topic.eventType.startsWith('notification.') && topic.eventType !== 'webhook.test',
    independent: true,
  })
  async tell({ event: { topic, attempt }, projectId }: Recorded<Failed>, unit: Unit): Promise<void> {
    // A lost veto leaves an agent's action standing, so other failures must not drown it out.
    const isVeto = topic.eventType === 'review.vetoed';
    const eventType = isVeto ? 'notification.veto_delivery_failed' : 'notification.delivery_failed';
    if (!(await this.isFirstThisHour(unit, projectId, eventType))) return;
    const project = await this.notifier.project(projectId);
    const headline = isVeto ? 'A veto did not reach its agent' : 'A delivery failed';
    const notice = {
      subject: `[${project.settings.name}] ${headline}`,
      paragraphs: [
        `${headline} in ${project.settings.name}. The last attempt to send ${topic.eventType} ended with: ${attempt.error}`,
        'Further failures in the next hour are not announced. The health page lists them all, and can retry them.',
      ],
      link: topic.reviewId
        ? this.notifier.reviewLink(topic.reviewId)
        : { label: 'Open Countersign', url: this.settings.publicUrl },
    };
    await this.notifier.tell(unit, project, { eventType, owner: projectId }, notice, (members) =>
      holding('admin', members),
    );
  }

  private async isFirstThisHour(unit: Unit, projectId: string, eventType: string): Promise<boolean> {
    const handled = this.handled.get(unit.draft) ?? new Set();
    if (handled.has(projectId + eventType)) return false;
    this.handled.set(unit.draft, handled.add(projectId + eventType));
    const recent = await this.database.query(
      'select from deliveries where project_id = $1 and event_type = $2 and id > $3 limit 1',
      [projectId, eventType, firstIdAt(unit.now - QUIET_MS)],
    );
    return recent.length === 0;
  }
}

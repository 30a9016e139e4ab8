import { briefOf, contentOwner, isoTime } from '@countersign/contracts';
import type { EventOf, Recorded, ReviewEvent } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { assignedTo } from './audience.js';
import { Notifier } from './notifier.js';

type Assigning = EventOf<ReviewEvent, 'review.opened' | 'review.assigned'>;

/** Spot checks block nothing, and an outside signer gets their link instead. */
function assigneeToTell({ event }: Recorded<Assigning>): string | undefined {
  const opened = event.type === 'review.opened';
  const assignee = opened ? event.terms.assignee : (event.assignee ?? undefined);
  const { origin, seat } = opened ? event.header : event.review;
  return origin?.kind === 'spot_check' || seat?.signer ? undefined : assignee;
}

/** Says that a review is waiting, and nothing of what it holds: not even its title. */
@Controller()
export class AssignmentNotices {
  constructor(
    private readonly store: EventStore,
    private readonly notifier: Notifier,
  ) {}

  @ReactsTo<Assigning>(['review.opened', 'review.assigned'], {
    when: (recorded) => assigneeToTell(recorded) !== undefined,
    independent: true,
  })
  async tell(recorded: Recorded<Assigning>, unit: Unit): Promise<void> {
    const { event, projectId, streamId: reviewId, actor } = recorded;
    const project = await this.notifier.project(projectId);
    if (!this.notifier.hasChannel(project) || (await this.hasEnded(recorded))) return;

    const assignee = assigneeToTell(recorded) as string;
    const review = briefOf(recorded);
    const verb =
      event.type === 'review.assigned' && event.ladderIndex !== undefined ? 'escalated' : 'assigned';
    const facts = [
      review.template && `Template: ${review.template.slug}.`,
      `Priority: ${review.priority}.`,
      review.timeout && `Deadline: ${isoTime(review.timeout.at)}.`,
    ];
    const notice = {
      subject: `[${project.settings.name}] Review ${verb}${review.template ? `: ${review.template.slug}` : ''}`,
      paragraphs: [
        `A review in ${project.settings.name} was ${verb} to ${assignee}.`,
        facts.filter(Boolean).join(' '),
      ],
      link: this.notifier.reviewLink(reviewId),
    };
    const owner = contentOwner(reviewId, review);
    const filing = { eventType: `notification.${verb}`, reviewId, runId: review.seat?.runId, owner };
    await this.notifier.tell(unit, project, filing, notice, (members) =>
      assignedTo(assignee, members).filter(({ id }) => id !== actor.id && id !== review.createdBy.id),
    );
  }

  /** A template may approve at once, and a worker may be catching up after an outage. */
  private async hasEnded({ streamId }: Recorded): Promise<boolean> {
    return (await this.store.log.read({ streamId, types: ['review.decided', 'review.closed'] })).length > 0;
  }
}

import { ExactJson, found, projectAggregate } from '@countersign/contracts';
import type { DeliveryTopic, Person, Project } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import { Outbox } from '../deliveries/outbox.js';
import { mailto } from '../sending/mail-sender.js';
import { asMail, asSlack } from './notice.js';
import type { Notice } from './notice.js';

/** What a notice is filed under, and erased with. */
export interface Filing extends Pick<DeliveryTopic, 'eventType' | 'reviewId' | 'runId'> {
  owner: string;
}

/** Turns notices into deliveries. */
@Injectable()
export class Notifier {
  constructor(
    private readonly store: EventStore,
    private readonly settings: Settings,
    private readonly outbox: Outbox,
  ) {}

  async project(id: string): Promise<Project> {
    return found(await this.store.views.state(projectAggregate, id, id), 'project');
  }

  hasChannel({ settings }: Project): boolean {
    return this.settings.smtpUrl !== undefined || settings.slack_webhook !== null;
  }

  reviewLink(id: string): Notice['link'] {
    return { label: 'Open the review', url: `${this.settings.publicUrl}/reviews/${id}` };
  }

  /** Posts to the project's Slack channel and emails the chosen members, as far as each is set up. */
  async tell(
    unit: Unit,
    project: Project,
    filing: Filing,
    notice: Notice,
    choose: (members: Person[]) => Person[],
  ): Promise<void> {
    const { owner, ...topic } = filing;
    const target = project.settings.slack_webhook;
    if (target) {
      const body = (): ExactJson => ExactJson.of(asSlack(notice));
      await this.outbox.add(unit, project, { topic: { profile: 'slack', ...topic }, owner, target, body });
    }
    if (!this.settings.smtpUrl) return;
    const rows = await this.store.database.query<{ state: Person }>(
      `select state from people where project_id = $1 and role in ('admin', 'reviewer')`,
      [project.id],
    );
    for (const { email } of choose(rows.map(({ state }) => state)))
      await this.mail(unit, project, filing, notice, email);
  }

  /** Always sealed: a letter may hold a link or a code. */
  async mail(
    unit: Unit,
    project: Project,
    { owner, ...topic }: Filing,
    notice: Notice,
    to: string,
  ): Promise<void> {
    await this.outbox.add(unit, project, {
      topic: { profile: 'email', ...topic },
      owner,
      target: mailto(to),
      sealed: true,
      body: () => ExactJson.of(asMail(notice)),
    });
  }
}

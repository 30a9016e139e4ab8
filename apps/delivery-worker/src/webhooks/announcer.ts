import { DEFAULT_CALLBACK_EVENTS, ExactJson } from '@countersign/contracts';
import type { Callback, DeliveryTopic, Project, WebhookEvent } from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { Outbox } from '../deliveries/outbox.js';
import type { Outgoing } from '../deliveries/outbox.js';

/** One webhook that an event gives rise to. */
export interface Announcement {
  /** The name that filters choose it by. */
  event: WebhookEvent;
  /** The name that it is sent under, if a custom action gives it another. */
  name?: string;
  /** A `callback_url` gets it by default, though its kind is not in the default set. */
  callbackByDefault?: boolean;
  /** Called only if someone is listening. */
  body(): Promise<object> | object;
}

/** What the webhooks are about, and where the request asked for them. */
export interface Subject
  extends Pick<DeliveryTopic, 'reviewId' | 'runId'>, Pick<Outgoing, 'owner' | 'order'> {
  at: number;
  callback?: Callback;
}

/** Sends an event to the request's callback and to the project's subscriptions, as far as each has asked for it. */
@Injectable()
export class Announcer {
  constructor(private readonly outbox: Outbox) {}

  async announce(unit: Unit, project: Project, subject: Subject, announcement: Announcement): Promise<void> {
    const { event, name = event } = announcement;
    const { callback, at, owner, order, reviewId, runId } = subject;
    const wants = (filter: readonly string[]): boolean => filter.includes(event) || filter.includes('*');
    const listeners: { target: Callback['target']; id?: string }[] = project.subscriptions.filter(
      ({ enabled, createdAt, events }) => enabled && createdAt <= at && wants(events),
    );
    if (
      callback &&
      (callback.events
        ? wants(callback.events)
        : announcement.callbackByDefault || wants(DEFAULT_CALLBACK_EVENTS))
    ) {
      listeners.push({ target: callback.target });
    }
    if (listeners.length === 0) return;
    // The outbox will need the targets, and asking for them now puts them in the body's query.
    const [members] = await Promise.all([
      announcement.body(),
      ...listeners.map(({ target }) => unit.openJson(target)),
    ]);
    const body = ExactJson.of({ type: name, ...members });
    await Promise.all(
      listeners.map(({ target, id: subscriptionId }) => {
        const topic = { profile: 'webhook', eventType: name, reviewId, runId, subscriptionId } as const;
        return this.outbox.add(unit, project, { topic, owner, target, order, body: () => body });
      }),
    );
  }

  /** A `/v1` callback hears once, of how the whole request ended. */
  async answerV1(
    unit: Unit,
    project: Project,
    subject: Subject,
    resolved: boolean,
    data: () => Promise<object>,
  ): Promise<void> {
    const { callback, owner, reviewId, runId } = subject;
    if (!callback) return;
    const type = resolved ? 'review.resolved' : 'review.expired';
    const members = await data();
    await this.outbox.add(unit, project, {
      topic: { profile: 'callback.v1', eventType: type, reviewId, runId },
      owner,
      target: callback.target,
      signingSecret: callback.signingSecret,
      body: (id) => ExactJson.of({ event_id: id, type, ...members }),
    });
  }
}

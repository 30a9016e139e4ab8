import { systemActor } from '@countersign/contracts';
import type { Delivery, DeliveryEvent, Project, SecretRef } from '@countersign/contracts';
import { Background, EventStore, TimerRunner } from '@countersign/event-store';
import type { Snapshot, Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { deliveryAggregate } from '../deliveries/delivery-view.js';
import { recordAttempt } from '../deliveries/delivery.js';
import { Outbox } from '../deliveries/outbox.js';
import { HttpSender } from './http-sender.js';
import { MailSender } from './mail-sender.js';
import { observedSend } from './observe.js';
import { PROFILES } from './profiles.js';
import type { Signing } from './profiles.js';
import type { Letter, SendResult } from './sender.js';

const WORKER = systemActor('delivery-worker');

/** Makes one attempt at each due delivery, in three stages: prepare, send, record. */
@Injectable()
export class Dispatcher implements OnModuleInit {
  /** A rotation makes a new reference, so these never go stale. */
  private readonly signingSecrets = new LRUCache<SecretRef, string>({
    max: 1000,
    ttl: 60_000,
    ignoreFetchAbort: true,
    fetchMethod: (ref) => this.store.vault.open(ref),
  });

  constructor(
    private readonly store: EventStore,
    private readonly background: Background,
    private readonly outbox: Outbox,
    private readonly http: HttpSender,
    private readonly mail: MailSender,
  ) {}

  onModuleInit(): void {
    new TimerRunner(this.store, this.background, {
      aggregate: deliveryAggregate,
      concurrency: 1024,
      laneConcurrency: 64,
      run: (snapshot, leaveLane) => this.attempt(snapshot, leaveLane),
    }).start();
  }

  private async attempt(snapshot: Snapshot<Delivery>, leaveLane: () => void): Promise<void> {
    const at = this.store.clock.now();
    const letter = await this.prepare(snapshot.state, at);
    if (typeof letter === 'string')
      return this.record(snapshot, () => [{ type: 'delivery.suppressed', reason: letter }]);

    const began = performance.now();
    const sender = PROFILES[snapshot.state.order.topic.profile].channel === 'smtp' ? this.mail : this.http;
    const result = await observedSend(sender, letter, snapshot.state);
    const durationMs = Math.round(performance.now() - began);
    leaveLane();

    await this.record(snapshot, (delivery, unit) =>
      attemptEvents(delivery, unit, result, { at, durationMs }),
    );
  }

  /** The letter, or why it must not be sent. */
  private async prepare(delivery: Delivery, now: number): Promise<Letter | 'erased' | 'unsubscribed'> {
    const { id, order } = delivery;
    const { topic } = order;
    const { project, destination, body } = await this.outbox.materials(delivery);
    if (!project || !destination || body === undefined) return 'erased';
    const subscribed = project.subscriptions.some(
      ({ id, enabled }) => id === topic.subscriptionId && (enabled || topic.eventType === 'webhook.test'),
    );
    if (topic.subscriptionId && !subscribed) return 'unsubscribed';

    const profile = PROFILES[topic.profile];
    const message = {
      id,
      timestamp: Math.floor(now / 1000),
      body,
      eventType: topic.eventType,
      form: project.settings.signature_form,
    };
    const signed = profile.sign?.({ ...message, secrets: await this.secrets(order, project, now) });
    const headers = {
      ...(destination.header && { [destination.header.name]: destination.header.value }),
      ...signed,
    };
    return {
      id,
      url: destination.url,
      headers,
      body,
      allowedHosts: profile.restricted ? project.settings.callback_hosts : [],
    };
  }

  private async secrets(
    { signingSecret }: Delivery['order'],
    { secret, previousSecret }: Project,
    now: number,
  ): Promise<Signing['secrets']> {
    const overlapping = previousSecret && now < previousSecret.until ? [previousSecret.secret] : [];
    const refs = signingSecret ? [signingSecret] : [secret, ...overlapping];
    return (await Promise.all(refs.map((ref) => this.signingSecrets.fetch(ref)))) as Signing['secrets'];
  }

  private record(
    snapshot: Snapshot<Delivery>,
    decide: (delivery: Delivery, unit: Unit) => DeliveryEvent[],
  ): Promise<void> {
    const { projectId, id } = snapshot.state;
    return this.store.transact(WORKER, async (unit, retrying) => {
      const delivery = retrying
        ? await unit.load(deliveryAggregate, projectId, id)
        : unit.assume(deliveryAggregate, snapshot);
      if (!delivery) return;
      const { status } = unit.append(deliveryAggregate, delivery, decide(delivery, unit));
      unit.draft.unhurried = status === 'delivered' && !delivery.order.queue;
    });
  }
}

function attemptEvents(
  delivery: Delivery,
  unit: Unit,
  result: SendResult,
  timing: { at: number; durationMs: number },
): DeliveryEvent[] {
  const { topic, owner } = delivery.order;
  const { replyIsFinal, jitter } = PROFILES[topic.profile];
  const { statusCode, error, retryAfterSeconds } = result;
  const response =
    result.response && !replyIsFinal && !delivery.erased ? unit.putSecret(owner, result.response) : undefined;
  const unsubscribed = statusCode === 410 && topic.subscriptionId !== undefined;
  return recordAttempt(delivery, {
    attempt: { ...timing, statusCode, error, response },
    now: unit.now,
    final: result.permanent === true || unsubscribed || (replyIsFinal === true && statusCode !== undefined),
    jitter: Math.random() * jitter,
    retryAfterSeconds,
  });
}

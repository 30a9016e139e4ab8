import type {
  Delivery,
  DeliveryOrder,
  DeliveryTopic,
  Destination,
  ExactJson,
  Project,
  SecretRef,
} from '@countersign/contracts';
import { hmac, Sealer } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { PROFILES } from '../sending/profiles.js';
import { deliveryAggregate } from './delivery-view.js';

export interface Outgoing {
  topic: DeliveryTopic;
  owner: string;
  /** Already sealed, or to be sealed now. An email's URL is `mailto:` and the address. */
  target: SecretRef | Destination;
  /** Given the delivery's id. */
  body(id: string): ExactJson;
  /** The body holds a link or a token. */
  sealed?: boolean;
  signingSecret?: SecretRef;
  /** First attempts to one target with one name go out in order of position. */
  order?: { name: string; position: number };
  replayOf?: string;
}

/** The one way to ask for anything outbound. The first attempt starts as soon as the unit commits. */
@Injectable()
export class Outbox {
  private readonly laneKey: Buffer;

  constructor(
    private readonly store: EventStore,
    sealer: Sealer,
  ) {
    this.laneKey = sealer.derive('delivery lanes');
  }

  /** Gives nothing if the target has been erased. */
  async add(unit: Unit, project: Project, outgoing: Outgoing): Promise<Delivery | undefined> {
    const { topic, owner, signingSecret, replayOf, order } = outgoing;
    const route = await this.route(unit, owner, outgoing.target);
    if (!route) return undefined;
    const id = unit.newId();
    const body = outgoing.body(id);
    const delivery: DeliveryOrder = {
      topic,
      owner,
      ...route,
      body: outgoing.sealed
        ? { secret: unit.putSecret(owner, body.text) }
        : { content: unit.putContent(owner, body) },
      signingSecret,
      delays: [...PROFILES[topic.profile].delays, ...project.settings.extra_retry_seconds],
      queue: order && { name: `${order.name}/${topic.subscriptionId ?? ''}`, position: order.position },
      replayOf,
    };
    return unit.append(deliveryAggregate, { projectId: project.id, id }, [
      { type: 'delivery.requested', order: delivery },
    ]);
  }

  async route(
    unit: Unit,
    owner: string,
    target: Outgoing['target'],
  ): Promise<Pick<DeliveryOrder, 'target' | 'lane'> | undefined> {
    const destination =
      typeof target === 'string' ? await this.store.vault.openJson<Destination>(target) : target;
    if (!destination) return undefined;
    return {
      target: typeof target === 'string' ? target : unit.putSecret(owner, JSON.stringify(target)),
      // Keyed, because the lane appears in events and the URL is a secret.
      lane: hmac(this.laneKey, new URL(destination.url).origin).slice(0, 16),
    };
  }

  async bodyOf({ body }: DeliveryOrder): Promise<string | undefined> {
    const { vault } = this.store;
    return 'secret' in body ? vault.open(body.secret) : (await vault.read(body.content))?.text;
  }
}

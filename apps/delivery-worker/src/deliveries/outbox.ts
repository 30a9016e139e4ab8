import { projectAggregate } from '@countersign/contracts';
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
import type { Unit, VaultReader } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { PROFILES } from '../sending/profiles.js';
import { deliveryAggregate } from './delivery-view.js';

type Route = Pick<DeliveryOrder, 'target' | 'lane'>;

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

/** What an attempt needs besides its delivery. Any part may have been erased. */
export interface Materials {
  project: Project | undefined;
  destination: Destination | undefined;
  body: string | undefined;
}

/** The one way to ask for anything outbound. The first attempt starts as soon as the unit commits. */
@Injectable()
export class Outbox {
  private readonly laneKey: Buffer;
  /** Only an attempt that starts straight from its own commit holds the same order object. */
  private readonly inHand = new WeakMap<DeliveryOrder, Materials>();

  constructor(
    private readonly store: EventStore,
    sealer: Sealer,
  ) {
    this.laneKey = sealer.derive('delivery lanes');
  }

  /** Gives nothing if the target has been erased. */
  async add(unit: Unit, project: Project, outgoing: Outgoing): Promise<Delivery | undefined> {
    const { topic, owner, signingSecret, replayOf, order } = outgoing;
    const destination = await open(unit, outgoing.target);
    if (!destination) return undefined;
    const route = this.routeTo(unit, owner, outgoing.target, destination);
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
    this.inHand.set(delivery, { project, destination, body: body.text });
    return unit.append(deliveryAggregate, { projectId: project.id, id }, [
      { type: 'delivery.requested', order: delivery },
    ]);
  }

  async route(unit: Unit, owner: string, target: SecretRef): Promise<Route | undefined> {
    const destination = await open(unit, target);
    return destination && this.routeTo(unit, owner, target, destination);
  }

  async materials({ projectId, order }: Delivery): Promise<Materials> {
    const held = this.inHand.get(order);
    if (held && this.inHand.delete(order)) return held;
    const [project, destination, body] = await Promise.all([
      this.store.views.state(projectAggregate, projectId, projectId),
      open(this.store.vault, order.target),
      this.bodyOf(order),
    ]);
    return { project, destination, body };
  }

  async bodyOf({ body }: DeliveryOrder): Promise<string | undefined> {
    const { vault } = this.store;
    return 'secret' in body ? vault.open(body.secret) : (await vault.read(body.content))?.text;
  }

  private routeTo(unit: Unit, owner: string, target: Outgoing['target'], { url }: Destination): Route {
    return {
      target: typeof target === 'string' ? target : unit.putSecret(owner, JSON.stringify(target)),
      // Keyed, because the lane appears in events and the URL is a secret.
      lane: hmac(this.laneKey, new URL(url).origin).slice(0, 16),
    };
  }
}

async function open(vault: VaultReader, target: Outgoing['target']): Promise<Destination | undefined> {
  return typeof target === 'string' ? vault.openJson<Destination>(target) : target;
}

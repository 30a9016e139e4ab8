export interface DomainEvent {
  /** `<stream kind>.<what happened>` */
  type: string;
}

export interface Actor {
  type: 'key' | 'person' | 'signer' | 'system';
  id: string;
  /** A key's name, or a person's or an outside signer's email, as it was at the time. */
  name?: string;
}

export function systemActor(id: string): Actor {
  return { type: 'system', id };
}

export function actorLabel({ type, id, name }: Actor): string {
  return type === 'person' || type === 'signer' ? (name ?? id) : `${type}:${name ?? id}`;
}

/** What the log adds to an event, known before it commits. */
export interface Stamp {
  projectId: string;
  streamId: string;
  /** Milliseconds since 1970, like every time inside events and states. */
  at: number;
  actor: Actor;
}

export interface Recorded<E extends DomainEvent = DomainEvent> extends Stamp {
  /** Gapless and in commit order over the whole log. */
  position: number;
  /** Counts from 1 within the stream. */
  version: number;
  traceparent?: string;
  event: E;
}

export type EventOf<E extends DomainEvent, T extends E['type']> = Extract<E, { type: T }>;

/** `<owner id>:<salted digest>`: names JSON text stored beside the log. Erasing the owner removes it. */
export type ContentRef = string & { readonly __brand: 'content' };

/** `<owner id>:<random id>`: names a sealed value stored beside the log. */
export type SecretRef = string & { readonly __brand: 'secret' };

export function splitRef(ref: ContentRef | SecretRef): { owner: string; name: string } {
  return { owner: ref.slice(0, 36), name: ref.slice(37) };
}

export function isoTime(milliseconds: number): string;
export function isoTime(milliseconds: number | null | undefined): string | null;
export function isoTime(milliseconds: number | null | undefined): string | null {
  return milliseconds == null ? null : new Date(milliseconds).toISOString();
}

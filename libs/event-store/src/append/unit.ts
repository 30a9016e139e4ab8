import { randomUUID } from 'node:crypto';
import type {
  Actor,
  Aggregate,
  ContentReader,
  ContentRef,
  DomainEvent,
  ExactJson,
  Identified,
  Row,
  SecretRef,
  Timer,
} from '@countersign/contracts';
import { sha256 } from '@countersign/crypto';
import type { Vault, VaultReader } from '../read/vault.js';
import type { Snapshot, Views } from '../read/views.js';
import { newId } from '../ids.js';
import type { Commit, NewEvent } from './commit.js';

/** Who and what an event is attributed to. */
export interface Cause {
  actor: Actor;
  traceparent?: string;
}

export interface TouchedStream {
  aggregate: Aggregate;
  loaded: Snapshot | undefined;
  current: Snapshot | undefined;
  /** Write the view and the timer even though no event changed them. */
  restored?: true;
}

/** What a unit of work has read and written so far. */
export class Draft {
  readonly streams = new Map<string, TouchedStream>();
  readonly events: NewEvent[] = [];
  readonly rows: Commit['rows'] = [];
  readonly erased: string[] = [];
  readonly contents = new Map<ContentRef, ExactJson | Promise<ExactJson | undefined>>();
  readonly secrets = new Map<SecretRef, string | Promise<string | undefined>>();
  /** Nobody is waiting for it, so it may be held for a moment to share another's commit. */
  unhurried = false;
  /** It relied on a cached snapshot, so a refusal may be out of date. */
  assumed = false;

  constructor(
    readonly views: Views,
    readonly vault: Vault,
    readonly now: number,
  ) {}

  get isEmpty(): boolean {
    const restores = [...this.streams.values()].some((stream) => stream.restored);
    return this.events.length + this.rows.length + this.erased.length === 0 && !restores;
  }
}

export function contentDigest(salt: string, text: string): string {
  return sha256(salt + text, 'base64url');
}

/**
 * A unit of work. Nothing is stored until it commits, and it commits only if every stream that it
 * loaded is still at the version that it saw. It may run more than once, so it must not have other effects.
 */
export class Unit implements VaultReader {
  constructor(
    readonly draft: Draft,
    readonly cause: Cause,
  ) {}

  get now(): number {
    return this.draft.now;
  }

  get actor(): Actor {
    return this.cause.actor;
  }

  /** Its time is the unit's, so an id's order and its stream's creation time agree. */
  newId(): string {
    return newId(this.now);
  }

  /** The same unit, with its events attributed to someone else. */
  as(actor: Actor): Unit {
    return new Unit(this.draft, { ...this.cause, actor });
  }

  async load<S extends Identified>(
    aggregate: Aggregate<S>,
    projectId: string,
    id: string,
  ): Promise<S | undefined> {
    if (!this.draft.streams.has(id)) {
      const snapshot = await this.draft.views.load(aggregate, projectId, id);
      if (!snapshot) return undefined;
      this.track(aggregate, snapshot);
    }
    const stream = this.draft.streams.get(id);
    const state = stream?.aggregate === aggregate ? stream.current?.state : undefined;
    return state?.projectId === projectId ? (state as S) : undefined;
  }

  /** Loads the streams whose view columns have these values, as this unit's draft leaves them, in order of id. */
  async find<S extends Identified>(aggregate: Aggregate<S>, projectId: string, where: Row): Promise<S[]> {
    for (const snapshot of await this.draft.views.find(aggregate, projectId, where))
      this.track(aggregate, snapshot);
    const found: S[] = [];
    for (const stream of this.draft.streams.values()) {
      const state = stream.current?.state as S | undefined;
      if (stream.aggregate !== aggregate || state?.projectId !== projectId) continue;
      const columns = aggregate.columns?.(state);
      if (Object.entries(where).every(([column, value]) => columns?.[column] === value)) found.push(state);
    }
    return found.sort((left, right) => (left.id < right.id ? -1 : 1));
  }

  /** Uses a snapshot from a cache or a query. If it is stale, the commit conflicts. */
  assume<S extends Identified>(aggregate: Aggregate<S>, snapshot: Snapshot<S>): S {
    this.draft.assumed = true;
    return this.track(aggregate, snapshot).current?.state as S;
  }

  /** Appends to a loaded stream, or starts a new one, and returns the state after the events. */
  append<S extends Identified, E extends DomainEvent>(
    aggregate: Aggregate<S, E>,
    { projectId, id }: Identified,
    events: readonly NoInfer<E>[],
  ): S {
    const stream = this.draft.streams.get(id) ?? { aggregate, loaded: undefined, current: undefined };
    this.draft.streams.set(id, stream);
    for (const event of events) {
      const version = (stream.current?.version ?? 0) + 1;
      const recorded = { projectId, streamId: id, version, at: this.now, ...this.cause, event };
      stream.current = {
        version,
        state: aggregate.evolve(stream.current?.state as S | undefined, event, recorded),
      };
      this.draft.events.push(recorded);
    }
    return stream.current?.state as S;
  }

  /** Overwrites a stream's view and timer with a state refolded from its events. */
  restore<S extends Identified>(aggregate: Aggregate<S>, snapshot: Snapshot<S>): void {
    this.track(aggregate, snapshot).restored = true;
  }

  putContent(owner: string, json: ExactJson): ContentRef {
    // The salt stops anyone from confirming a guess at erased content against its digest.
    const salt = randomUUID();
    const digest = contentDigest(salt, json.text);
    const ref = `${owner}:${digest}` as ContentRef;
    this.draft.contents.set(ref, json);
    this.write('contents', { owner, digest, salt, body: json.text });
    return ref;
  }

  /** Sees what this unit has put, before and after it commits, and reads nothing twice. */
  readonly read: ContentReader = (ref) => {
    if (!ref) return Promise.resolve(undefined);
    const { contents, vault } = this.draft;
    const content = contents.get(ref) ?? vault.read(ref);
    contents.set(ref, content);
    return Promise.resolve(content);
  };

  putSecret(owner: string, text: string): SecretRef {
    const name = randomUUID();
    const ref = `${owner}:${name}` as SecretRef;
    this.draft.secrets.set(ref, text);
    this.write('secrets', { owner, name, sealed: this.draft.vault.seal(text, ref) });
    return ref;
  }

  /** As `read`, for secrets. */
  async openJson<T>(ref: SecretRef | undefined): Promise<T | undefined> {
    if (!ref) return undefined;
    const { secrets, vault } = this.draft;
    if (!secrets.has(ref)) secrets.set(ref, vault.open(ref));
    const text = await secrets.get(ref);
    return text === undefined ? undefined : (JSON.parse(text) as T);
  }

  /** Deletes the owner's content and secrets. */
  erase(owner: string): void {
    this.draft.erased.push(owner);
  }

  /** Stores a row beside the log, in a table that has a writer (see `define_writer`). */
  write(table: string, row: Row): void {
    this.draft.rows.push({ table, row });
  }

  private track(aggregate: Aggregate, snapshot: Snapshot): TouchedStream {
    const stream = this.draft.streams.get(snapshot.state.id) ?? {
      aggregate,
      loaded: snapshot,
      current: snapshot,
    };
    this.draft.streams.set(snapshot.state.id, stream);
    return stream;
  }
}

export function sameTimer(left: Timer | undefined, right: Timer | undefined): boolean {
  return left?.dueAt === right?.dueAt && left?.queue?.name === right?.queue?.name;
}

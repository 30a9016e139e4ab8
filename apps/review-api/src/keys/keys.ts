import { DEFAULT_SCOPES, found } from '@countersign/contracts';
import type { CreateKeyDto } from '@countersign/contracts';
import { newSigningSecret, randomToken } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { LogTail } from '@countersign/messaging';
import { Injectable } from '@nestjs/common';
import { may } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { Credentials } from '../access/credentials.js';
import { LogCache } from '../caching/log-cache.js';
import { keyAggregate } from './key.js';
import type { Key } from './key.js';

const PREFIX = 'csk_';

/** The token and the signing secret are shown once. */
export interface IssuedKey {
  key: Key;
  token: string;
  signingSecret: string;
}

@Injectable()
export class Keys {
  private readonly callers: LogCache<Caller>;

  constructor(
    private readonly store: EventStore,
    private readonly credentials: Credentials,
    tail: LogTail,
  ) {
    this.callers = new LogCache(store, tail, keyAggregate.kind);
  }

  /** `bootstrap` marks the first project's administrator key, whose token the operator may have chosen. */
  issue(
    unit: Unit,
    projectId: string,
    { name, scopes }: CreateKeyDto,
    bootstrap?: { token?: string },
  ): IssuedKey {
    const stream = { projectId, id: unit.newId() };
    const token = bootstrap?.token ?? randomToken(PREFIX);
    const signingSecret = newSigningSecret();
    this.credentials.add(unit, 'key', token, stream);
    const key = unit.append(keyAggregate, stream, [
      {
        type: 'key.issued',
        name,
        scopes: [...new Set(scopes ?? DEFAULT_SCOPES)],
        // No part of a chosen token is shown: it may have little entropy to spare.
        prefix: bootstrap?.token ? '' : token.slice(0, PREFIX.length + 6),
        signingSecret: unit.putSecret(stream.id, signingSecret),
        ...(bootstrap && { bootstrap: true }),
      },
    ]);
    return { key, token, signingSecret };
  }

  async revoke(unit: Unit, projectId: string, id: string): Promise<Key> {
    const key = found(await unit.load(keyAggregate, projectId, id), 'api_key');
    return unit.append(keyAggregate, key, key.revokedAt ? [] : [{ type: 'key.revoked' }]);
  }

  async list(projectId: string): Promise<Key[]> {
    const rows = await this.store.database.query<{ state: Key }>(
      'select state from api_keys where project_id = $1 order by id desc',
      [projectId],
    );
    return rows.map(({ state }) => state);
  }

  callerByToken(token: string): Promise<Caller | undefined> {
    return this.callers.get(token, async () => {
      const owner = await this.credentials.find('key', token);
      return owner && this.callerById(owner.projectId, owner.id);
    });
  }

  async callerById(projectId: string, id: string): Promise<Caller | undefined> {
    const key = await this.store.views.state(keyAggregate, projectId, id);
    if (!key || key.revokedAt) return undefined;
    const { name, scopes, prefix, signingSecret } = key;
    const role = may(key, 'admin') ? 'admin' : may(key, 'reviews:decide') ? 'reviewer' : null;
    return { projectId, actor: { type: 'key', id, name }, scopes, role, key: { prefix, signingSecret } };
  }
}

import { started } from '@countersign/contracts';
import type { Aggregate, Identified, KeyEvent, Scope, SecretRef } from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';

export interface Key extends Identified {
  name: string;
  scopes: Scope[];
  prefix: string;
  signingSecret: SecretRef;
  bootstrap?: true;
  createdAt: number;
  revokedAt?: number;
}

export const keyAggregate: Aggregate<Key, KeyEvent> = {
  kind: 'key',
  table: 'api_keys',
  evolve(state, event, { projectId, streamId, at }) {
    if (event.type === 'key.revoked') return { ...started(state), revokedAt: at };
    const { type, ...key } = event;
    return { id: streamId, projectId, ...key, createdAt: at };
  },
};

export const keysMigration: Migration = { name: 'keys-1', sql: viewTable('api_keys') };

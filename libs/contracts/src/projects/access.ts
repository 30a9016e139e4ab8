import type { SecretRef } from '../log/recorded.js';

export const DEFAULT_SCOPES = [
  'reviews:create',
  'reviews:read',
  'templates:read',
  'feedback:read',
  'notes:read',
  'notes:write',
  'workflows:run',
] as const;

export const SCOPES = [
  ...DEFAULT_SCOPES,
  'reviews:decide',
  'reviews:share',
  'workflows:write',
  'templates:write',
  'callbacks.manage',
  'audit:read',
  'stats:read',
  'admin',
] as const;
export type Scope = (typeof SCOPES)[number];

export const ROLES = ['admin', 'reviewer', 'auditor'] as const;
export type Role = (typeof ROLES)[number];

export type KeyEvent =
  | {
      type: 'key.issued';
      name: string;
      scopes: Scope[];
      /** Enough of a generated key to tell it from the others. */
      prefix: string;
      signingSecret: SecretRef;
      /** It came from the first start or from `COUNTERSIGN_ADMIN_KEY`. */
      bootstrap?: true;
    }
  | { type: 'key.revoked' };

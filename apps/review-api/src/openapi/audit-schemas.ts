import { integer, json, list, noted, object, oneOf, ref, text, time, uuid } from './shapes.js';
import type { Properties } from './shapes.js';

const base64 = { ...text, contentEncoding: 'base64' };
const checkpoint = noted(text, 'A signed note: the log’s origin, size and root.');
const resource: Properties = { resource_type: text, resource_id: uuid, version: integer, position: integer };

export const AUDIT_SCHEMAS: Properties = {
  AuditEvent: object({
    object: oneOf('audit_event'),
    id: text,
    project_id: uuid,
    action: text,
    actor: text,
    actor_details: json,
    ...resource,
    details: json,
    signature: noted(text, 'The event’s leaf hash in the Merkle tree.'),
    prev_signature: { type: 'null' },
    signature_version: integer,
    created_at: time,
  }),
  AuditState: object(
    {
      object: oneOf('audit_state'),
      ...resource,
      at: time,
      state: noted(json, 'As stored; its shape may change.'),
    },
    { review: ref('Review') },
  ),
  AuditKey: object({
    object: oneOf('audit_key'),
    algorithm: oneOf('Ed25519'),
    public_key: base64,
    fingerprint: text,
  }),
  Checkpoint: object({
    object: oneOf('checkpoint'),
    origin: text,
    size: integer,
    root: base64,
    checkpoint,
    verifier_key: text,
  }),
  ConsistencyProof: object({
    object: oneOf('consistency_proof'),
    from: integer,
    public_key: base64,
    checkpoint,
    proof: list(base64),
  }),
  Receipt: object({
    object: oneOf('receipt'),
    review_id: uuid,
    project_id: uuid,
    public_key: base64,
    checkpoint,
    events: list(object({ index: integer, leaf: text, proof: list(base64) })),
    contents: list(object({ ref: text, salt: text, text })),
  }),
};

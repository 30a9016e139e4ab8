import { PolicyDto, ROLES, SCOPES, SIGNATURE_FORMS } from '@countersign/contracts';
import { schemaOf } from './request-schemas.js';
import { flag, integer, list, noted, nullable, object, oneOf, ref, text, time, uuid } from './shapes.js';
import type { Properties } from './shapes.js';

const scopes = list(oneOf(...SCOPES));
const role = oneOf(...ROLES);
const colleague: Properties = {
  object: oneOf('person'),
  id: uuid,
  email: text,
  ...nullable({ name: text }),
  role,
};
const place = object({ id: uuid, slug: text, name: text, role });

export const ACCOUNT_SCHEMAS: Properties = {
  KeyInfo: object({
    object: oneOf('key_info'),
    id: uuid,
    name: text,
    project_id: uuid,
    scopes,
    prefix: text,
  }),
  ApiKey: object(
    {
      object: oneOf('api_key'),
      id: uuid,
      name: text,
      scopes,
      prefix: text,
      created_at: time,
      ...nullable({ revoked_at: time }),
    },
    { key: noted(text, 'Shown once.'), callback_signing_secret: noted(text, 'Shown once.') },
  ),
  Project: object(
    {
      object: oneOf('project'),
      id: uuid,
      slug: text,
      name: text,
      default_policy: schemaOf(PolicyDto),
      policy_revision: integer,
      callback_hosts: list(text),
      signature_form: oneOf(...SIGNATURE_FORMS),
      extra_retry_seconds: list(integer),
      ...nullable({ retention_days: integer }),
      slack_configured: flag,
      created_at: time,
    },
    { admin_key: noted(ref('ApiKey'), 'Only when the project is created.') },
  ),
  SigningSecret: object({
    secret: text,
    ...nullable({ previous_valid_until: noted(time, 'The previous secret also signs until then.') }),
  }),
  Colleague: object(colleague, { project_name: noted(text, 'On an invitation.') }),
  Person: object(
    {
      ...colleague,
      status: oneOf('invited', 'active', 'removed'),
      invited_at: time,
      ...nullable({ last_sign_in_at: time }),
    },
    { link: noted(text, 'Sets their password. Shown once.'), link_expires_at: time, emailed: flag },
  ),
  Session: object({
    object: oneOf('session'),
    person: ref('Colleague'),
    role,
    scopes,
    project: place,
    projects: list(place),
    method: text,
    has_password: flag,
    expires_at: time,
  }),
};

import { eventFilter } from '../reviews/review.dto.js';
import { PolicyDto } from '../templates/policy.js';
import { Clearable, Optional, Required } from '../validation/fields.js';
import { flag, integer, line, list, matching, nested, oneOf, slug, url } from '../validation/rules.js';
import { SCOPES } from './access.js';
import type { Scope } from './access.js';
import { SIGNATURE_FORMS } from './project.js';
import type { ProjectSettings } from './project.js';

const DAY = 24 * 3600;
const hostPattern = matching(
  /^(\*\.)?[A-Za-z0-9.-]{1,253}$/,
  'a host name such as hooks.example.com or *.example.com',
);

export class CreateProjectDto {
  @Required(line()) name!: string;
  @Optional(slug, 'The default comes from the name.') slug?: string;
}

export class ProjectSettingsDto {
  @Optional(line()) name?: string;
  @Optional(nested(PolicyDto), 'For reviews without a template.') default_policy?: PolicyDto;
  @Optional(list(hostPattern, 100), 'If not empty, callbacks may go only to these hosts.')
  callback_hosts?: string[];
  @Optional(oneOf(SIGNATURE_FORMS)) signature_form?: ProjectSettings['signature_form'];
  @Optional(list(integer(1, 7 * DAY), 20), 'Waits before further attempts, after the default schedule.')
  extra_retry_seconds?: number[];
  @Clearable(integer(1, 36_500), 'Erase the content of settled reviews after this many days.')
  retention_days?: number | null;
  @Clearable(url, 'A Slack incoming webhook for notifications.') slack_webhook_url?: string | null;
}

export class CreateKeyDto {
  @Required(line()) name!: string;
  @Optional(list(oneOf(SCOPES), 50, 1), 'The default is what an agent needs; it cannot decide.')
  scopes?: Scope[];
}

export class RotateSecretDto {
  @Optional(integer(0, 30 * DAY), 'How long the old secret also signs.') overlap_seconds: number = DAY;
}

export class CreateSubscriptionDto {
  @Required(url) url!: string;
  @Optional(eventFilter, 'The default is the set that a callback_url gets; `*` is every event.')
  events?: string[];
  @Optional(line()) description?: string;
}

export class UpdateSubscriptionDto {
  @Optional(url) url?: string;
  @Optional(eventFilter) events?: string[];
  @Clearable(line()) description?: string | null;
  @Optional(flag) enabled?: boolean;
}

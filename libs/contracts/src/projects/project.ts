import { started } from '../log/aggregate.js';
import type { Aggregate, Identified } from '../log/aggregate.js';
import type { SecretRef, Stamp } from '../log/recorded.js';
import { DEFAULT_POLICY } from '../templates/policy.js';
import type { Policy, PolicyInForce } from '../templates/policy.js';

export const SIGNATURE_FORMS = ['both', 'standard', 'gatewerk'] as const;

export interface ProjectSettings {
  name: string;
  default_policy: Policy;
  /** If not empty, callbacks may go only to these hosts. `*.example.com` matches its subdomains. */
  callback_hosts: string[];
  /** Which entries the `webhook-signature` header holds. */
  signature_form: (typeof SIGNATURE_FORMS)[number];
  /** Seconds between further attempts, after a dialect's own schedule has run out. */
  extra_retry_seconds: number[];
  retention_days: number | null;
  slack_webhook: SecretRef | null;
}

export interface Subscription {
  id: string;
  /** A sealed `Destination`. */
  target: SecretRef;
  events: string[];
  description: string | null;
  enabled: boolean;
  disabledReason: string | null;
  createdAt: number;
}

export type ProjectEvent =
  | { type: 'project.created'; slug: string; name: string; secret: SecretRef }
  | { type: 'project.configured'; changes: Partial<ProjectSettings> }
  | { type: 'project.secret_rotated'; secret: SecretRef; previousUntil: number }
  | { type: 'project.subscription_saved'; subscription: Subscription }
  | { type: 'project.subscription_removed'; id: string };

export interface Project extends Identified {
  slug: string;
  createdAt: number;
  settings: ProjectSettings;
  policyRevision: number;
  secret: SecretRef;
  previousSecret?: { secret: SecretRef; until: number };
  subscriptions: Subscription[];
}

const DEFAULT_SETTINGS: Omit<ProjectSettings, 'name'> = {
  default_policy: DEFAULT_POLICY,
  callback_hosts: [],
  signature_form: 'both',
  extra_retry_seconds: [],
  retention_days: null,
  slack_webhook: null,
};

function evolve(state: Project | undefined, event: ProjectEvent, { streamId, at }: Stamp): Project {
  if (event.type === 'project.created') {
    const { slug, name, secret } = event;
    const settings = { name, ...DEFAULT_SETTINGS };
    return {
      id: streamId,
      projectId: streamId,
      slug,
      createdAt: at,
      settings,
      policyRevision: 1,
      secret,
      subscriptions: [],
    };
  }
  const project = started(state);
  const subscriptionsBut = (id: string): Subscription[] =>
    project.subscriptions.filter((other) => other.id !== id);
  switch (event.type) {
    case 'project.configured':
      return {
        ...project,
        settings: { ...project.settings, ...event.changes },
        policyRevision: project.policyRevision + (event.changes.default_policy ? 1 : 0),
      };
    case 'project.secret_rotated':
      return {
        ...project,
        secret: event.secret,
        previousSecret: { secret: project.secret, until: event.previousUntil },
      };
    case 'project.subscription_saved':
      return { ...project, subscriptions: [...subscriptionsBut(event.subscription.id), event.subscription] };
    case 'project.subscription_removed':
      return { ...project, subscriptions: subscriptionsBut(event.id) };
  }
}

/** Only review-api writes it. It lives here because every service reads a project's settings. */
export const projectAggregate: Aggregate<Project, ProjectEvent> = {
  kind: 'project',
  table: 'projects',
  evolve,
  columns: ({ slug }) => ({ slug }),
};

export function defaultPolicyOf({ settings, policyRevision }: Project): PolicyInForce {
  return { ...settings.default_policy, source: 'project_default', revision: policyRevision };
}

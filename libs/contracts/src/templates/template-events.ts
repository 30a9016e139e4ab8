import type { ContentRef } from '../log/recorded.js';
import type { Action, Priority, TimeoutAction } from '../reviews/review-terms.js';
import type { Policy } from './policy.js';

export interface TemplateDefinition extends Policy {
  slug: string;
  name: string;
  description: string | null;
  instructions: string | null;
  /** A list of `Field`. Reviews keep this reference, which freezes their fields. */
  fields: ContentRef;
  actions: Action[];
  default_priority: Priority;
  status: 'active' | 'draft' | 'inactive';
  assignee: string | null;
  auto_approve: boolean;
  timeout_seconds: number | null;
  timeout_action: TimeoutAction | null;
  max_iterations: number | null;
  allow_timeout_approval: boolean;
  allow_request_changes: boolean;
  allow_notes: boolean;
  allow_monitoring: boolean;
  enable_review_links: boolean;
  chain_config: ContentRef | null;
}

export type TemplateEvent =
  | { type: 'template.created'; definition: TemplateDefinition }
  | { type: 'template.updated'; definition: TemplateDefinition }
  | { type: 'template.deleted' };

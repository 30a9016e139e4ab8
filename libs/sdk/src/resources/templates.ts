import type { Priority, TimeoutAction } from '../reviews/types.js';
import { hasCode } from '../transport/errors.js';
import { path, Resource } from '../transport/transport.js';
import type { CallOptions, Page } from '../transport/transport.js';
import type { ChainDefinition } from './chains.js';

export interface TemplateField {
  name: string;
  type:
    | 'text'
    | 'markdown'
    | 'json'
    | 'image'
    | 'video'
    | 'number'
    | 'boolean'
    | 'select'
    | 'buttons'
    | 'date'
    | 'url';
  label?: string;
  /** A field is locked unless this is true. */
  editable?: boolean;
  required?: boolean;
  options?: (string | { value: string; label?: string })[];
}

export interface TemplateAction {
  id: string;
  label?: string;
  kind: 'decision' | 'iteration' | 'side_effect';
  decision_value?: 'approved' | 'rejected';
  webhook_event?: string;
  requires_feedback?: boolean;
  confirmation?: boolean;
}

export interface TemplateDefinition {
  slug: string;
  name: string;
  fields: TemplateField[];
  description?: string | null;
  instructions?: string | null;
  actions?: ('approve' | 'reject' | 'request_changes' | TemplateAction)[];
  default_priority?: Priority;
  status?: 'active' | 'draft' | 'inactive';
  assignee?: string | null;
  auto_approve?: boolean;
  timeout_seconds?: number | null;
  timeout_action?: TimeoutAction | null;
  max_iterations?: number | null;
  allow_timeout_approval?: boolean;
  allow_request_changes?: boolean;
  allow_notes?: boolean;
  allow_monitoring?: boolean;
  enable_review_links?: boolean;
  approval_behavior?: 'review_and_edit' | 'approve_only';
  feedback_mode?: 'off' | 'optional' | 'required';
  undo_seconds?: number;
  rejection_reasons?: string[];
  chain_config?: ChainDefinition | null;
}

export interface Template extends Required<TemplateDefinition> {
  id: string;
  actions: TemplateAction[];
  revision: number;
  created_at: string;
  updated_at: string;
}

/** Each method takes a slug or an id. */
export class Templates extends Resource {
  list(options?: CallOptions): Promise<Page<Template>> {
    return this.transport.request('GET', '/templates', options);
  }

  get(slug: string, options?: CallOptions): Promise<Template> {
    return this.transport.request('GET', path`/templates/${slug}`, options);
  }

  create(body: TemplateDefinition, options?: CallOptions): Promise<Template> {
    return this.transport.request('POST', '/templates', { ...options, body });
  }

  update(slug: string, body: Partial<TemplateDefinition>, options?: CallOptions): Promise<Template> {
    return this.transport.request('PUT', path`/templates/${slug}`, { ...options, body, repeatable: true });
  }

  /** Creates the template or replaces it: a setting that the definition leaves out returns to its default. */
  async apply(definition: TemplateDefinition, options?: CallOptions): Promise<Template> {
    try {
      const request = { ...options, query: { replace: true }, body: definition, repeatable: true };
      return await this.transport.request('PUT', path`/templates/${definition.slug}`, request);
    } catch (error) {
      if (hasCode(error, 'template_not_found')) return this.create(definition, options);
      throw error;
    }
  }

  delete(slug: string, options?: CallOptions): Promise<{ id: string; deleted: true }> {
    return this.transport.request('DELETE', path`/templates/${slug}`, options);
  }
}

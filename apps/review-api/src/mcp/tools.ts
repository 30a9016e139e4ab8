import { ExactJson } from '@countersign/contracts';
import type { Page, Schema } from '@countersign/contracts';

type Resource = Record<string, unknown>;

/** A REST route, offered to a model with fewer words. */
export interface Tool {
  name: string;
  title: string;
  description: string;
  route: string;
  /** The route's fields that are advertised; the default is all of them. */
  fields?: string[];
  /** Query values that the model does not choose, or need not. */
  defaults?: Record<string, string>;
  /** Replaces parts of the advertised schema. */
  properties?: Record<string, Schema>;
  destructive?: true;
  show(result: Resource): object;
}

/** Most clients give up on a call after a minute. */
const WAIT_SECONDS = 50;

export const TOOLS: Tool[] = [
  {
    name: 'request_review',
    title: 'Request a review',
    description:
      'Ask a reviewer to approve what you propose to do. Returns at once; then call wait_for_review. ' +
      'Use a template from list_templates if one fits, since only its fields can be edited by the reviewer.',
    route: 'POST /api/v1/reviews',
    fields: [
      'payload',
      'template',
      'title',
      'summary',
      'priority',
      'confidence',
      'irreversibility',
      'assignee',
      'timeout',
      'metadata',
      'idempotency_key',
      'subject_key',
      'callback_url',
    ],
    show: outcome,
  },
  {
    name: 'wait_for_review',
    title: 'Wait for a decision',
    description:
      'Wait until a review is settled, the reviewer asks for changes, or the timeout passes. ' +
      'Act only if `authorized` is true, and then on `approved_value`.',
    route: 'GET /api/v1/reviews/:id/wait',
    fields: ['timeout'],
    defaults: { changes: 'true', timeout: `${WAIT_SECONDS}` },
    properties: {
      timeout: { type: 'integer', minimum: 0, default: WAIT_SECONDS, description: 'Seconds to wait.' },
    },
    show: outcome,
  },
  {
    name: 'get_review',
    title: 'Read a review',
    description: 'Read a review’s current state and payload without waiting.',
    route: 'GET /api/v1/reviews/:id',
    show: (review) => ({ ...pick(review, 'title template_slug payload'), ...outcome(review) }),
  },
  {
    name: 'resubmit_review',
    title: 'Resubmit after changes',
    description: 'Send a revised payload after the reviewer asked for changes; then wait again.',
    route: 'PUT /api/v1/reviews/:id',
    show: outcome,
  },
  {
    name: 'cancel_review',
    title: 'Cancel a request',
    description: 'Withdraw a request of yours that is no longer needed.',
    route: 'POST /api/v1/reviews/:id/cancel',
    destructive: true,
    show: outcome,
  },
  {
    name: 'list_templates',
    title: 'List templates',
    description: 'List the kinds of review that you can request, with the fields of each payload.',
    route: 'GET /api/v1/templates',
    show: (page) => ({
      templates: itemsOf(page)
        .filter(({ status }) => status === 'active')
        .map((template) => ({
          ...pick(template, 'slug name description'),
          fields: ExactJson.of(template.fields).items.map((field) =>
            pick(field.approximate as Resource, 'name type required editable options'),
          ),
        })),
    }),
  },
  {
    name: 'query_feedback',
    title: 'Learn from past decisions',
    description: 'Read how reviewers decided, edited and commented on earlier requests, newest first.',
    route: 'GET /api/v1/feedback',
    fields: ['template', 'outcome', 'limit', 'cursor'],
    defaults: { limit: '10' },
    properties: { limit: { type: 'integer', minimum: 1, maximum: 100, default: 10 } },
    show: (page) => ({
      items: itemsOf(page).map((item) =>
        pick(item, 'review_id template decision original_payload edited_payload feedback rejection_reasons'),
      ),
      ...pick(page, 'next_cursor'),
    }),
  },
];

/** A chain step may be approved while its run is not, so a value is shown only once it may be acted on. */
function outcome(review: Resource): object {
  return {
    review_id: review.id,
    status: review.status,
    authorized: review.authorized,
    ...pick(review, 'current_version decision closed_reason chain_status decided_by expires_at'),
    ...pick(review, 'feedback prompt_edit rejection_reasons'),
    ...(review.authorized === true && pick(review, 'approved_value was_edited')),
    next: nextStep(review),
  };
}

function nextStep({ authorized, status, chain_status }: Resource): string {
  if (authorized) return 'Go ahead, with approved_value.';
  if (status === 'awaiting_iteration') return 'Revise as the feedback asks, then call resubmit_review.';
  const open = chain_status ? chain_status === 'active' : status !== 'decided' && status !== 'expired';
  return open ? 'Not settled yet: call wait_for_review.' : 'Not approved: do not go ahead.';
}

/** Leaves out what is null or false, which a model need not read. */
function pick(resource: Resource, names: string): Resource {
  const entries = names.split(' ').map((name): [string, unknown] => [name, resource[name] ?? false]);
  return Object.fromEntries(entries.filter(([, value]) => value !== false));
}

function itemsOf(page: Resource): Resource[] {
  return (page as unknown as Page<Resource>).items;
}

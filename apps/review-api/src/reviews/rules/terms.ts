import { invalidField, isRefused, refuse } from '@countersign/contracts';
import type {
  ChainDefinitionDto,
  CreateReviewDto,
  Destination,
  ExactJson,
  Field,
  Refused,
  ReviewHeader,
  ReviewTerms,
  TemplateDefinition,
} from '@countersign/contracts';
import { DEFAULT_ACTIONS, offeredActions, pickActions } from './actions.js';

type Options = Omit<
  CreateReviewDto,
  'payload' | 'callback_url' | 'metadata' | 'title' | 'summary' | 'trace_url'
>;

/** A request for a review, whichever dialect or interface it came through. */
export interface ReviewRequest {
  dialect: ReviewHeader['dialect'];
  payload: ExactJson;
  options: Options;
  /** Descriptive members, stored as erasable content and given back untouched. */
  details: Record<string, unknown>;
  /** The request's own fields, instead of its template's. */
  fields?: Field[];
  callback?: Destination;
  expiresAt?: number;
  /** The request's own route of approvers. */
  chain?: ChainDefinitionDto;
}

export interface Agreed {
  terms: ReviewTerms;
  timeout: ReviewHeader['timeout'];
}

const DEFAULT_ACTIONS_JSON = JSON.stringify(DEFAULT_ACTIONS);

/** Combines a request with its template. A request may tighten the template's terms, never loosen them. */
export function agreeTerms(
  request: ReviewRequest,
  template: TemplateDefinition | undefined,
  now: number,
): Agreed | Refused {
  const { options } = request;
  const monitoring = options.oversight === 'monitoring';
  const refusal =
    (monitoring ? checkMonitoring(request, template) : undefined) ?? checkAssignment(options, template);
  if (refusal) return refusal;
  const timeout = agreeTimeout(request, template, now);
  if (isRefused(timeout)) return timeout;
  const actions = pickActions(offeredActions(template, request.dialect === 'api'), options.actions);
  if (isRefused(actions)) return actions;
  if (
    timeout?.action === 'auto_approve' &&
    options.actions &&
    !actions.some(({ decision_value }) => decision_value === 'rejected')
  ) {
    return invalidField('actions', 'actions must include a rejection when silence approves.');
  }
  const maxIterations = Math.min(options.max_iterations ?? Infinity, template?.max_iterations ?? Infinity);
  const terms: ReviewTerms = {
    actions: JSON.stringify(actions) === DEFAULT_ACTIONS_JSON ? undefined : actions,
    monitoring: monitoring || undefined,
    assignee: template?.assignee ?? options.assignee ?? options.assignment_ladder?.[0]?.actor,
    ladder: options.assignment_ladder,
    confidence: options.confidence,
    irreversibility: options.irreversibility,
    maxIterations: maxIterations === Infinity ? undefined : maxIterations,
    redeemWithinSeconds: options.redeem_within_seconds,
    useBy: options.use_by === undefined ? undefined : Date.parse(options.use_by),
  };
  return { terms, timeout };
}

function agreeTimeout(
  { options, expiresAt, dialect }: ReviewRequest,
  template: TemplateDefinition | undefined,
  now: number,
): Agreed['timeout'] | Refused {
  if (expiresAt !== undefined) {
    if (expiresAt <= now)
      return invalidField('expires_at', 'expires_at is in the past. Send a later time, or none.');
    return { action: 'expire', seconds: Math.ceil((expiresAt - now) / 1000), at: expiresAt };
  }
  const seconds = options.timeout?.seconds ?? template?.timeout_seconds;
  if (!seconds) return undefined;
  const at = now + seconds * 1000;
  if (options.oversight === 'monitoring') return { action: 'confirm', seconds, at };
  const action = options.timeout?.action ?? template?.timeout_action ?? 'expire';
  // A template's own auto-approval is its author's choice, but only for its own fields and at its own pace.
  const templatesOwn = !options.timeout && dialect === 'api';
  if (action !== 'auto_approve' || templatesOwn || template?.allow_timeout_approval)
    return { action, seconds, at };
  if (!options.timeout?.action) return { action: 'expire', seconds, at };
  const message =
    'timeout.action may be auto_approve only on a template with allow_timeout_approval. Use expire or auto_reject.';
  return refuse('forbidden', 'timeout_approval_not_allowed', message, 'timeout.action');
}

function checkAssignment(
  { assignee, assignment_ladder: ladder }: Options,
  template: TemplateDefinition | undefined,
): Refused | undefined {
  const fixed = template?.assignee ?? (template?.chain_config ? 'its chain' : undefined);
  if (fixed && (ladder?.length || (assignee !== undefined && assignee !== fixed))) {
    const param = ladder?.length ? 'assignment_ladder' : 'assignee';
    return refuse(
      'forbidden',
      'assignee_fixed',
      `The template assigns its reviews to ${fixed}. Leave ${param} out.`,
      param,
    );
  }
  const early =
    ladder?.findIndex(
      (rung, index) => rung.trigger_after_seconds <= (ladder[index - 1]?.trigger_after_seconds ?? -1),
    ) ?? -1;
  if (early < 0) return undefined;
  const path = `assignment_ladder[${early}].trigger_after_seconds`;
  return invalidField(path, `${path} must be later than the rung before it: each counts from creation.`);
}

function checkMonitoring(
  { options, callback }: ReviewRequest,
  template: TemplateDefinition | undefined,
): Refused | undefined {
  const needs: [met: boolean, param: string, what: string][] = [
    [
      template?.allow_monitoring === true && !template.chain_config,
      'template',
      'a template with allow_monitoring and no chain',
    ],
    [options.irreversibility === 'reversible', 'irreversibility', 'irreversibility "reversible"'],
    [callback !== undefined, 'callback_url', 'a callback_url, to hear of a veto'],
    [
      options.callback_events?.some((name) => name === 'review.vetoed' || name === '*') ?? true,
      'callback_events',
      'review.vetoed among its callback_events',
    ],
    [
      options.timeout !== undefined && options.timeout.action === undefined,
      'timeout',
      'a timeout with seconds and no action',
    ],
    [
      options.subject_key === undefined,
      'subject_key',
      'no subject_key, since what is done cannot be superseded',
    ],
  ];
  const unmet = needs.find(([met]) => !met);
  return (
    unmet && refuse('invalid', 'monitoring_not_allowed', `A monitoring review needs ${unmet[2]}.`, unmet[1])
  );
}

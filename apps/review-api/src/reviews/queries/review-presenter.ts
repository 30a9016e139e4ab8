import {
  actorLabel,
  deciderName,
  EMPTY_OBJECT,
  ExactJson,
  isoTime,
  policySnapshot,
  readMembers,
} from '@countersign/contracts';
import type { Actor, Decision, Destination, Members } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { VaultReader } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { TemplateCatalog } from '../../templates/template-catalog.js';
import type { Template } from '../../templates/template.js';
import type { Changed } from '../commands/acting.js';
import { ReviewContext } from '../review-context.js';
import { actionsOf } from '../rules/answer.js';
import { useBy } from '../rules/lifecycle.js';
import { authorization, finalDecision, payloadOf, statusOf } from '../rules/review.js';
import type { Review } from '../rules/review.js';

/** A review as `/api/v1` shows it. Users' JSON inside is `ExactJson`. */
export type ReviewResource = { object: 'review'; id: string } & Record<string, unknown>;

interface Viewer {
  actor: Actor;
}

const NO_MEMBERS: Members = new Map();

@Injectable()
export class ReviewPresenter {
  private readonly templateSummaries = new WeakMap<Template, ExactJson>();

  constructor(
    private readonly store: EventStore,
    private readonly catalog: TemplateCatalog,
    private readonly context: ReviewContext,
  ) {}

  async read(review: Review, viewer: Viewer): Promise<ReviewResource> {
    const { projectId, header } = review;
    const [resource, template] = await Promise.all([
      this.present(review, this.store.vault, viewer.actor.type === 'person'),
      header.template && this.catalog.byId(projectId, header.template.id),
    ]);
    resource.template = template
      ? (this.templateSummaries.get(template) ?? (await this.summarize(template)))
      : null;
    return resource;
  }

  /** The answer to a command. Whoever has just answered sees their own answer, so that they can undo it. */
  written({ review, unit }: Changed): Promise<ReviewResource> {
    const answeredNow = unit.draft.events.some(({ event }) => event.type === 'review.answered');
    return this.present(review, unit, answeredNow || unit.actor.type === 'person');
  }

  private async present(review: Review, vault: VaultReader, inInbox: boolean): Promise<ReviewResource> {
    const { read } = vault;
    const { header, terms, stage, lastAction } = review;
    const decision = finalDecision(review);
    const approval = authorization(review) ?? (decision?.value ? decision : undefined);
    const notesRef = stage.is === 'awaiting_changes' ? stage.notes : decision?.notes;
    const [
      payload,
      suggested,
      request = NO_MEMBERS,
      notes = NO_MEMBERS,
      approved,
      approvalNotes = notes,
      callback,
      policy,
    ] = await Promise.all([
      read(payloadOf(review)),
      review.resubmitted && read(header.suggested),
      header.request && readMembers(read, header.request),
      notesRef && readMembers(read, notesRef),
      approval && read(approval.value),
      approval && approval !== decision ? readMembers(read, approval.notes) : undefined,
      header.callback && vault.openJson<Destination>(header.callback.target),
      this.context.shownPolicy(review),
    ]);
    const fields = await this.context.fields(review, payload ?? EMPTY_OBJECT, read);
    const actions = terms.monitoring ? [] : actionsOf(review);
    return {
      object: 'review',
      id: review.id,
      project_id: review.projectId,
      template_id: header.template?.id ?? null,
      template_slug: header.template?.slug ?? null,
      status: statusOf(review),
      authorized: authorization(review) !== undefined,
      decision: decision?.outcome ?? null,
      title: request.get('title') ?? null,
      summary: request.get('summary') ?? null,
      payload: payload ?? null,
      suggested_value: suggested ?? payload ?? null,
      approved_value: approved ?? null,
      approved_digest: approvalNotes.get('approved_digest') ?? null,
      edited_payload: notes.get('edited_payload') ?? null,
      was_edited: decision?.edited ?? false,
      template_fields: fields.json,
      current_version: review.version,
      iteration_count: review.version - 1,
      callback_url: callback?.url ?? null,
      priority: header.priority,
      actions: actions.map(({ id }) => id),
      confidence: terms.confidence ?? null,
      irreversibility: terms.irreversibility ?? null,
      oversight: terms.monitoring ? 'monitoring' : 'blocking',
      assignee: review.assignee ?? null,
      assignment_ladder: terms.ladder ?? null,
      claimed_by: review.claimedBy ? actorLabel(review.claimedBy) : null,
      metadata: request.get('metadata') ?? null,
      timeout_action: terms.monitoring ? null : (header.timeout?.action ?? null),
      timeout_seconds: header.timeout?.seconds ?? null,
      expires_at: isoTime(header.timeout?.at),
      idempotency_key: request.get('idempotency_key') ?? null,
      subject_key: request.get('subject_key') ?? null,
      trace_url: request.get('trace_url') ?? null,
      max_iterations: terms.maxIterations ?? null,
      policy_snapshot: policySnapshot(policy),
      feedback: notes.get('feedback') ?? null,
      prompt_edit: notes.get('prompt_edit') ?? null,
      rejection_reasons: notes.get('rejection_reasons') ?? null,
      decided_by: decision
        ? deciderName(decision)
        : stage.is === 'closed' && stage.reason === 'timeout'
          ? actorLabel(stage.by)
          : null,
      decided_by_verified: decision ? isVerified(decision) : null,
      decided_by_actor: decision?.by ?? null,
      decided_at: isoTime(decision?.at),
      closed_reason: stage.is === 'closed' ? stage.reason : null,
      superseded_by: (stage.is === 'closed' && stage.supersededBy) || null,
      action_value: decision?.action?.id ?? null,
      action_label: decision?.action?.label ?? null,
      last_action_id: lastAction?.action.id ?? null,
      last_action_kind: lastAction?.action.kind ?? null,
      last_action_at: isoTime(lastAction?.at),
      last_action_by: lastAction ? actorLabel(lastAction.by) : null,
      chain_run_id: header.seat?.runId ?? null,
      chain_step_id: header.seat?.stepId ?? null,
      chain_step_number: header.seat?.number ?? null,
      chain_total_steps: header.seat?.total ?? null,
      chain_status: header.seat ? (review.run?.status ?? 'active') : null,
      use_by: isoTime(useBy(review)),
      redeemed_at: isoTime(review.redeemed?.at),
      erased: review.erased ?? false,
      created_by: actorLabel(header.createdBy),
      created_at: isoTime(review.createdAt),
      updated_at: isoTime(review.updatedAt),
      template: null,
      ...(header.dialect === 'v1' && { details: Object.fromEntries(request) }),
      ...(header.origin && { origin: header.origin }),
      ...(inInbox && { available_actions: actions, pending_decision: pendingDecision(review) }),
    };
  }

  private async summarize(template: Template): Promise<ExactJson> {
    const { slug, name, fields, actions, instructions, auto_approve, enable_review_links, ...rest } =
      template.definition;
    const allowances = Object.fromEntries(
      Object.entries(rest).filter(([setting]) => setting.startsWith('allow_')),
    );
    const { json } = await this.catalog.fields(fields);
    const summary = ExactJson.of({
      id: template.id,
      slug,
      name,
      fields: json,
      actions,
      instructions,
      auto_approve,
      enable_review_links,
      ...allowances,
    });
    this.templateSummaries.set(template, summary);
    return summary;
  }
}

function isVerified({ claimedReviewer }: Decision): boolean {
  return claimedReviewer === undefined;
}

function pendingDecision({ stage }: Review): object | null {
  if (stage.is !== 'answered') return null;
  const { decision, finalAt } = stage;
  return {
    decision: decision.outcome,
    decided_by: deciderName(decision),
    decided_by_actor: decision.by,
    final_at: isoTime(finalAt),
  };
}

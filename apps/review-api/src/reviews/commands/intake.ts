import {
  accepted,
  canonical,
  ExactJson,
  RefusalError,
  refuse,
  stringify,
  systemActor,
} from '@countersign/contracts';
import type { Callback, CreateReviewDto, ReviewHeader, ReviewTerms } from '@countersign/contracts';
import { hmac, Sealer } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import type { Snapshot, Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { RunStarter } from '../../chains/run-starter.js';
import { Projects, sealDestination } from '../../projects/projects.js';
import { TemplateCatalog } from '../../templates/template-catalog.js';
import { policyOfTemplate } from '../../templates/template.js';
import type { Template } from '../../templates/template.js';
import { reviewAggregate } from '../review-view.js';
import { approveAsIs } from '../rules/edits.js';
import { checkPayload } from '../rules/fields.js';
import type { Review } from '../rules/review.js';
import { agreeTerms } from '../rules/terms.js';
import type { ReviewRequest } from '../rules/terms.js';
import { decidedBySystem } from '../rules/timeline.js';
import { storeAnswer } from './acting.js';
import type { Changed } from './acting.js';
import { Withdrawals } from './withdrawals.js';

const AUTO_APPROVE = systemActor('auto_approve');

export interface Submitted extends Changed {
  /** False when an idempotency key found the review that an earlier request made. */
  created: boolean;
}

export function toReviewRequest({
  payload,
  callback_url,
  title,
  summary,
  metadata,
  trace_url,
  ...options
}: CreateReviewDto): ReviewRequest {
  const callback = callback_url === undefined ? undefined : { url: callback_url };
  return { dialect: 'api', payload, options, details: { title, summary, metadata, trace_url }, callback };
}

/** Turns a request, in either dialect, into a review. */
@Injectable()
export class Intake {
  private readonly digestKey: Buffer;

  constructor(
    private readonly store: EventStore,
    private readonly catalog: TemplateCatalog,
    private readonly projects: Projects,
    private readonly withdrawals: Withdrawals,
    private readonly runs: RunStarter,
    sealer: Sealer,
  ) {
    this.digestKey = sealer.derive('request digests');
  }

  submit(caller: Caller, request: ReviewRequest): Promise<Submitted> {
    const { projectId } = caller;
    const { idempotency_key: key, subject_key: subjectKey } = request.options;
    const digest = (text: string): string => hmac(this.digestKey, projectId + text, 'base64').slice(0, 27);
    const idempotency =
      key === undefined
        ? undefined
        : { key: digest(stringify(key)), body: digest(canonical(ExactJson.of(request))) };
    const subject = subjectKey === undefined ? undefined : digest(stringify(subjectKey));

    return this.store.transact(caller.actor, async (unit, retrying) => {
      const earlier = idempotency && (await this.earlier(idempotency));
      if (earlier) return { review: earlier, unit, created: false };
      if (request.callback) {
        await this.projects.checkCallback(
          projectId,
          request.callback.url,
          request.dialect === 'v1' ? 'callback.url' : 'callback_url',
        );
      }
      const template = await this.template(unit, projectId, request, retrying);
      const { terms: agreed, timeout } = accepted(agreeTerms(request, template?.definition, unit.now));
      const fields =
        request.fields ??
        (template && request.dialect === 'api'
          ? (await this.catalog.fields(template.definition.fields)).fields
          : []);
      accepted(checkPayload(fields, request.payload, request.dialect));

      const runId = request.chain || template?.definition.chain_config ? unit.newId() : undefined;
      const id = unit.newId();
      if (subject) await this.withdrawals.supersede(unit, projectId, subject, id);
      const header = { ...storeRequest(unit, runId ?? id, caller, request, template), timeout };
      const terms = { ...agreed, idempotency, subject };
      if (runId) {
        const run = { runId, firstReviewId: id, request, template, header, terms };
        return { review: await this.runs.start(unit, caller, run, retrying), unit, created: true };
      }
      const review = unit.append(reviewAggregate, { projectId, id }, [
        { type: 'review.opened', header, terms },
      ]);
      const automatic = template?.definition.auto_approve && request.dialect === 'api' && !terms.monitoring;
      return {
        review: automatic ? approveAtOnce(unit, review, request, template) : review,
        unit,
        created: true,
      };
    });
  }

  private async earlier({ key, body }: NonNullable<ReviewTerms['idempotency']>): Promise<Review | undefined> {
    const [row] = await this.store.database.query<Snapshot<Review>>(
      'select state from reviews where idempotency_key = $1',
      [key],
    );
    if (!row || row.state.terms.idempotency?.body === body) return row?.state;
    const message =
      'This idempotency key was already used with a different body. Repeat the first body, or use a new key.';
    throw new RefusalError(refuse('conflict', 'idempotency_key_reused', message, 'idempotency_key'));
  }

  private async template(
    unit: Unit,
    projectId: string,
    { options, dialect }: ReviewRequest,
    fresh: boolean,
  ): Promise<Template | undefined> {
    if (options.template === undefined) return undefined;
    // A `workflow_key` need not name a template.
    if (dialect === 'v1' && !(await this.catalog.find(projectId, options.template, fresh))) return undefined;
    return this.catalog.usable(
      unit,
      projectId,
      options.template,
      dialect === 'v1' ? 'workflow_key' : 'template',
      fresh,
    );
  }
}

function storeRequest(
  unit: Unit,
  owner: string,
  caller: Caller,
  request: ReviewRequest,
  template: Template | undefined,
): ReviewHeader {
  const { dialect, options, fields } = request;
  const details = ExactJson.of({
    ...request.details,
    idempotency_key: options.idempotency_key,
    subject_key: options.subject_key,
  });
  const callback: Callback | undefined = request.callback && {
    target: sealDestination(unit, owner, request.callback),
    events: options.callback_events,
    signingSecret: dialect === 'v1' ? caller.key?.signingSecret : undefined,
  };
  return {
    dialect,
    createdBy: caller.actor,
    priority: options.priority ?? template?.definition.default_priority ?? 'normal',
    template: template && { id: template.id, slug: template.definition.slug, revision: template.revision },
    fields: fields
      ? unit.putContent(owner, ExactJson.of(fields))
      : dialect === 'api'
        ? template?.definition.fields
        : undefined,
    suggested: unit.putContent(owner, request.payload),
    request: details.text === '{}' ? undefined : unit.putContent(owner, details),
    callback,
  };
}

function approveAtOnce(unit: Unit, review: Review, { payload }: ReviewRequest, template: Template): Review {
  const decision = {
    outcome: 'approved',
    by: AUTO_APPROVE,
    at: unit.now,
    policy: policyOfTemplate(template),
  } as const;
  const event = decidedBySystem(review, decision, storeAnswer(unit, review, {}, approveAsIs(payload)));
  return unit.as(AUTO_APPROVE).append(reviewAggregate, review, [event]);
}

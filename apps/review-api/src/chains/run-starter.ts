import {
  accepted,
  ChainDefinitionDto,
  ExactJson,
  found,
  invalidField,
  parseBody,
  RefusalError,
  refuse,
  stepsThatApply,
} from '@countersign/contracts';
import type { PlannedStep, Refused, ReviewHeader, ReviewTerms, RunBrief, Turn } from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import { lacking } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { reviewAggregate } from '../reviews/review-view.js';
import { checkPayload } from '../reviews/rules/fields.js';
import type { Review } from '../reviews/rules/review.js';
import type { ReviewRequest } from '../reviews/rules/terms.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import type { Template } from '../templates/template.js';
import { hasSigner, planSteps } from './plan.js';
import { seatOpenings } from './step-reviews.js';

export interface RunRequest {
  runId: string;
  firstReviewId: string;
  request: ReviewRequest;
  /** The template whose `chain_config` it is, unless the request brought its own definition. */
  template: Template | undefined;
  header: ReviewHeader;
  terms: ReviewTerms;
}

/** Opens a run's first step and asks for the run in one commit, so the 201 names a review that can be decided at once. */
@Injectable()
export class RunStarter {
  constructor(
    private readonly catalog: TemplateCatalog,
    private readonly settings: Settings,
  ) {}

  async start(
    unit: Unit,
    caller: Caller,
    { runId, firstReviewId, request, template, header, terms }: RunRequest,
    fresh: boolean,
  ): Promise<Review> {
    const { projectId } = caller;
    const path = request.chain ? 'definition' : 'chain_config';
    const definition =
      request.chain ??
      accepted(
        parseBody(
          ChainDefinitionDto,
          found(await unit.read(template?.definition.chain_config ?? undefined), 'template'),
        ),
      );
    const steps = accepted(planSteps(definition, path));
    if (hasSigner(steps))
      accepted((request.chain && lacking(caller, 'reviews:share')) ?? this.unlessMailWorks(path));

    const templates = new Map<PlannedStep, Template | undefined>();
    for (const [index, step] of steps.entries()) {
      const name = definition.steps[index]?.template;
      const at = `${path}.steps[${index}]`;
      const own =
        name === undefined
          ? template
          : await this.catalog.usable(unit, projectId, name, `${at}.template`, fresh);
      if (own && request.chain) accepted(unlessTermsKept(step, own, at));
      if (own && request.dialect === 'api')
        accepted(
          checkPayload((await this.catalog.fields(own.definition.fields)).fields, request.payload, 'api'),
        );
      step.templateId = own?.id;
      templates.set(step, own);
    }

    const step = steps[(stepsThatApply(steps, request.payload)[0] ?? 0) - 1];
    if (!step) {
      const message =
        'Every step’s condition is false for this payload, so nobody could approve it. Give one step no condition.';
      throw new RefusalError(refuse('unprocessable', 'no_step_applies', message, path));
    }
    const run: RunBrief = {
      id: runId,
      firstReviewId,
      createdAt: unit.now,
      totalSteps: steps.length,
      rejectionPolicy: definition.rejection_policy,
      definition: unit.putContent(runId, ExactJson.of(definition)),
      header,
      terms: { ...terms, actions: undefined },
    };
    const reviewIds = step.seats.map((_, index) => (index === 0 ? firstReviewId : unit.newId()));
    const first: Turn = {
      turn: 1,
      step,
      reviewIds,
      value: header.suggested,
      iterations: 0,
      earlierDeciders: [],
    };
    for (const { id, event } of seatOpenings(run, first, templates.get(step), unit.now))
      unit.append(reviewAggregate, { projectId, id }, [event]);
    return unit.append(reviewAggregate, { projectId, id: firstReviewId }, [
      { type: 'review.run_requested', run, steps, first },
    ]);
  }

  private unlessMailWorks(path: string): Refused | undefined {
    if (this.settings.smtpUrl) return undefined;
    return invalidField(
      path,
      `${path} has an outside signer, whose link goes by email, but no mail server is configured. Set SMTP_URL.`,
    );
  }
}

/** An agent's own chain cannot be a way round a template's chain or assignee. */
function unlessTermsKept(
  { seats }: PlannedStep,
  { definition }: Template,
  path: string,
): Refused | undefined {
  const { slug, chain_config, assignee } = definition;
  if (chain_config) {
    return refuse(
      'forbidden',
      'chain_fixed',
      `The template ${slug} has its own chain. Create a review on it instead.`,
      `${path}.template`,
    );
  }
  if (assignee && seats.some((seat) => seat.signer || seat.assignee !== assignee.toLowerCase())) {
    return refuse(
      'forbidden',
      'assignee_fixed',
      `The template ${slug} assigns its reviews to ${assignee}. Name the same assignee.`,
      `${path}.assignee`,
    );
  }
  return undefined;
}

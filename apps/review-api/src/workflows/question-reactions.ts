import { accepted, EMPTY_OBJECT, ExactJson, RefusalError } from '@countersign/contracts';
import type {
  EventOf,
  Origin,
  Recorded,
  WorkflowQuestion,
  WorkflowRunEvent,
  WorkUnitEvent,
} from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { Deadlines } from '../reviews/commands/deadlines.js';
import { ReviewContext } from '../reviews/review-context.js';
import { reviewAggregate } from '../reviews/review-view.js';
import { checkPayload } from '../reviews/rules/fields.js';
import { closed } from '../reviews/rules/lifecycle.js';
import { hasEnded } from '../reviews/rules/review.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import { templateAggregate } from '../templates/template.js';
import type { Template } from '../templates/template.js';
import { questionAggregate, questionTerms, unlessAskable } from './question.js';

type PersonAsked = EventOf<WorkflowRunEvent, 'workflow_run.person_asked'>;
type StepEnded = EventOf<WorkflowRunEvent, 'workflow_run.step_ended'>;
type CheckRequested = EventOf<WorkUnitEvent, 'work_unit.spot_check_requested'>;
type CheckEnded = EventOf<WorkUnitEvent, 'work_unit.spot_check_ended'>;

/** So that ignored checks give their places to newer work. */
const SPOT_CHECK_MS = 14 * 24 * 3600 * 1000;

interface Opening extends Omit<WorkflowQuestion, 'payload'> {
  projectId: string;
  runId: string;
  origin: Origin;
  summary: string;
  payload: ExactJson;
}

/** Opens and withdraws the reviews that workflow steps and spot checks ask for. */
@Controller()
export class QuestionReactions {
  constructor(
    private readonly catalog: TemplateCatalog,
    private readonly context: ReviewContext,
    private readonly deadlines: Deadlines,
  ) {}

  @ReactsTo<PersonAsked>('workflow_run.person_asked', { independent: true })
  async ask(
    { event: { question }, projectId, streamId: runId }: Recorded<PersonAsked>,
    unit: Unit,
  ): Promise<void> {
    const about = question.work ? ` about the work “${question.work.name}”` : '';
    try {
      await this.open(unit, {
        ...question,
        projectId,
        runId,
        origin: { kind: 'workflow_step', id: runId },
        summary: `The workflow ${question.workflow} is waiting for your decision${about}.`,
        payload: (await unit.read(question.payload)) ?? EMPTY_OBJECT,
      });
    } catch (error) {
      if (!(error instanceof RefusalError)) throw error;
      const { code, message } = error.refusal;
      unit.append(questionAggregate, { projectId, id: question.reviewId }, [
        { type: 'question.refused', runId, exception: { code, message } },
      ]);
    }
  }

  /** The review leaves out the verdict, so that the person's judgement is their own. */
  @ReactsTo<CheckRequested>('work_unit.spot_check_requested', { independent: true })
  spotCheck(
    { event: { reviewId, work }, projectId, streamId: id, at }: Recorded<CheckRequested>,
    unit: Unit,
  ): Promise<void> {
    const { name, runId, workflow, stepId, createdBy, gate } = work;
    return this.open(unit, {
      projectId,
      reviewId,
      runId,
      workflow,
      stepId,
      createdBy,
      origin: { kind: 'spot_check', id },
      title: `Spot check: is “${name}” good work?`,
      summary:
        'This work was picked at random to measure its reviewers. Look it up by its name, then approve if it ' +
        'deserved a yes and reject if not. Nothing is waiting for your answer.',
      priority: 'low',
      deadlineAt: at + SPOT_CHECK_MS,
      work: { id, name },
      payload: ExactJson.of({
        work_unit_name: name,
        workflow,
        judged_for: gate?.reviewerCompetencies.join(', ') || undefined,
      }),
    });
  }

  @ReactsTo<StepEnded | CheckEnded>(['workflow_run.step_ended', 'work_unit.spot_check_ended'], {
    when: ({ event }) => ('withdrawn' in event ? event.withdrawn : event.outcome === 'cancelled'),
  })
  async withdraw({ event, projectId }: Recorded<StepEnded | CheckEnded>, unit: Unit): Promise<void> {
    const loaded = await unit.load(reviewAggregate, projectId, event.reviewId ?? '');
    const review = loaded && (await this.deadlines.catchUp(unit, loaded));
    if (!review || hasEnded(review)) return;
    unit.append(reviewAggregate, review, [
      closed(review, 'cancelled', await this.context.policyFor(unit, review)),
    ]);
  }

  /** Any refusal comes before the first write. */
  private async open(unit: Unit, opening: Opening): Promise<void> {
    const { projectId, reviewId: id, payload, title, summary, work } = opening;
    const template = await this.template(unit, opening);
    const { terms, timeout } = accepted(questionTerms(opening, payload, template?.definition, unit.now));
    const fields = template ? (await this.catalog.fields(template.definition.fields)).fields : [];
    accepted(checkPayload(fields, payload, 'api'));
    const metadata = {
      instance_uuid: opening.runId,
      workflow: opening.workflow,
      step_id: opening.stepId,
      work_unit_id: work?.id,
      work_unit_name: work?.name,
    };
    const header = {
      dialect: 'api',
      createdBy: opening.createdBy,
      priority: opening.priority,
      template: template && { id: template.id, slug: template.definition.slug, revision: template.revision },
      fields: template?.definition.fields,
      suggested: unit.putContent(id, payload),
      request: unit.putContent(id, ExactJson.of({ title, summary, metadata })),
      timeout,
      origin: opening.origin,
    } as const;
    unit.append(reviewAggregate, { projectId, id }, [{ type: 'review.opened', header, terms }]);
  }

  private async template(unit: Unit, { projectId, template: slug }: Opening): Promise<Template | undefined> {
    if (slug === undefined) return undefined;
    const snapshot = await this.catalog.find(projectId, slug, true);
    accepted(unlessAskable(slug, snapshot?.state.definition));
    return snapshot && unit.assume(templateAggregate, snapshot);
  }
}

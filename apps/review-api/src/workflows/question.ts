import { isRefused, refuse } from '@countersign/contracts';
import type {
  Aggregate,
  ExactJson,
  Identified,
  QuestionEvent,
  Refused,
  TemplateDefinition,
  WorkflowQuestion,
} from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';
import { offeredActions } from '../reviews/rules/actions.js';
import { agreeTerms } from '../reviews/rules/terms.js';
import type { Agreed } from '../reviews/rules/terms.js';

/** A question that became no review. It is a stream because that is how the orchestrator hears of it. */
export const questionAggregate: Aggregate<Identified & { runId: string }, QuestionEvent> = {
  kind: 'question',
  table: 'refused_questions',
  evolve: (_state, { runId }, { streamId: id, projectId }) => ({ id, projectId, runId }),
};

export const questionsMigration: Migration = { name: 'questions-1', sql: viewTable('refused_questions') };

/** A step takes one person's decision, so a template that decides in another way is refused, never bypassed. */
export function unlessAskable(slug: string, template: TemplateDefinition | undefined): Refused | undefined {
  const because = (code: string, problem: string): Refused =>
    refuse('unprocessable', code, `The workflow asks a person with the template ${slug}, ${problem}`);
  if (!template) return because('template_not_found', 'which does not exist. Create it.');
  if (template.status !== 'active')
    return because('template_not_active', `which is ${template.status}. Set its status to active.`);
  if (template.chain_config) {
    return because(
      'template_has_chain',
      'which has a chain. Use a template without one, and an ask for each approver.',
    );
  }
  if (template.auto_approve) {
    return because(
      'template_auto_approves',
      'which approves without asking. Use a template without auto_approve.',
    );
  }
  return undefined;
}

/** The template's terms, without requests for changes, which a run cannot act on. The earlier deadline holds. */
export function questionTerms(
  { assignee, deadlineAt }: Pick<WorkflowQuestion, 'assignee' | 'deadlineAt'>,
  payload: ExactJson,
  template: TemplateDefinition | undefined,
  now: number,
): Agreed | Refused {
  const actions = offeredActions(template, false).map(({ id }) => id);
  const agreed = agreeTerms(
    { dialect: 'api', payload, options: { assignee, actions }, details: {} },
    template,
    now,
  );
  if (isRefused(agreed) || deadlineAt === undefined || (agreed.timeout?.at ?? Infinity) < deadlineAt)
    return agreed;
  const seconds = Math.max(1, Math.ceil((deadlineAt - now) / 1000));
  return { ...agreed, timeout: { action: 'expire', seconds, at: deadlineAt } };
}

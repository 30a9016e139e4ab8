import { accepted, found, RefusalError, refuse, workflowMessages } from '@countersign/contracts';
import type {
  Asked,
  CallbackReceipt,
  CallbackWords,
  Page,
  Registered,
  SealedRunInput,
  SecretRef,
  WorkflowRunQuery,
  WorkflowRunResource,
  WorkflowRunSummary,
} from '@countersign/contracts';
import { EventStore, mapPage, pageOf } from '@countersign/event-store';
import { Answers } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import type { SelectQueryBuilder } from 'kysely';
import { takeCallback } from './callbacks.js';
import { cancel, start } from './rules.js';
import { presentRun, summarizeRun } from './run-presenter.js';
import { runAggregate } from './run-view.js';
import type { RunRow } from './run-view.js';
import type { Run } from './run.js';
import { Runs } from './runs.js';

const RUN = 'workflow_run';

@Controller()
export class RunsController {
  constructor(
    private readonly store: EventStore,
    private readonly runs: Runs,
  ) {}

  @Answers(workflowMessages.start)
  start({
    projectId,
    actor,
    input: { id, workflowId, input },
  }: Asked<{ id: string; workflowId: string; input: SealedRunInput }>): Promise<
    Registered<WorkflowRunResource>
  > {
    return this.store.transact(actor, async (unit, retrying) => {
      const earlier =
        (await this.startedWith(projectId, input)) ??
        (retrying ? await unit.load(runAggregate, projectId, id) : undefined);
      if (earlier) return { resource: presentRun(earlier), created: earlier.id === id };
      const context = await this.runs.context(unit, projectId, workflowId);
      const events = start({ projectId, streamId: id, actor }, input, context);
      return { resource: presentRun(unit.append(runAggregate, { projectId, id }, events)), created: true };
    });
  }

  @Answers(workflowMessages.callback)
  async callback({
    projectId,
    actor,
    input: { id, round, words },
  }: Asked<{ id: string; round: number; words: CallbackWords }>): Promise<CallbackReceipt> {
    const reply = await this.store.transact(actor, async (unit) => {
      const { run, context } = found(await this.runs.load(unit, projectId, id), RUN);
      const taken = takeCallback(run, round, words, context);
      unit.append(runAggregate, run, taken.events);
      return taken.reply;
    });
    // Only now, since a refusal that is thrown inside the unit would abandon its record.
    return { object: 'workflow_callback', instance_uuid: id, round, ...accepted(reply) };
  }

  @Answers(workflowMessages.cancel)
  cancel({ projectId, actor, input: { id } }: Asked<{ id: string }>): Promise<WorkflowRunResource> {
    return this.store.transact(actor, async (unit) => {
      const { run, context } = found(await this.runs.load(unit, projectId, id), RUN);
      return presentRun(unit.append(runAggregate, run, accepted(cancel(run, context))));
    });
  }

  @Answers(workflowMessages.getRun)
  async get(asked: Asked<{ id: string }>): Promise<WorkflowRunResource> {
    return presentRun(await this.read(asked));
  }

  @Answers(workflowMessages.signingKey)
  async signingKey(asked: Asked<{ id: string }>): Promise<{ signingKey?: SecretRef }> {
    return { signingKey: (await this.read(asked)).input.signingKey };
  }

  @Answers(workflowMessages.listRuns)
  async list({ projectId, input }: Asked<WorkflowRunQuery>): Promise<Page<WorkflowRunSummary>> {
    let runs = this.rows(projectId);
    if (input.status) runs = runs.where('status', '=', input.status);
    if (input.workflow) runs = runs.where('workflow', '=', input.workflow);
    return mapPage(await pageOf(runs, input), ({ state }) => summarizeRun(state as Run));
  }

  private async read({ projectId, input: { id } }: Asked<{ id: string }>): Promise<Run> {
    return found(await this.store.views.state(runAggregate, projectId, id), RUN);
  }

  private async startedWith(projectId: string, { idempotency }: SealedRunInput): Promise<Run | undefined> {
    if (!idempotency) return undefined;
    const row = await this.rows(projectId)
      .where('idempotency_key', '=', idempotency.key)
      .select('state')
      .executeTakeFirst();
    if (!row || row.state.input.idempotency?.body === idempotency.body) return row?.state;
    const message =
      'This idempotency key started a run with another workflow or input. Use a new key for a new run.';
    throw new RefusalError(refuse('conflict', 'idempotency_key_reused', message, 'idempotency_key'));
  }

  private rows(projectId: string): SelectQueryBuilder<{ workflow_runs: RunRow }, 'workflow_runs', object> {
    return this.store.database
      .tables<{ workflow_runs: RunRow }>()
      .selectFrom('workflow_runs')
      .where('project_id', '=', projectId);
  }
}

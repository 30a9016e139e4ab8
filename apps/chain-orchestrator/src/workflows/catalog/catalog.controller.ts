import {
  accepted,
  ExactJson,
  found,
  is,
  RefusalError,
  refuse,
  workflowMessages,
} from '@countersign/contracts';
import type {
  Asked,
  ContentRef,
  Page,
  Refused,
  Registered,
  WorkflowQuery,
  WorkflowResource,
  WorkflowVersion,
} from '@countersign/contracts';
import { EventStore, mapPage, pageOf } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Answers } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import type { SelectQueryBuilder } from 'kysely';
import { compileWorkflow } from '../language/index.js';
import type { WorkflowDefinition } from '../language/index.js';
import { presentWorkflow, workflowAggregate } from './workflow.js';
import type { Workflow, WorkflowRow } from './workflow.js';

@Controller()
export class CatalogController {
  constructor(private readonly store: EventStore) {}

  @Answers(workflowMessages.register)
  async register({
    projectId,
    actor,
    input: { id, source },
  }: Asked<{ id: string; source: ContentRef }>): Promise<Registered<WorkflowResource>> {
    const text = found(await this.store.vault.read(source), 'workflow').approximate as string;
    const definition = accepted(compiled(text));
    const { name, version } = definition;
    return this.store.transact(actor, async (unit) => {
      const existing = await this.find(projectId, name, version);
      if (!existing) {
        const event = {
          type: 'workflow.registered',
          workflow: stored(unit, id, source, definition),
        } as const;
        return {
          resource: presentWorkflow(unit.append(workflowAggregate, { projectId, id }, [event])),
          created: true,
        };
      }
      // Comments and layout may differ: what must not change is the meaning.
      if ((await unit.read(existing.definition))?.text === ExactJson.of(definition).text) {
        return { resource: presentWorkflow(existing), created: existing.id === id };
      }
      const message = `${name} v${version} is already registered with other steps, and a version never changes. Give this one a new version.`;
      throw new RefusalError(refuse('conflict', 'workflow_version_exists', message, 'source'));
    });
  }

  @Answers(workflowMessages.get)
  async get({
    projectId,
    input: { name, version },
  }: Asked<{ name: string; version?: number }>): Promise<{ resource: WorkflowResource; source: ContentRef }> {
    const workflow = is.slug.accepts(name) ? await this.find(projectId, name, version) : undefined;
    if (workflow) return { resource: presentWorkflow(workflow), source: workflow.source };
    const message = `This project has no workflow with that name${version ? ' and version' : ''}. Register it with POST /api/v1/workflows.`;
    throw new RefusalError(refuse('not_found', 'workflow_not_found', message));
  }

  @Answers(workflowMessages.list)
  async list({ projectId, input }: Asked<WorkflowQuery>): Promise<Page<WorkflowResource>> {
    const page = await pageOf(this.versions(projectId, input.name), input);
    return mapPage(page, ({ state }) => presentWorkflow(state as Workflow));
  }

  private async find(projectId: string, name: string, version?: number): Promise<Workflow | undefined> {
    const all = this.versions(projectId, name);
    const wanted = version === undefined ? all : all.where('number', '=', version);
    return (await wanted.select('state').orderBy('number', 'desc').limit(1).executeTakeFirst())?.state;
  }

  private versions(
    projectId: string,
    name?: string,
  ): SelectQueryBuilder<{ workflows: WorkflowRow }, 'workflows', object> {
    const all = this.store.database
      .tables<{ workflows: WorkflowRow }>()
      .selectFrom('workflows')
      .where('project_id', '=', projectId);
    return name === undefined ? all : all.where('name', '=', name);
  }
}

function compiled(source: string): WorkflowDefinition | Refused {
  const result = compileWorkflow(source);
  if ('definition' in result) return result.definition;
  const details = result.errors.map((error) => ({ path: 'source', code: 'invalid', ...error }));
  const message = details
    .map(({ line, column, message }) => `Line ${line}, column ${column}: ${message}`)
    .join('\n');
  return { refused: { kind: 'unprocessable', code: 'invalid_workflow', message, param: 'source', details } };
}

function stored(unit: Unit, id: string, source: ContentRef, definition: WorkflowDefinition): WorkflowVersion {
  const { name, version, inputs } = definition;
  const steps = Object.values(definition.steps);
  const payloads = steps
    .filter(({ payloadJson }) => payloadJson !== '{}')
    .map((step) => [step.id, unit.putContent(id, ExactJson.parse(step.payloadJson))] as const);
  const templates = steps.flatMap((step) => (step.kind === 'ask' && step.template ? [step.template] : []));
  return {
    name,
    version,
    source,
    definition: unit.putContent(id, ExactJson.of(definition)),
    payloads: Object.fromEntries(payloads),
    inputs,
    templates: [...new Set(templates)],
  };
}

import {
  RegisterWorkflowDto,
  StartWorkflowRunDto,
  workflowMessages,
  WorkflowQuery,
  WorkflowRunQuery,
  WorkflowVersionQuery,
} from '@countersign/contracts';
import type { Page, WorkflowResource, WorkflowRunResource, WorkflowRunSummary } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { ServiceClient } from '@countersign/messaging';
import { Controller, Get, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../access/caller.js';
import { Filter, Input, Operation, Who } from '../http/operation.js';
import { RUN_READERS } from './reading.js';
import { WorkflowIntake } from './workflow-intake.js';

@Controller('api/v1')
export class WorkflowsController {
  constructor(
    private readonly client: ServiceClient,
    private readonly intake: WorkflowIntake,
    private readonly store: EventStore,
  ) {}

  @Post('workflows')
  @Operation('workflows:write', 'Register a version of a workflow', 201)
  async register(
    @Who() caller: Caller,
    @Input(RegisterWorkflowDto) input: RegisterWorkflowDto,
    @Res({ passthrough: true }) reply?: FastifyReply,
  ): Promise<WorkflowResource> {
    const { resource, created } = await this.intake.register(caller, input.source);
    if (!created) reply?.code(200);
    return resource;
  }

  @Get('workflows')
  @Operation(RUN_READERS, 'List workflow versions, newest first')
  list(@Who() caller: Caller, @Filter(WorkflowQuery) filter: WorkflowQuery): Promise<Page<WorkflowResource>> {
    return this.client.ask(workflowMessages.list, caller, filter);
  }

  @Get('workflows/:name')
  @Operation(RUN_READERS, 'Read a workflow with its source')
  async get(
    @Who() caller: Caller,
    @Param('name') name: string,
    @Filter(WorkflowVersionQuery) { version }: WorkflowVersionQuery,
  ): Promise<WorkflowResource> {
    const { resource, source } = await this.client.ask(workflowMessages.get, caller, {
      name,
      version,
    });
    return { ...resource, source: (await this.store.vault.read(source))?.approximate as string };
  }

  @Post('workflows/:name/runs')
  @Operation('workflows:run', 'Start a run', 201)
  async start(
    @Who() caller: Caller,
    @Param('name') name: string,
    @Input(StartWorkflowRunDto) input: StartWorkflowRunDto,
    @Res({ passthrough: true }) reply?: FastifyReply,
  ): Promise<WorkflowRunResource> {
    const { resource, created } = await this.intake.start(caller, name, input);
    if (!created) reply?.code(200);
    return resource;
  }

  @Get('workflow-runs')
  @Operation(RUN_READERS, 'List workflow runs, newest first')
  listRuns(
    @Who() caller: Caller,
    @Filter(WorkflowRunQuery) filter: WorkflowRunQuery,
  ): Promise<Page<WorkflowRunSummary>> {
    return this.client.ask(workflowMessages.listRuns, caller, filter);
  }

  @Get('workflow-runs/:id')
  @Operation(RUN_READERS, 'Read a run with its steps, rounds and work units')
  getRun(@Who() caller: Caller, @Param('id') id: string): Promise<WorkflowRunResource> {
    return this.client.ask(workflowMessages.getRun, caller, { id });
  }

  @Post('workflow-runs/:id/cancel')
  @Operation('workflows:run', 'Cancel a run')
  cancel(@Who() caller: Caller, @Param('id') id: string): Promise<WorkflowRunResource> {
    return this.client.ask(workflowMessages.cancel, caller, { id });
  }
}

import {
  accepted,
  ChainDefinitionDto,
  CreateTemplateDto,
  found,
  isoTime,
  parseBody,
  UpdateTemplateDto,
  wholeList,
} from '@countersign/contracts';
import type { Page } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Controller, Delete, Get, Param, Post, Put } from '@nestjs/common';
import { lacking } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { hasSigner, planSteps } from '../chains/plan.js';
import { Input, Operation, Who } from '../http/operation.js';
import { TemplateCatalog } from './template-catalog.js';
import type { Template } from './template.js';
import { Templates } from './templates.js';

@Controller('api/v1/templates')
export class TemplatesController {
  constructor(
    private readonly store: EventStore,
    private readonly templates: Templates,
    private readonly catalog: TemplateCatalog,
  ) {}

  @Get()
  @Operation('templates:read', 'List templates')
  async list(@Who() { projectId }: Caller): Promise<Page<object>> {
    const templates = await this.catalog.list(projectId);
    return wholeList(await Promise.all(templates.map((template) => this.present(template))));
  }

  @Post()
  @Operation('templates:write', 'Create a template', 201)
  async create(@Who() caller: Caller, @Input(CreateTemplateDto) input: CreateTemplateDto): Promise<object> {
    const { actor, projectId } = caller;
    checkChain(caller, input);
    return this.present(
      await this.store.transact(actor, (unit) => this.templates.create(unit, projectId, input)),
    );
  }

  @Get(':id')
  @Operation('templates:read', 'Read a template, by id or slug')
  async get(@Who() { projectId }: Caller, @Param('id') id: string): Promise<object> {
    return this.present(found(await this.catalog.find(projectId, id, true), 'template').state);
  }

  @Put(':id')
  @Operation('templates:write', 'Change some of a template')
  async update(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateTemplateDto) input: UpdateTemplateDto,
  ): Promise<object> {
    const { actor, projectId } = caller;
    checkChain(caller, input);
    return this.present(
      await this.store.transact(actor, (unit) => this.templates.update(unit, projectId, id, input)),
    );
  }

  @Delete(':id')
  @Operation('templates:write', 'Delete a template; its reviews stay')
  async delete(@Who() { actor, projectId }: Caller, @Param('id') id: string): Promise<object> {
    const template = await this.store.transact(actor, (unit) => this.templates.delete(unit, projectId, id));
    return { object: 'template', id: template.id, deleted: true };
  }

  private async present({ id, projectId, definition, ...template }: Template): Promise<object> {
    return {
      object: 'template',
      id,
      project_id: projectId,
      ...definition,
      fields: (await this.catalog.fields(definition.fields)).json,
      chain_config: (await this.store.vault.read(definition.chain_config ?? undefined)) ?? null,
      revision: template.revision,
      policy_revision: template.policyRevision,
      created_at: isoTime(template.createdAt),
      updated_at: isoTime(template.updatedAt),
    };
  }
}

/** A step's template is looked up when a run starts, so templates can be created in any order. */
function checkChain(caller: Caller, { chain_config }: UpdateTemplateDto): void {
  if (!chain_config) return;
  const definition = accepted(parseBody(ChainDefinitionDto, chain_config, 'chain_config.'));
  if (hasSigner(accepted(planSteps(definition, 'chain_config')))) accepted(lacking(caller, 'reviews:share'));
}

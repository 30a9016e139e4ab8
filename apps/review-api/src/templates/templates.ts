import { accepted, ExactJson, found, invalidField, RefusalError, refuse } from '@countersign/contracts';
import type {
  CreateTemplateDto,
  FieldDto,
  ContentRef,
  TemplateDefinition,
  UpdateTemplateDto,
} from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { reviseSettings, TEMPLATE_DEFAULTS, toFields } from './definition.js';
import { TemplateCatalog } from './template-catalog.js';
import { templateAggregate } from './template.js';
import type { Template } from './template.js';

@Injectable()
export class Templates {
  constructor(private readonly catalog: TemplateCatalog) {}

  async create(unit: Unit, projectId: string, { fields, ...input }: CreateTemplateDto): Promise<Template> {
    const stream = { projectId, id: unit.newId() };
    const { slug, name } = input;
    const blank = {
      slug,
      name,
      ...TEMPLATE_DEFAULTS,
      fields: putFields(unit, stream.id, fields),
      chain_config: null,
    };
    const definition = await this.revise(unit, stream, blank, input);
    return unit.append(templateAggregate, stream, [{ type: 'template.created', definition }]);
  }

  async update(unit: Unit, projectId: string, id: string, input: UpdateTemplateDto): Promise<Template> {
    const template = await this.load(unit, projectId, id);
    const definition = await this.revise(unit, template, template.definition, input);
    return unit.append(templateAggregate, template, [{ type: 'template.updated', definition }]);
  }

  async delete(unit: Unit, projectId: string, id: string): Promise<Template> {
    return unit.append(templateAggregate, await this.load(unit, projectId, id), [
      { type: 'template.deleted' },
    ]);
  }

  private async load(unit: Unit, projectId: string, idOrSlug: string): Promise<Template> {
    return unit.assume(
      templateAggregate,
      found(await this.catalog.find(projectId, idOrSlug, true), 'template'),
    );
  }

  private async revise(
    unit: Unit,
    { projectId, id }: Pick<Template, 'projectId' | 'id'>,
    current: TemplateDefinition,
    { fields, chain_config, ...changes }: UpdateTemplateDto,
  ): Promise<TemplateDefinition> {
    const definition = { ...current, ...accepted(reviseSettings(current, changes)) };
    if (fields) definition.fields = putFields(unit, id, fields);
    if (chain_config !== undefined)
      definition.chain_config = chain_config && unit.putContent(id, chain_config);
    if (definition.auto_approve && definition.chain_config) {
      throw new RefusalError(
        invalidField(
          'auto_approve',
          'auto_approve would skip the chain in chain_config. Set only one of them.',
        ),
      );
    }
    const namesake = await this.catalog.find(projectId, definition.slug, true);
    if (namesake && namesake.state.id !== id) {
      const message = `A template already has the slug ${definition.slug}. Update that one, or choose another slug.`;
      throw new RefusalError(refuse('conflict', 'slug_taken', message, 'slug'));
    }
    return definition;
  }
}

function putFields(unit: Unit, owner: string, fields: FieldDto[]): ContentRef {
  return unit.putContent(owner, ExactJson.of(accepted(toFields(fields))));
}

import { policyOf, started } from '@countersign/contracts';
import type {
  Aggregate,
  Identified,
  PolicyInForce,
  TemplateDefinition,
  TemplateEvent,
} from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';

export interface Template extends Identified {
  definition: TemplateDefinition;
  revision: number;
  /** Counts only the changes to the policy. */
  policyRevision: number;
  createdAt: number;
  updatedAt: number;
  /** Waiting reviews still follow a deleted template's last policy. */
  deleted?: true;
}

export const templateAggregate: Aggregate<Template, TemplateEvent> = {
  kind: 'template',
  table: 'templates',
  evolve(state, event, { projectId, streamId, at }) {
    if (event.type === 'template.created') {
      const { definition } = event;
      return {
        id: streamId,
        projectId,
        definition,
        revision: 1,
        policyRevision: 1,
        createdAt: at,
        updatedAt: at,
      };
    }
    const template = { ...started(state), updatedAt: at };
    if (event.type === 'template.deleted') return { ...template, deleted: true };
    const samePolicy =
      JSON.stringify(policyOf(event.definition)) === JSON.stringify(policyOf(template.definition));
    return {
      ...template,
      definition: event.definition,
      revision: template.revision + 1,
      policyRevision: template.policyRevision + (samePolicy ? 0 : 1),
    };
  },
  columns: ({ definition, deleted }) => ({ slug: deleted ? null : definition.slug }),
};

export function policyOfTemplate({ definition, policyRevision }: Template): PolicyInForce {
  return { ...policyOf(definition), source: 'workflow_gate', revision: policyRevision };
}

export const templatesMigration: Migration = {
  name: 'templates-1',
  sql: viewTable('templates', 'slug text, unique (project_id, slug)'),
};

import { defaultPolicyOf, ExactJson, found, projectAggregate, splitRef } from '@countersign/contracts';
import type { ContentReader, PolicyInForce } from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { Projects } from '../projects/projects.js';
import { TemplateCatalog, toFieldList } from '../templates/template-catalog.js';
import type { FieldList } from '../templates/template-catalog.js';
import { policyOfTemplate, templateAggregate } from '../templates/template.js';
import { fieldsFromKeys } from './rules/fields.js';
import type { Review } from './rules/review.js';

/** The policy and the fields that a review is judged by. */
@Injectable()
export class ReviewContext {
  constructor(
    private readonly catalog: TemplateCatalog,
    private readonly projects: Projects,
  ) {}

  /** For a decision. The unit commits only if the policy is still this one. */
  async policyFor(unit: Unit, { projectId, header }: Review, fresh = true): Promise<PolicyInForce> {
    const cached = !fresh && header.template && (await this.catalog.snapshot(projectId, header.template.id));
    if (cached) return policyOfTemplate(unit.assume(templateAggregate, cached));
    if (!header.template)
      return defaultPolicyOf(found(await unit.load(projectAggregate, projectId, projectId), 'project'));
    return policyOfTemplate(
      found(await unit.load(templateAggregate, projectId, header.template.id), 'template'),
    );
  }

  /** For display: live while the review waits, frozen once it has ended. */
  async shownPolicy({ projectId, header, stage }: Review): Promise<PolicyInForce> {
    if (stage.is === 'decided') return stage.decision.policy;
    if (stage.is === 'closed') return stage.policy;
    const template = header.template && (await this.catalog.byId(projectId, header.template.id));
    return template ? policyOfTemplate(template) : defaultPolicyOf(await this.projects.get(projectId));
  }

  /** As they were at creation. */
  async fields({ header }: Review, payload: ExactJson, read: ContentReader): Promise<FieldList> {
    if (header.fields && splitRef(header.fields).owner === header.template?.id)
      return this.catalog.fields(header.fields);
    const own = await read(header.fields);
    return toFieldList(own ?? ExactJson.of(fieldsFromKeys(payload, header.dialect === 'v1')));
  }
}

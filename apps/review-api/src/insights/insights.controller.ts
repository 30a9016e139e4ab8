import { FeedbackQuery, found } from '@countersign/contracts';
import type { Page } from '@countersign/contracts';
import { mapPage } from '@countersign/event-store';
import { Controller, Get, Param } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Filter, Operation, Who } from '../http/operation.js';
import { ReviewPages } from '../reviews/queries/review-pages.js';
import type { ReviewResource } from '../reviews/queries/review-presenter.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import { Stats } from './stats.js';

const WHEN_SET = [
  'suggested_value',
  'approved_value',
  'edited_payload',
  'feedback',
  'rejection_reasons',
  'prompt_edit',
  'chain_run_id',
];

@Controller('api/v1')
export class InsightsController {
  constructor(
    private readonly pages: ReviewPages,
    private readonly catalog: TemplateCatalog,
    private readonly stats: Stats,
  ) {}

  @Get('feedback')
  @Operation('feedback:read', 'Past decisions for an agent to learn from, newest request first')
  async feedback(
    @Who() caller: Caller,
    @Filter(FeedbackQuery) { outcome, ...filter }: FeedbackQuery,
  ): Promise<Page<object>> {
    const decided =
      outcome === 'edited' ? ({ decision: 'approved', edited: true } as const) : { decision: outcome };
    return mapPage(await this.pages.list(caller, { ...filter, ...decided, status: ['decided'] }), toFeedback);
  }

  @Get('stats')
  @Operation('stats:read', 'Counts and review times for the project')
  project(@Who() { projectId }: Caller): Promise<object> {
    return this.stats.ofProject(projectId);
  }

  @Get('templates/:id/stats')
  @Operation('stats:read', 'Counts and review times for one template')
  async template(@Who() { projectId }: Caller, @Param('id') id: string): Promise<object> {
    return this.stats.ofTemplate(
      projectId,
      found(await this.catalog.find(projectId, id), 'template').state.id,
    );
  }
}

function toFeedback(review: ReviewResource): object {
  const { id, template_slug, decision, authorized, payload, was_edited, decided_at } = review;
  return {
    object: 'feedback',
    review_id: id,
    template: template_slug,
    template_slug,
    decision,
    authorized,
    original_payload: payload,
    was_edited,
    decided_at,
    ...Object.fromEntries(WHEN_SET.map((name) => [name, review[name] ?? undefined])),
  };
}

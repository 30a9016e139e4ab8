import { accepted, engineMessages, found } from '@countersign/contracts';
import type {
  Asked,
  Page,
  RankedAgentResource,
  RankingQuery,
  WorkUnitQuery,
  WorkUnitResource,
  WorkUnitSummary,
  YesOrNo,
} from '@countersign/contracts';
import { EventStore, mapPage } from '@countersign/event-store';
import { Answers } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { Roster } from '../agents/roster.js';
import { record } from './record.js';
import { modelInput, reportOutcome } from './rules.js';
import { workUnitResource, workUnitSummary } from './work-unit-presenter.js';
import { WorkUnitQueries } from './work-unit-queries.js';
import { workUnitAggregate } from './work-unit-view.js';
import type { WorkUnit } from './work-unit.js';

type ById = { id: string };

@Controller()
export class WorkUnitsController {
  constructor(
    private readonly store: EventStore,
    private readonly queries: WorkUnitQueries,
    private readonly roster: Roster,
  ) {}

  @Answers(engineMessages.listUnits)
  async list({ projectId, input }: Asked<WorkUnitQuery>): Promise<Page<WorkUnitSummary>> {
    return mapPage(await this.queries.list(projectId, input), workUnitSummary);
  }

  @Answers(engineMessages.getUnit)
  async get({ projectId, input }: Asked<ById>): Promise<WorkUnitResource> {
    return this.present(await this.queries.get(projectId, input.id));
  }

  @Answers(engineMessages.recommend)
  async recommend({ projectId, input }: Asked<ById & RankingQuery>): Promise<Page<RankedAgentResource>> {
    const soFar = modelInput(await this.queries.get(projectId, input.id));
    return this.roster.ranked(projectId, soFar.reviewerCompetencies ?? [], input, (model, agents) =>
      model.recommend(agents, soFar),
    );
  }

  @Answers(engineMessages.reportOutcome)
  async report({ projectId, actor, input }: Asked<ById & { truth: YesOrNo }>): Promise<WorkUnitResource> {
    const { id } = await this.queries.get(projectId, input.id);
    const reported = await this.store.transact(actor, async (unit) => {
      const workUnit = found(await unit.load(workUnitAggregate, projectId, id), 'work_unit');
      return record(unit, workUnit, accepted(reportOutcome(workUnit, { truth: input.truth, source: 'api' })));
    });
    return this.present(reported);
  }

  private async present(unit: WorkUnit): Promise<WorkUnitResource> {
    return workUnitResource(unit, await this.queries.evaluations(unit));
  }
}

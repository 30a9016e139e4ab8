import type { Page, RankedAgentResource, RankingQuery } from '@countersign/contracts';
import { Database } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { Models } from '../learning/models.js';
import type { DecisionModel, RankedAgent } from '../model/index.js';
import { agentResource } from './agent.js';
import type { Agent } from './agent.js';

type Ordering = (model: DecisionModel, agents: string[]) => RankedAgent[];

/** A project's registered agents. */
@Injectable()
export class Roster {
  constructor(
    private readonly database: Database,
    private readonly models: Models,
  ) {}

  async size(projectId: string): Promise<number> {
    const [row] = await this.database.query<{ count: number }>(
      'select count(*) from agents where project_id = $1',
      [projectId],
    );
    return row?.count ?? 0;
  }

  /** Those who claim any of the competencies, or all if none is named. Of equals, the earlier registered comes first. */
  async ranked(
    projectId: string,
    competencies: readonly string[],
    { limit, offset }: RankingQuery,
    order: Ordering,
  ): Promise<Page<RankedAgentResource>> {
    const rows = await this.database.query<{ state: Agent }>(
      'select state from agents where project_id = $1 order by id',
      [projectId],
    );
    const claimants = rows
      .map(({ state }) => state)
      .filter((agent) => !competencies.length || competencies.some((one) => agent.competencies.includes(one)))
      .sort((one, other) => one.createdAt - other.createdAt);
    const byHash = new Map(claimants.map((agent) => [agent.nameSha256, agent]));
    const ranking = order(await this.models.current(projectId), [...byHash.keys()]);
    return {
      object: 'list',
      items: ranking
        .slice(offset, offset + limit)
        .map(({ agent, ...trust }) => ({ ...agentResource(byHash.get(agent) as Agent), ...trust })),
      has_more: ranking.length > offset + limit,
      next_cursor: null,
      total: ranking.length,
      total_capped: false,
    };
  }
}

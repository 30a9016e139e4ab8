import { accepted, engineMessages, found, LIMITS, refuse } from '@countersign/contracts';
import type {
  AgentDetailResource,
  AgentQuery,
  AgentResource,
  Asked,
  Page,
  RankedAgentResource,
  RegisterAgentDto,
  Registered,
} from '@countersign/contracts';
import { sha256 } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import { Answers } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { Models } from '../learning/models.js';
import { agentAggregate, agentId, agentResource, register } from './agent.js';
import type { Agent } from './agent.js';
import { Roster } from './roster.js';

const FULL = refuse(
  'unprocessable',
  'too_many_agents',
  `A project may register ${LIMITS.agents} agents. Trust is learned by name, so give each agent a lasting one.`,
);

@Controller()
export class AgentsController {
  constructor(
    private readonly store: EventStore,
    private readonly roster: Roster,
    private readonly models: Models,
  ) {}

  @Answers(engineMessages.registerAgent)
  register({ projectId, actor, input }: Asked<RegisterAgentDto>): Promise<Registered<AgentResource>> {
    const nameSha256 = sha256(input.name);
    const id = agentId(projectId, nameSha256);
    return this.store.transact(actor, async (unit) => {
      const known = await unit.load(agentAggregate, projectId, id);
      if (!known && (await this.roster.size(projectId)) >= LIMITS.agents) accepted(FULL);
      const agent = unit.append(agentAggregate, { projectId, id }, register(known, { ...input, nameSha256 }));
      return { resource: agentResource(agent), created: !known };
    });
  }

  @Answers(engineMessages.isRegistered)
  async isRegistered(asked: Asked<{ agent: string }>): Promise<boolean> {
    return (await this.find(asked)) !== undefined;
  }

  @Answers(engineMessages.rankAgents)
  rank({ projectId, input }: Asked<AgentQuery>): Promise<Page<RankedAgentResource>> {
    const competencies = input.competency === undefined ? [] : [input.competency];
    return this.roster.ranked(projectId, competencies, input, (model, agents) =>
      model.rank(agents, competencies),
    );
  }

  @Answers(engineMessages.getAgent)
  async get(asked: Asked<{ agent: string }>): Promise<AgentDetailResource> {
    const agent = found(await this.find(asked), 'agent');
    const model = await this.models.current(asked.projectId);
    const records = [null, ...agent.competencies].flatMap((competency) => {
      const competencies = competency === null ? [] : [competency];
      const { units, yesRate } = model.trackRecord(agent.nameSha256, competencies);
      return model.rank([agent.nameSha256], competencies).map(({ trust, doubt, answers }) => ({
        competency,
        trust,
        doubt,
        answers,
        produced: { units, yes_rate: yesRate },
      }));
    });
    return { ...agentResource(agent), records };
  }

  private find({ projectId, input }: Asked<{ agent: string }>): Promise<Agent | undefined> {
    return this.store.views.state(agentAggregate, projectId, agentId(projectId, input.agent));
  }
}

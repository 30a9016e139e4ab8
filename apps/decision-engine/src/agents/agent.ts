import { isoTime, started } from '@countersign/contracts';
import type { AgentEvent, AgentResource, Aggregate, Identified } from '@countersign/contracts';
import { namedId } from '@countersign/event-store';

export interface Agent extends Identified {
  name: string;
  nameSha256: string;
  competencies: string[];
  createdAt: number;
}

export const agentAggregate: Aggregate<Agent, AgentEvent> = {
  kind: 'agent',
  table: 'agents',
  evolve(state, event, { streamId: id, projectId, at: createdAt }) {
    const { competencies } = event;
    return event.type === 'agent.registered'
      ? { id, projectId, name: event.name, nameSha256: event.nameSha256, competencies, createdAt }
      : { ...started(state), competencies };
  },
};

export function agentId(projectId: string, nameSha256: string): string {
  return namedId(projectId, `agent ${nameSha256}`);
}

/** Registering again changes nothing, unless it names other competencies. */
export function register(
  agent: Agent | undefined,
  { name, nameSha256, competencies: named }: Pick<Agent, 'name' | 'nameSha256'> & { competencies?: string[] },
): AgentEvent[] {
  const competencies = [...new Set(named ?? agent?.competencies)];
  if (!agent) return [{ type: 'agent.registered', name, nameSha256, competencies }];
  const same =
    competencies.length === agent.competencies.length &&
    competencies.every((competency) => agent.competencies.includes(competency));
  return same ? [] : [{ type: 'agent.competencies_changed', competencies }];
}

export function agentResource({ name, nameSha256, competencies, createdAt }: Agent): AgentResource {
  return {
    object: 'agent',
    name,
    agent_name_sha256: nameSha256,
    competencies,
    created_at: isoTime(createdAt),
  };
}

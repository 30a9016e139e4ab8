import type { YesOrNo } from './gate.js';

export type AgentEvent =
  | { type: 'agent.registered'; name: string; nameSha256: string; competencies: string[] }
  | { type: 'agent.competencies_changed'; competencies: string[] };

export interface AgentAnswer {
  /** The SHA-256 of the agent's name. */
  agent: string;
  answer: YesOrNo;
}

export interface WeighedAnswer extends AgentAnswer {
  /** Why it adds no evidence: its agent has already answered, or made the work. */
  excluded: 'repeat' | 'producer' | null;
  /** The agent's estimated accuracy, on work that is good half the time. */
  trust: number;
  /** 1 for a voice of its own, 1/n for one of n clones, 0 if excluded. */
  independence: number;
  /** Log-odds that this answer, taken alone, lends to its own side. Negative from a known liar. */
  weight: number;
}

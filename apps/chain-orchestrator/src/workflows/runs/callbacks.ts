// What a run makes of a callback whose signature and round token the gateway has checked.
import { isRefused, refuse, started } from '@countersign/contracts';
import type { AgentAnswer, CallbackWords, Refused, WorkflowRunEvent } from '@countersign/contracts';
import type { CallStep } from '../language/index.js';
import { Progress, reviewGate } from './progress.js';
import type { Context } from './progress.js';
import { isOverdue } from './rules.js';
import { openRound } from './run.js';
import type { Round, Run, RunStep } from './run.js';

/** A refusal can have events too: a wrong answer is recorded on the run. */
export interface Taken {
  events: WorkflowRunEvent[];
  reply: { repeated: boolean } | Refused;
}

interface Delivered {
  name: string;
  agent?: string;
}

export function takeCallback(run: Run, number: number, words: CallbackWords, context: Context): Taken {
  const step = run.steps.find(({ rounds }) => rounds.some((round) => round.number === number));
  const round = step?.rounds.find((other) => other.number === number);
  if (!step || !round) return { events: [], reply: closed(run) };
  const planned = started(context.plan.steps[step.id]) as CallStep;
  const said = read(words, round, planned);
  if (round.answeredAt !== undefined) return { events: [], reply: again(said, step, round) };
  // Timers can run late, so the deadline is enforced here.
  if (round !== openRound(run) || isOverdue(run, context.now)) return { events: [], reply: closed(run) };

  if (isRefused(said)) {
    const { code, message } = said.refused;
    return { events: [{ type: 'workflow_run.callback_refused', exception: { code, message } }], reply: said };
  }
  const progress = new Progress(run, context);
  if ('name' in said) produced(progress, planned, said);
  else progress.record({ type: 'workflow_run.answered', workUnitId: started(step.work).id, ...said });
  return { events: progress.events, reply: { repeated: false } };
}

function produced(progress: Progress, planned: CallStep, { name, agent }: Delivered): Progress {
  const { id: runId, workflow, createdBy } = progress.run;
  const { id: stepId, producerCompetencies, gate } = planned;
  progress.record({
    type: 'workflow_run.work_produced',
    workUnitId: progress.context.newId(),
    work: {
      name,
      producer: agent,
      producerCompetencies,
      gate: gate && reviewGate(gate),
      runId,
      workflow: workflow.name,
      stepId,
      createdBy,
    },
  });
  return gate ? progress.invite() : progress.endStep('yes');
}

function read(words: CallbackWords, { role }: Round, planned: CallStep): Delivered | AgentAnswer | Refused {
  if (words.unreadable)
    return wrong('invalid_callback', 'The body must be one JSON object, with no key twice.');
  const agent = readAgent(words);
  if (role === 'producer') {
    const name = words.name === undefined ? planned.workUnitName : words.name;
    if (name !== null) return isRefused(agent) ? agent : { name, agent };
    const message = 'work_unit_name must name the work, in one line of 1 to 200 characters.';
    return wrong(
      words.name === null ? 'invalid_work_unit_name' : 'missing_work_unit_name',
      message,
      'work_unit_name',
    );
  }
  if (!words.answer) {
    const message = 'answer must be exactly "yes" or "no".';
    return wrong(words.answer === null ? 'invalid_answer' : 'missing_answer', message, 'answer');
  }
  if (agent === undefined) {
    return wrong(
      'missing_agent',
      'agent_name_sha256 must say which agent reviewed the work.',
      'agent_name_sha256',
    );
  }
  return isRefused(agent) ? agent : { agent, answer: words.answer };
}

function readAgent({ agent, agentIsRegistered }: CallbackWords): string | undefined | Refused {
  if (agent === null) {
    const message = 'agent_name_sha256 must be the SHA-256 of the agent’s name, as 64 hex digits.';
    return wrong('invalid_agent', message, 'agent_name_sha256');
  }
  if (agent === undefined || agentIsRegistered) return agent;
  const message =
    'agent_name_sha256 is not that of a registered agent. Register it with POST /api/v1/agents, and hash its name with no newline after it.';
  return wrong('agent_not_registered', message, 'agent_name_sha256');
}

function again(said: Delivered | AgentAnswer | Refused, step: RunStep, round: Round): Taken['reply'] {
  const same =
    !isRefused(said) &&
    said.agent === round.agent &&
    ('name' in said ? said.name === step.work?.name : said.answer === round.answer);
  if (same) return { repeated: true };
  const message = 'This round already has another answer. Each call brings a callback_url of its own.';
  return refuse('conflict', 'round_already_answered', message);
}

function wrong(code: string, message: string, param?: string): Refused {
  return refuse('unprocessable', code, `${message} The round is still open.`, param);
}

function closed({ status }: Run): Refused {
  const why = status === 'running' ? 'its step has timed out or failed' : `the run has ended as ${status}`;
  return refuse('conflict', 'round_closed', `This round takes no answer: ${why}.`);
}

import { isRefused, nextMove } from '@countersign/contracts';
import { definitionOf, workflow } from '../language/sources.fixture.js';
import { takeCallback } from './callbacks.js';
import { cancel, hear, start } from './rules.js';
import { evolve } from './run.js';

const WHO = { projectId: 'p', streamId: 'run', actor: { type: 'key', id: 'agent' } };
const INPUT = { targets: { url: 'work-url', reviewer_url: 'review-url' }, signingKey: 'key' };

/** A run, its clock and its log. Each method returns the events that it added. */
export class World {
  now = 0;
  run;
  log = [];
  /** The reply to the latest callback. */
  reply;
  plan;
  private ids = 0;

  constructor(body) {
    this.plan = { ...definitionOf(workflow(body)), id: 'workflow', payloads: {} };
    this.append(start(WHO, INPUT, this.context));
  }

  get context() {
    return { plan: this.plan, now: this.now, newId: () => `id${++this.ids}` };
  }

  events(type) {
    return this.log.filter((event) => event.type === `workflow_run.${type}`);
  }

  hear(news) {
    return this.append(hear(this.run, news, this.context));
  }

  callback(round, words) {
    const { events, reply } = takeCallback(
      this.run,
      round,
      { agentIsRegistered: true, ...words },
      this.context,
    );
    this.reply = isRefused(reply) ? reply.refused.code : reply;
    return this.append(events);
  }

  cancel() {
    const events = cancel(this.run, this.context);
    return isRefused(events) ? [] : this.append(events);
  }

  /** What an engine with this opinion would say of an `answered` event. */
  evaluationOf(answered, resolved) {
    const { workUnitId } = answered;
    const { gate } = this.events('work_produced').find((event) => event.workUnitId === workUnitId).work;
    const answers =
      this.events('answered')
        .filter((event) => event.workUnitId === workUnitId)
        .indexOf(answered) + 1;
    const move = nextMove(gate, {
      resolved,
      confidence: 0.9,
      rounds: answers,
      yesAnswers: answers,
      noAnswers: 0,
    });
    const decision = { yes: 'resolve', no: 'resolve', halt: 'halt', invite: 'add_review' }[move];
    const result = { decision, verdict: resolved ?? 'yes', confidence: 0.9, reviews: answers };
    return { of: 'evaluated', workUnitId, answers, result };
  }

  /** The state goes through JSON, as it does in its view. */
  private append(events) {
    for (const event of events) {
      this.run = JSON.parse(JSON.stringify(evolve(this.run, event, { ...WHO, at: this.now })));
      this.log.push({ ...event, at: this.now });
    }
    return events;
  }
}

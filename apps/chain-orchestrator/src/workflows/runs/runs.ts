import { systemActor } from '@countersign/contracts';
import { Background, EventStore, TimerRunner } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Plans } from '../catalog/plans.js';
import type { Context } from './progress.js';
import { hear } from './rules.js';
import type { News } from './rules.js';
import { runAggregate } from './run-view.js';
import type { Run } from './run.js';

const DEADLINE = systemActor('timeout');

/** Brings a run together with what its rules need, and tells it when its deadline has come. */
@Injectable()
export class Runs implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly background: Background,
    private readonly plans: Plans,
  ) {}

  onApplicationBootstrap(): void {
    new TimerRunner(this.store, this.background, {
      aggregate: runAggregate,
      concurrency: 256,
      run: ({ state: { projectId, id } }): Promise<void> =>
        this.store.transact(DEADLINE, (unit) => this.tell(unit, projectId, id, { of: 'time' })),
    }).start();
  }

  async context(unit: Unit, projectId: string, workflowId: string): Promise<Context> {
    return { plan: await this.plans.of(projectId, workflowId), now: unit.now, newId: () => unit.newId() };
  }

  async load(unit: Unit, projectId: string, id: string): Promise<{ run: Run; context: Context } | undefined> {
    const run = await unit.load(runAggregate, projectId, id);
    return run && { run, context: await this.context(unit, projectId, run.workflow.id) };
  }

  async tell(unit: Unit, projectId: string, id: string, news: News): Promise<void> {
    const loaded = await this.load(unit, projectId, id);
    if (loaded) unit.append(runAggregate, loaded.run, hear(loaded.run, news, loaded.context));
  }
}

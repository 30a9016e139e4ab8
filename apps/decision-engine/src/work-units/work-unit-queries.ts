import { found } from '@countersign/contracts';
import type {
  EventOf,
  Page,
  Recorded,
  SpotChecksResource,
  WorkUnitEvent,
  WorkUnitQuery,
} from '@countersign/contracts';
import { Background, EventStore, mapPage, Outage, pageOf, pause } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { SelectQueryBuilder } from 'kysely';
import { workUnitAggregate } from './work-unit-view.js';
import type { WorkUnitRow } from './work-unit-view.js';
import type { WorkUnit } from './work-unit.js';

export type Evaluated = EventOf<WorkUnitEvent, 'work_unit.evaluated'>;

const OPENING_WAIT = { looks: 60, milliseconds: 50 };

@Injectable()
export class WorkUnitQueries {
  constructor(
    private readonly store: EventStore,
    private readonly background: Background,
  ) {}

  /** A run shows a unit's id before this service has heard of it, so one that is on its way is waited for. */
  async get(projectId: string, id: string): Promise<WorkUnit> {
    const look = (): Promise<WorkUnit | undefined> =>
      this.store.views.state(workUnitAggregate, projectId, id);
    for (let looks = 0; looks < OPENING_WAIT.looks; looks++) {
      const unit = await look();
      if (unit) return unit;
      if (!(await this.isOnItsWay(projectId, id))) return found(await look(), 'work_unit');
      await pause(OPENING_WAIT.milliseconds, this.background.signal);
    }
    throw new Outage('The decision engine has not reached this work unit yet.');
  }

  async list(projectId: string, query: WorkUnitQuery): Promise<Page<WorkUnit>> {
    let units = this.of(projectId);
    if (query.status) units = units.where('status', '=', query.status);
    if (query.name) units = units.where('name', '=', query.name);
    if (query.instance_uuid) units = units.where('run_id', '=', query.instance_uuid);
    return mapPage(await pageOf(units, query), ({ state }) => state as WorkUnit);
  }

  /** Those that the state includes, though more may have come since it was read. */
  async evaluations({ id, latest }: WorkUnit): Promise<Recorded<Evaluated>[]> {
    const limit = latest?.reviews.length;
    return limit
      ? this.store.log.read<Evaluated>({ streamId: id, types: ['work_unit.evaluated'], limit })
      : [];
  }

  openChecks(projectId: string): Promise<SpotChecksResource['open']> {
    return this.of(projectId)
      .select(['id as work_unit_id', 'open_check_id as review_id'])
      .where('open_check_id', 'is not', null)
      .$narrowType<{ review_id: string }>()
      .orderBy('id')
      .execute();
  }

  private async isOnItsWay(projectId: string, id: string): Promise<boolean> {
    const unheard = await this.store.database.query<{ id: string }>(
      `select data ->> 'workUnitId' as id from events where project_id = $1 and type = 'workflow_run.work_produced'
       and position > (select position from cursors where name = 'decision-engine') limit 10000`,
      [projectId],
    );
    return unheard.some((row) => row.id === id);
  }

  private of(projectId: string): SelectQueryBuilder<{ work_units: WorkUnitRow }, 'work_units', object> {
    return this.store.database
      .tables<{ work_units: WorkUnitRow }>()
      .selectFrom('work_units')
      .where('project_id', '=', projectId);
  }
}

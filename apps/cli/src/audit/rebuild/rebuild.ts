import { foldNext, systemActor } from '@countersign/contracts';
import type { Aggregate, Folded } from '@countersign/contracts';
import { Conflict, toRecorded, Unit } from '@countersign/event-store';
import type { Database, EventRow, EventStore } from '@countersign/event-store';
import { aggregateFinder } from '../aggregates.js';
import type { AggregateFinder } from '../aggregates.js';

const PAGE = 500;
const ATTEMPTS = 20;
const FIRST_ID = '00000000-0000-0000-0000-000000000000';
const APPEND_LOCK = `select pg_advisory_xact_lock(hashtext('countersign.append'));`;

export interface RebuildProgress {
  events: number;
  totalEvents: number;
  streams: number;
}

interface Refolded {
  aggregate: Aggregate;
  folded: Folded;
}

/**
 * Rewrites every view row and timer from the log. Each write is guarded by its stream's version, like any other,
 * so the services can stay up; and it appends no event, so nothing reacts.
 */
export async function* rebuild(store: EventStore, aggregates: Aggregate[]): AsyncGenerator<RebuildProgress> {
  const { database } = store;
  const aggregateOf = aggregateFinder(aggregates);
  const progress = { events: 0, totalEvents: (await store.log.head()).position, streams: 0 };
  for (const { table, kind } of aggregates) await removeStrays(database, table, 'id', `'${kind}'`);
  await removeStrays(database, 'timers', 'stream_id', 'stray.kind');

  // A stream that moved on meanwhile, or whose unique key a damaged row still holds, waits for the rest.
  let contested: Refolded[] = [];
  for await (const streams of refold(database, aggregateOf)) {
    contested.push(...(await write(store, streams)));
    progress.streams += streams.length;
    for (const { folded } of streams) progress.events += folded.version;
    yield progress;
  }
  for (let attempt = 0; contested.length > 0; attempt++) {
    if (attempt === ATTEMPTS) {
      const ids = contested.map(({ folded }) => folded.state.id).join(', ');
      throw new Error(`These streams could not be rewritten; run this again: ${ids}`);
    }
    const again: Refolded[] = [];
    // Only what is new is folded, or a long and busy stream would always have moved on again.
    for (const loser of contested) {
      for await (const streams of refold(database, aggregateOf, loser))
        again.push(...(await write(store, streams)));
    }
    contested = again;
  }

  // Whatever is derived from the views, such as counters, has a function with such a name.
  const derived = await database.query<{ name: string }>(
    `select quote_ident(proname) as name from pg_proc
     where starts_with(proname, 'rebuild_') and pronargs = 0 and pronamespace = current_schema()::regnamespace order by 1`,
  );
  for (const { name } of derived) await database.script(`select ${name}()`);
  yield progress;
}

/** Every stream, or the rest of one, in order of id. Only a page of events is in memory, however long a stream is. */
async function* refold(
  database: Database,
  aggregateOf: AggregateFinder,
  only?: Refolded,
): AsyncGenerator<Refolded[]> {
  let open = only;
  for (let more = true; more;) {
    const rows = await database.query<EventRow>(
      `select * from events where (stream_id, version) > ($1, $2) ${only ? 'and stream_id = $1' : ''}
       order by stream_id, version limit ${PAGE}`,
      [open?.folded.state.id ?? FIRST_ID, open?.folded.version ?? 0],
    );
    const finished: Refolded[] = [];
    for (const recorded of rows.map(toRecorded)) {
      if (open && open.folded.state.id !== recorded.streamId) {
        finished.push(open);
        open = undefined;
      }
      const aggregate = open?.aggregate ?? aggregateOf(recorded);
      open = { aggregate, folded: foldNext(aggregate, open?.folded, recorded) };
    }
    more = rows.length === PAGE;
    yield more || !open ? finished : [...finished, open];
  }
}

/** One commit for each stream, so that a conflict fails it alone; the appender sends them together. Returns the losers. */
async function write(store: EventStore, streams: Refolded[]): Promise<Refolded[]> {
  const losers: Refolded[] = [];
  await Promise.all(
    streams.map(async ({ aggregate, folded }) => {
      const draft = store.draft();
      new Unit(draft, { actor: systemActor('rebuild') }).restore(aggregate, folded);
      await store.commit(draft).catch((error: unknown) => {
        if (!(error instanceof Conflict)) throw error;
        losers.push({ aggregate, folded });
      });
    }),
  );
  return losers;
}

/** A row commits with its stream's first event, so one without that event is damage, not a race. */
async function removeStrays(database: Database, table: string, id: string, kind: string): Promise<void> {
  await database.script(`
    create temp table strays on commit drop as select project_id, ${id} from ${table} stray where not exists (
      select from events where stream_id = stray.${id} and version = 1 and project_id = stray.project_id
        and starts_with(type, ${kind} || '.'));
    ${APPEND_LOCK}
    delete from ${table} where (project_id, ${id}) in (select * from strays)`);
}

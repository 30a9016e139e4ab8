import type { Database, Mark } from '@countersign/event-store';

export interface ParkedStream {
  consumer: string;
  stream_id: string;
  project_id: string;
  /** The first event that has not been handled. */
  position: number;
  event_type: string;
  error: string;
  replay: boolean;
}

export interface ConsumerPlace {
  revision: number;
  mark: Mark;
  parked: ParkedStream[];
}

export interface ConsumerLag {
  name: string;
  position: number;
  lag: number;
  parked: number;
}

/** Where each consumer stands in the log, and which streams it has set aside. */
export class ConsumerLedger {
  constructor(private readonly database: Database) {}

  async register(name: string): Promise<void> {
    await this.database.query('insert into cursors (name) values ($1) on conflict do nothing', [name]);
  }

  async place(name: string): Promise<ConsumerPlace> {
    const [{ revision, position, at, parked }] = (await this.database.query(
      `select *, (select coalesce(json_agg(p), '[]') from parked_streams p where consumer = $1) as parked
       from cursors where name = $1`,
      [name],
    )) as [{ revision: number; position: number; at: Date | null; parked: ParkedStream[] }];
    return { revision, mark: { position, at: at?.getTime() ?? 0 }, parked };
  }

  lags(): Promise<ConsumerLag[]> {
    return this.database.query(
      `select name, position, (select coalesce(max(position), 0) from events) - position as lag,
              (select count(*) from parked_streams where consumer = name) as parked
       from cursors order by name`,
    );
  }

  parked(): Promise<ParkedStream[]> {
    return this.database.query('select * from parked_streams order by position');
  }

  /** Asks the consumers to try again: one stream, or all. Returns how many were asked for. */
  async requestReplay(streamId?: string): Promise<number> {
    const asked = await this.database.query(
      'update parked_streams set replay = true where $1::text is null or stream_id::text = $1 returning 1',
      [streamId],
    );
    return asked.length;
  }
}

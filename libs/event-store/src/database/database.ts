import { Kysely, PostgresDialect } from 'kysely';
import type { PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { asOutage, Outage } from './outage.js';

const QUERY_TIMEOUT_MS = 10_000;

// Positions and counts stay far below 2^53.
pg.types.setTypeParser(pg.types.builtins.INT8, Number);

export interface DatabaseHooks {
  beforeQuery?: () => Promise<unknown>;
  afterClose?: () => Promise<void>;
}

/** A pool whose passing faults all surface as `Outage`. */
export class Database {
  private readonly kysely: Kysely<object>;

  constructor(
    private readonly pool: pg.Pool,
    private readonly hooks: DatabaseHooks = {},
  ) {
    // The query that a broken connection was running gets the error; an idle one is just dropped.
    pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
    const guarded = { connect: () => this.connect(QUERY_TIMEOUT_MS), end: () => pool.end() };
    this.kysely = new Kysely({ dialect: new PostgresDialect({ pool: guarded }) });
  }

  static connect(url: string, poolSize = 10): Database {
    return new Database(
      new pg.Pool({ connectionString: url, max: poolSize, connectionTimeoutMillis: 3000, keepAlive: true }),
    );
  }

  /** The query builder, typed for the tables that the caller knows. */
  tables<Tables>(): Kysely<Tables> {
    return this.kysely as unknown as Kysely<Tables>;
  }

  async query<Row>(text: string, values: unknown[] = [], timeoutMs = QUERY_TIMEOUT_MS): Promise<Row[]> {
    const client = await this.connect(timeoutMs);
    try {
      return (await client.query<Row>(text, values)).rows;
    } finally {
      client.release();
    }
  }

  /** Several statements as one transaction, with no time limit. */
  async script(statements: string): Promise<void> {
    await this.query(statements, [], 0);
  }

  async close(): Promise<void> {
    await this.pool.end();
    await this.hooks.afterClose?.();
  }

  private async connect(timeoutMs: number): Promise<PostgresPoolClient> {
    if (this.hooks.beforeQuery) await this.hooks.beforeQuery();
    const client = await this.pool.connect().catch((error: unknown) => {
      throw asOutage(error);
    });
    let broken = false;
    const query = (text: string, values: unknown[]): Promise<unknown> =>
      client.query({ text, values, query_timeout: timeoutMs } as pg.QueryConfig).catch((cause: unknown) => {
        const error = asOutage(cause);
        broken ||= error instanceof Outage;
        throw error;
      });
    return { query, release: () => client.release(broken) } as PostgresPoolClient;
  }
}

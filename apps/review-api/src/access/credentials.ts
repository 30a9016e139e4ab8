import type { Identified } from '@countersign/contracts';
import { sha256 } from '@countersign/crypto';
import { Database } from '@countersign/event-store';
import type { Migration, Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';

export const credentialsMigration: Migration = {
  name: 'credentials-1',
  sql: `
    create table credentials (hash text primary key, kind text not null, project_id uuid not null, stream_id uuid not null);
    select define_writer('credentials', false);`,
};

/** How a stream's events name one of its tokens. It differs from the hash that finds the stream. */
export function passId(token: string): string {
  return sha256(`pass:${token}`, 'base64url').slice(0, 22);
}

/** Finds the stream that a bearer token belongs to. Only the token's hash is stored, beside the log. */
@Injectable()
export class Credentials {
  constructor(private readonly database: Database) {}

  add(unit: Unit, kind: string, token: string, { projectId, id }: Identified): void {
    unit.write('credentials', { hash: sha256(token), kind, project_id: projectId, stream_id: id });
  }

  async find(kind: string, token: string): Promise<Identified | undefined> {
    const [owner] = await this.database.query<Identified>(
      'select project_id as "projectId", stream_id as id from credentials where hash = $1 and kind = $2',
      [sha256(token), kind],
    );
    return owner;
  }
}

import { ExactJson } from '@countersign/contracts';
import type { ContentReader, SecretRef } from '@countersign/contracts';
import type { Sealer } from '@countersign/crypto';
import type { Database } from '../database/database.js';
import { batched, splitKeys } from './batched.js';

/** Reads what is kept beside the log: content and sealed secrets. Once erased, both read as `undefined`. */
export class Vault {
  private readonly contents = batched((refs) => this.fetch('contents', 'digest', 'body', refs));
  private readonly secrets = batched(async (refs) => {
    const sealed = await this.fetch('secrets', 'name', 'sealed', refs);
    return new Map([...sealed].map(([ref, value]) => [ref, this.sealer.open(value, ref)]));
  });

  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
  ) {}

  readonly read: ContentReader = async (ref) => {
    const text = ref && (await this.contents(ref));
    return text === undefined ? undefined : new ExactJson(text);
  };

  open(ref: SecretRef): Promise<string | undefined> {
    return this.secrets(ref);
  }

  async openJson<T>(ref: SecretRef | undefined): Promise<T | undefined> {
    const text = ref && (await this.secrets(ref));
    return text === undefined ? undefined : (JSON.parse(text) as T);
  }

  seal(text: string, ref: SecretRef): string {
    return this.sealer.seal(text, ref);
  }

  private async fetch(
    table: string,
    key: string,
    value: string,
    refs: readonly string[],
  ): Promise<Map<string, string>> {
    const rows = await this.database.query<{ n: number; value: string }>(
      `select n, value from unnest($1::uuid[], $2::text[]) with ordinality wanted (owner, key, n),
       lateral (select ${value} as value from ${table} where (owner, ${key}) = (wanted.owner, wanted.key) limit 1) found`,
      splitKeys(refs),
    );
    return new Map(rows.map((row) => [refs[row.n - 1] as string, row.value]));
  }
}

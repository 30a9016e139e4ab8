import { ExactJson } from '@countersign/contracts';
import type { ContentReader, SecretRef } from '@countersign/contracts';
import type { Sealer } from '@countersign/crypto';
import type { Database } from '../database/database.js';
import { batched, keyRows } from './batched.js';

/** Reads content and sealed secrets. Once erased, both read as `undefined`. */
export interface VaultReader {
  read: ContentReader;
  openJson<T>(ref: SecretRef | undefined): Promise<T | undefined>;
}

/** What is kept beside the log. Content and secrets that are asked for together cost one query. */
export class Vault implements VaultReader {
  private readonly stored = batched(async (keys) => {
    const rows = await this.database.query<{ n: number; value: string | null }>(
      'select * from read_vault($1)',
      [keyRows(keys)],
    );
    return new Map(rows.map(({ n, value }) => [keys[n - 1] as string, value ?? undefined]));
  });

  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
  ) {}

  readonly read: ContentReader = async (ref) => {
    const text = ref && (await this.stored(`content:${ref}`));
    return text === undefined ? undefined : new ExactJson(text);
  };

  async open(ref: SecretRef): Promise<string | undefined> {
    const sealed = await this.stored(`secret:${ref}`);
    return sealed && this.sealer.open(sealed, ref);
  }

  async openJson<T>(ref: SecretRef | undefined): Promise<T | undefined> {
    const text = ref && (await this.open(ref));
    return text === undefined ? undefined : (JSON.parse(text) as T);
  }

  seal(text: string, ref: SecretRef): string {
    return this.sealer.seal(text, ref);
  }
}

import type { Database } from '../database/database.js';

interface Requirement {
  setting: string;
  holds(value: string): boolean;
  remedy: string;
}

const REQUIREMENTS: Requirement[] = [
  {
    setting: 'server_version',
    holds: (version) => parseInt(version) >= 15,
    remedy: 'Use PostgreSQL 15 or later.',
  },
  {
    // SQL_ASCII stores bytes as they come. Any other encoding would refuse some of what users write.
    setting: 'server_encoding',
    holds: (encoding) => ['UTF8', 'SQL_ASCII'].includes(encoding),
    remedy: `Create the database with: encoding 'UTF8' template template0`,
  },
  {
    // At a stricter level, an append that waited for the lock would not see the append before it.
    setting: 'default_transaction_isolation',
    holds: (level) => level === 'read committed',
    remedy: `Run: alter role current_user set default_transaction_isolation = 'read committed'`,
  },
  {
    // The driver reads a time in any other style as null.
    setting: 'DateStyle',
    holds: (style) => style.startsWith('ISO'),
    remedy: `Run: alter role current_user set DateStyle = 'ISO'`,
  },
];

/** Refuses a server on which the store would fail only later, and obscurely. */
export async function checkRequirements(database: Database): Promise<void> {
  const rows = await database.query<{ value: string }>(
    'select current_setting(name) as value from unnest($1::text[]) name',
    [REQUIREMENTS.map(({ setting }) => setting)],
  );
  for (const [index, requirement] of REQUIREMENTS.entries()) {
    const value = rows[index]?.value ?? '';
    if (!requirement.holds(value))
      throw new Error(`PostgreSQL's ${requirement.setting} is "${value}". ${requirement.remedy}`);
  }
}

import { scrypt } from 'node:crypto';

/** One of OWASP's equivalent settings for scrypt; each hash takes 32 MiB. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };

let latest: Promise<unknown> = Promise.resolve();

/**
 * The same password and salt give the same hash, however a keyboard composes its accents. Hashes
 * take turns, because the thread pool also serves DNS and files.
 */
export function hashPassword(password: string, salt: string): Promise<string> {
  const hash = (): Promise<string> =>
    new Promise((resolve, reject) =>
      scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) =>
        error ? reject(error) : resolve(`scrypt:${COST.N}:${COST.r}:${COST.p}:${key.toString('base64')}`),
      ),
    );
  return (latest = latest.then(hash, hash));
}

// Builds the inbox unless it is up to date, so that `npm start` pays for Vite only after a change.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const root = import.meta.dirname;
const FOLDERS = ['src', '../../libs/contracts/src/json'];
const FILES = ['index.html', 'vite.config.js', 'package.json'];

const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const inside = (folder) =>
  readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name));

const builtAt = changedAt('../review-api/dist/public/index.html');
if ([...FILES, ...FOLDERS, ...FOLDERS.flatMap(inside)].some((path) => changedAt(path) >= builtAt)) {
  const { build } = await import('vite');
  await build({ root, logLevel: 'warn' });
}

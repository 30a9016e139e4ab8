import type { Extension } from '../shell/extension.js';

/** The pages for running Countersign. This file is in the first load, so it imports each page lazily. */
export const consolePages: Extension = { routes: [], navigation: [] };

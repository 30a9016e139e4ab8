// Lists of names, for the inbox. The package's main entry brings in the validators, which a browser should not load.
export { DEFAULT_SCOPES, ROLES, SCOPES } from './projects/access.js';
export { DEFAULT_CALLBACK_EVENTS, WEBHOOK_EVENTS } from './reviews/public-events.js';
export { OPEN_STATUSES, PRIORITIES } from './reviews/review-terms.js';
export { WORKFLOW_RUN_STATUSES } from './workflows/run-events.js';

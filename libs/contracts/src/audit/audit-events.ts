/** Each export is a stream of one event. */
export interface AuditEvent {
  type: 'audit.exported';
  format: 'jsonl' | 'csv';
  content: boolean;
}

/** Where a stored type differs from the name that webhooks and existing clients know it by. */
const ACTION_BY_TYPE = new Map([
  ['review.opened', 'review.created'],
  ['review.callback.replayed', 'callback.replayed'],
]);

export function actionOf(type: string): string {
  return ACTION_BY_TYPE.get(type) ?? type;
}

export function typeOfAction(action: string): string {
  return [...ACTION_BY_TYPE].find(([, known]) => known === action)?.[0] ?? action;
}

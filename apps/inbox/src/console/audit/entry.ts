export interface AuditEntry {
  position: number;
  action: string;
  actor: string;
  resource_type: string;
  resource_id: string;
  details: object;
  /** The event's leaf hash. */
  signature: string;
  created_at: string;
}

const EXACT_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export function formatMoment(at: string): string {
  return EXACT_TIME.format(new Date(at));
}

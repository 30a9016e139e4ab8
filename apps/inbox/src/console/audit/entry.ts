export interface AuditEntry {
  position: number;
  action: string;
  actor: string;
  resource_type: string;
  resource_id: string;
  /** The stored event, without its type. */
  details: Record<string, unknown> & {
    decision?: { outcome?: string };
    definition?: { slug?: string };
  };
  /** The event's leaf hash. */
  signature: string;
  created_at: string;
}

const EXACT_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export function formatMoment(at: string): string {
  return EXACT_TIME.format(new Date(at));
}

/** What tells it from others of its kind: a decision's outcome, a key's name, whom an invitation is for. */
export function gistOf({
  details: { decision, definition, email, role, name, assignee, status, format },
}: AuditEntry): string {
  const telling = [decision?.outcome, definition?.slug, email, role, name, assignee, status, format];
  return telling.find((value) => typeof value === 'string') ?? '';
}

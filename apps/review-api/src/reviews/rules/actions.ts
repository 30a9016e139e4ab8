import { invalidField } from '@countersign/contracts';
import type { Action, ActionTaken, Refused, TemplateDefinition } from '@countersign/contracts';

export const PRESET_ACTIONS = {
  approve: { id: 'approve', label: 'Approve', kind: 'decision', decision_value: 'approved' },
  reject: {
    id: 'reject',
    label: 'Reject',
    kind: 'decision',
    decision_value: 'rejected',
    requires_feedback: true,
  },
  request_changes: {
    id: 'request_changes',
    label: 'Request changes',
    kind: 'iteration',
    requires_feedback: true,
  },
} satisfies Record<string, Action>;

export const DEFAULT_ACTIONS: Action[] = Object.values(PRESET_ACTIONS);

type Offer = Pick<TemplateDefinition, 'actions' | 'allow_request_changes'>;

export function offeredActions(template: Offer | undefined, canResubmit: boolean): Action[] {
  const listed = template?.actions ?? DEFAULT_ACTIONS;
  if (!canResubmit || template?.allow_request_changes === false)
    return listed.filter(({ kind }) => kind !== 'iteration');
  return listed.some(({ kind }) => kind === 'iteration')
    ? listed
    : [...listed, PRESET_ACTIONS.request_changes];
}

/** A request picks from what is offered. It cannot define an action, or it could label an approval "Reject". */
export function pickActions(offered: Action[], ids: string[] | undefined): Action[] | Refused {
  if (!ids) return offered;
  // Some clients list `edit`, which here is a matter of each field.
  const unknown = ids.find((id) => id !== 'edit' && !offered.some((action) => action.id === id));
  if (unknown) {
    return invalidField(
      'actions',
      `actions has ${unknown}, which is not offered. Choose from ${offered.map(({ id }) => id).join(', ')}.`,
    );
  }
  const picked = offered.filter(({ id }) => ids.includes(id));
  return picked.some(({ kind }) => kind === 'decision')
    ? picked
    : invalidField('actions', 'actions must include a decision, such as approve.');
}

export function taken({ id, label, kind, decision_value, webhook_event }: Action): ActionTaken {
  return {
    id,
    label,
    kind,
    ...(decision_value && { decision_value }),
    ...(webhook_event && { webhook_event }),
  };
}

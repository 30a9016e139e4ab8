import { DEFAULT_POLICY, invalidField, isRefused, WEBHOOK_EVENTS } from '@countersign/contracts';
import type {
  Action,
  ActionDto,
  Field,
  FieldDto,
  Refused,
  TemplateDefinition,
  UpdateTemplateDto,
} from '@countersign/contracts';
import { PRESET_ACTIONS } from '../reviews/rules/actions.js';

type Settings = Omit<TemplateDefinition, 'fields' | 'chain_config'>;
type SettingChanges = Omit<UpdateTemplateDto, 'fields' | 'chain_config'>;

const RESERVED_EVENTS: readonly string[] = WEBHOOK_EVENTS.filter(
  (name) => name !== 'review.retried' && name !== 'review.action_taken',
);

export const TEMPLATE_DEFAULTS: Omit<Settings, 'slug' | 'name'> = {
  description: null,
  instructions: null,
  actions: [PRESET_ACTIONS.approve, PRESET_ACTIONS.reject],
  default_priority: 'normal',
  status: 'active',
  assignee: null,
  auto_approve: false,
  timeout_seconds: null,
  timeout_action: null,
  max_iterations: null,
  allow_timeout_approval: false,
  allow_request_changes: true,
  allow_notes: true,
  allow_monitoring: false,
  enable_review_links: true,
  ...DEFAULT_POLICY,
};

export function reviseSettings(
  current: Settings,
  { actions: listed, ...changes }: SettingChanges,
): Settings | Refused {
  if (!listed) return { ...current, ...changes };
  const actions = toActions(listed);
  if (isRefused(actions)) return actions;
  // A list of actions is taken at its word, unless the same request says otherwise.
  const allow_request_changes =
    changes.allow_request_changes ?? actions.some(({ kind }) => kind === 'iteration');
  return { ...current, ...changes, actions, allow_request_changes };
}

export function toFields(listed: FieldDto[]): Field[] | Refused {
  const repeated = firstRepeat(listed.map(({ name }) => name));
  if (repeated >= 0)
    return invalidField(
      `fields[${repeated}]`,
      `fields[${repeated}] repeats an earlier field’s name. Give each its own.`,
    );
  return listed.map(({ name, label, type, editable, readonly, required, options }) => {
    const open = editable === true && readonly !== true;
    return {
      name,
      label: label ?? name,
      type,
      editable: open,
      readonly: !open,
      required: required ?? false,
      options,
    };
  });
}

function toActions(listed: (string | ActionDto)[]): Action[] | Refused {
  const actions = listed.map((entry): Action => {
    if (typeof entry === 'string') return PRESET_ACTIONS[entry as keyof typeof PRESET_ACTIONS];
    return { ...entry, label: entry.label ?? entry.id };
  });
  const repeated = firstRepeat(actions.map(({ id }) => id));
  if (repeated >= 0)
    return invalidField(
      `actions[${repeated}]`,
      `actions[${repeated}] repeats an earlier action’s id. Give each its own.`,
    );
  const unclear = actions.findIndex(
    ({ kind, decision_value }) => (kind === 'decision') !== (decision_value !== undefined),
  );
  if (unclear >= 0) {
    const path = `actions[${unclear}].decision_value`;
    return invalidField(path, `${path} must be set for an action of kind decision, and for no other.`);
  }
  const posing = actions.findIndex(({ webhook_event }) => RESERVED_EVENTS.includes(webhook_event ?? ''));
  if (posing >= 0) {
    const path = `actions[${posing}].webhook_event`;
    return invalidField(path, `${path} is the name of a built-in event. Choose another.`);
  }
  if (!actions.some(({ kind }) => kind === 'decision'))
    return invalidField('actions', 'actions must include a decision, such as approve.');
  return actions;
}

function firstRepeat(names: string[]): number {
  return names.findIndex((name, index) => names.indexOf(name) < index);
}

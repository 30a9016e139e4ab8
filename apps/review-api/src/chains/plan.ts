import { conditionProblem, invalidField, isRefused } from '@countersign/contracts';
import type {
  ChainAssigneeDto,
  ChainDefinitionDto,
  ChainStepDto,
  PlannedSeat,
  PlannedStep,
  Refused,
} from '@countersign/contracts';

const LINK_SECONDS = 48 * 3600;

/** Checks a definition and numbers its steps. `path` is where the definition stood in the request. */
export function planSteps(definition: ChainDefinitionDto, path: string): PlannedStep[] | Refused {
  const steps: PlannedStep[] = [];
  for (const [index, step] of definition.steps.entries()) {
    const planned = planStep(step, steps, definition.rejection_policy, `${path}.steps[${index}]`);
    if (isRefused(planned)) return planned;
    steps.push(planned);
  }
  return steps;
}

export function hasSigner(steps: PlannedStep[]): boolean {
  return steps.some(({ seats }) => seats.some(({ signer }) => signer));
}

function planStep(
  step: ChainStepDto,
  earlier: PlannedStep[],
  fallback: ChainDefinitionDto['rejection_policy'],
  path: string,
): PlannedStep | Refused {
  const wrong = (field: string, why: string): Refused =>
    invalidField(`${path}.${field}`, `${path}.${field} ${why}.`);
  const number = earlier.length + 1;
  const isEarlier = (id: string): boolean => earlier.some((other) => other.id === id);
  if (isEarlier(step.id)) return wrong('id', 'repeats an earlier step’s id. Give each its own');
  if (step.depends_on?.every(isEarlier) === false) return wrong('depends_on', 'may name only earlier steps');
  const problem = step.condition && conditionProblem(step.condition);
  if (problem) return wrong('condition', `is not usable: ${problem}`);
  if (
    (step.rejection_policy === 'branch') !== (step.rejection_branch_to !== undefined) ||
    (step.rejection_branch_to ?? 0) >= number
  ) {
    return wrong(
      'rejection_branch_to',
      'must be the number of an earlier step, and goes with the rejection_policy branch',
    );
  }

  if ((step.assignee === undefined) === (step.assignees === undefined))
    return wrong('assignee', 'is required, or else assignees with a quorum');
  if (step.assignees && !step.quorum)
    return wrong('quorum', 'is required with assignees: say how many must approve');
  const count = step.assignees?.length ?? step.quorum?.seats ?? step.quorum?.required ?? 1;
  const required = step.quorum?.required ?? 1;
  if (required > count || (step.quorum?.seats ?? count) !== count)
    return wrong('quorum', `does not fit the step’s ${count} seats`);
  const seats = (
    step.assignees ?? Array<ChainAssigneeDto>(count).fill(step.assignee as ChainAssigneeDto)
  ).map(planSeat);
  if (!seats.every((seat) => seat !== undefined)) {
    return wrong(
      'assignee',
      'needs a role for the kind role, an email or user_id for user, and an email for external_token',
    );
  }
  const named = seats.map(({ assignee }) => assignee).filter((assignee) => !assignee.startsWith('role:'));
  if (new Set(named).size < named.length) return wrong('quorum', 'needs a different person in each seat');

  const goBack = { terminate: 0, back_one: number - 1, restart: Math.min(1, number - 1) }[fallback];
  const onRejection =
    step.rejection_branch_to ??
    (step.rejection_policy === 'branch' ? undefined : step.rejection_policy) ??
    (goBack || 'abort');
  const { id, condition, priority, timeout_seconds: timeoutSeconds } = step;
  return { id, number, seats, required, condition, priority, timeoutSeconds, onRejection };
}

function planSeat({
  kind,
  role,
  email,
  user_id,
  expires_in_seconds,
  require_code,
}: ChainAssigneeDto): PlannedSeat | undefined {
  const assignee = { role: role && `role:${role}`, user: email ?? user_id, external_token: email }[
    kind
  ]?.toLowerCase();
  if (!assignee) return undefined;
  if (kind !== 'external_token') return { assignee };
  return {
    assignee,
    signer: {
      email: assignee,
      expiresInSeconds: expires_in_seconds ?? LINK_SECONDS,
      requireCode: require_code ?? false,
    },
  };
}

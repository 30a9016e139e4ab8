import {
  actorLabel,
  assigneeSpec,
  isoTime,
  presentTranscript,
  presentVerdict,
  readMembers,
} from '@countersign/contracts';
import type { ChainRun, ContentReader, Members, PlannedSeat, PlannedStep } from '@countersign/contracts';

const UNDECIDED = { decision: null, decided_by: null, decided_at: null, feedback: null };

export async function presentRun(run: ChainRun, read: ContentReader): Promise<Record<string, unknown>> {
  const { header, firstReviewId, createdAt, rejectionPolicy } = run.brief;
  const [definition, request, value, transcript] = await Promise.all([
    readMembers(read, run.brief.definition),
    readMembers(read, header.request),
    run.status === 'completed' ? read(run.value) : undefined,
    presentTranscript(run.transcript, read),
  ]);
  const labels = definition.get('steps')?.items ?? [];
  return {
    object: 'chain_run',
    id: run.id,
    project_id: run.projectId,
    template_id: header.template?.id ?? null,
    name: definition.get('name') ?? null,
    mode: 'sequential',
    rejection_policy: rejectionPolicy,
    status: run.status,
    authorized: run.status === 'completed',
    approved_value: value ?? null,
    abort_reason: run.abortReason ?? null,
    iteration_count: run.iterations,
    metadata: request.get('metadata') ?? definition.get('metadata') ?? null,
    step_1_review_id: firstReviewId,
    created_by: actorLabel(header.createdBy),
    created_at: isoTime(createdAt),
    completed_at: isoTime(run.endedAt),
    steps: await Promise.all(
      run.steps.map((step, index) => presentStep(run, step, labels[index]?.members ?? new Map(), read)),
    ),
    transcript,
  };
}

async function presentStep(
  run: ChainRun,
  step: PlannedStep,
  labels: Members,
  read: ContentReader,
): Promise<object> {
  const progress = run.progress[step.number];
  const reviewIds = progress?.openedAt === undefined ? [] : progress.turn.reviewIds;
  const seats = step.seats.map(async (seat, index) => {
    const answer = progress?.answers.find(({ reviewId }) => reviewId === reviewIds[index]);
    return {
      assignee_spec: assigneeSpec(seat),
      review_id: reviewIds[index] ?? null,
      ...(answer ? await presentVerdict(answer, read) : UNDECIDED),
    };
  });
  const status = statusOfStep(run, step);
  const branches = typeof step.onRejection === 'number';
  return {
    id: step.id,
    chain_run_id: run.id,
    step_number: step.number,
    name: labels.get('name') ?? null,
    guidance: labels.get('description') ?? null,
    metadata: labels.get('metadata') ?? null,
    status,
    review_id: reviewIds[0] ?? null,
    ...(progress?.result ? await presentVerdict(progress.result, read) : UNDECIDED),
    assignee_spec: assigneeSpec(step.seats[0] as PlannedSeat),
    condition: step.condition ?? null,
    quorum: step.seats.length > 1 ? { required: step.required, seats: await Promise.all(seats) } : null,
    depends_on: labels.get('depends_on') ?? null,
    materialized_at: isoTime(progress?.openedAt),
    rejection_policy: branches ? 'branch' : step.onRejection,
    rejection_branch_to: branches ? step.onRejection : null,
    token_status: step.seats[0]?.signer && progress ? status : null,
  };
}

function statusOfStep({ status, progress }: ChainRun, { number }: PlannedStep): string {
  const outcome = progress[number]?.result?.outcome;
  if (outcome) return outcome === 'approved' || outcome === 'expired' ? outcome : 'rejected';
  if (status !== 'active') return 'skipped';
  if (progress[number]) return progress[number].openedAt === undefined ? 'pending' : 'active';
  return Object.keys(progress).some((later) => Number(later) > number) ? 'skipped' : 'pending';
}

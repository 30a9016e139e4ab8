// The members that Gatewerk's clients and receivers read from each kind of object.

export const MEMBERS = {
  error: 'type code message doc_url',
  list: 'object items has_more total',
  review: `object id project_id template_id template_slug created_at updated_at payload suggested_value
    approved_value edited_payload template_fields current_version iteration_count callback_url priority actions
    confidence irreversibility oversight assignee metadata timeout_action timeout_seconds expires_at
    idempotency_key trace_url max_iterations assignment_ladder status decision feedback prompt_edit decided_by
    decided_by_verified decided_at action_value action_label last_action_id last_action_kind last_action_at
    last_action_by chain_run_id chain_step_id chain_step_number chain_total_steps template`,
  embeddedTemplate: `id slug name fields actions instructions auto_approve allow_request_changes allow_notes
    allow_monitoring enable_review_links`,
  version: 'id review_id version payload feedback created_at',
  template: `object id slug project_id name description fields actions default_priority status instructions
    auto_approve timeout_seconds timeout_action max_iterations allow_request_changes allow_notes
    allow_monitoring enable_review_links chain_config created_at updated_at`,
  run: `object id project_id template_id name mode rejection_policy status metadata created_by created_at
    completed_at steps`,
  step: `id chain_run_id step_number review_id assignee_spec depends_on status materialized_at rejection_policy
    rejection_branch_to token_status name guidance decision decided_by decided_at feedback`,
  transcript:
    'step_id step_number review_id assignee decision decided_by decided_at feedback duration_seconds',
  frame: 'type review_id project_id template_slug priority created_at',
  delivery: `id review_id event_type url status attempts max_attempts last_attempt_at next_attempt_at last_error
    delivered_at created_at success status_code attempt error`,
  feedback: 'review_id template template_slug decision original_payload decided_at',
  audit: `id action actor resource_type resource_id details signature prev_signature signature_version project_id
    created_at`,
  stats: 'object total by_status by_decision avg_review_time_ms by_template reviews_per_day',
  note: 'id project_id author_id author_display_fallback body tags is_shared created_at updated_at attachments',
  attachment: 'id target_kind target_id attached_by attached_at',
};

export const WEBHOOK_MEMBERS = {
  'review.decided': 'review_id decision decided_at was_edited iteration_count',
  'review.action_taken': `event review_id review_version previous_version action actor feedback edited_payload
    trigger_path timestamp`,
  'review.retried': 'review_id action',
  'review.iteration': 'event review_id action_id feedback actor timestamp',
  'review.expired': 'review_id timeout_action expired_at',
  'review.vetoed': 'review_id vetoed_at vetoed_by',
  'review.confirmed': 'review_id confirmed_at decided_by lapsed',
  'review.sent_back': 'review_id recipient_label reverted_at',
  'review.questions_raised': 'review_id recipient_label question_text reverted_at',
  'assignment.escalated': 'review_id previous_assignee new_assignee ladder_index escalated_at',
  'chain.step_decided': `chain_run_id step_index review_id decision decided_by decided_at feedback edited_payload
    approved_value action`,
  'chain.next_step_ready':
    'chain_run_id step_number step_id previous_step_id next_review_id assignee created_at',
  'chain.completed': `chain_run_id status final_review_id initial_review_id final_decision decided_by decided_at
    approved_value edited_payload was_edited iteration_count completed_at rejection_policy metadata transcript`,
  'chain.step_rejected':
    'chain_run_id step_index applied_policy next_step_index rejecting_review_id rejection_feedback',
  'chain.rejected': `chain_run_id status initial_review_id rejected_at rejection_policy rejecting_step_id
    rejecting_step_number rejecting_review_id rejection_feedback transcript`,
  'chain.aborted': 'chain_run_id status anchor_review_id initial_review_id aborted_by skipped_step_count',
  'chain.step_halted': 'chain_run_id review_id reason',
};

export const missing = (names: string, from: object) => names.split(/\s+/).filter((name) => !(name in from));

import type { Settings } from '@countersign/runtime';
import type { FirstStart } from './founding.js';

const SAMPLE = JSON.stringify({
  template: 'email-review',
  payload: { to: 'customer@example.com', subject: 'Your refund', body: 'It is on its way.' },
});

/** What `countersign start` prints. Keys appear on the first start only, and only if we generated them. */
export function greeting({ publicUrl, adminKey }: Settings, first: FirstStart | undefined): string[] {
  const agentKey = first?.agentKey?.token;
  const credentials = agentKey
    ? [
        'These keys are shown only once:',
        `  Administrator key  ${first.adminKey.token}`,
        `  Agent key          ${agentKey}`,
        '',
      ]
    : [];
  const bearer = agentKey ?? (adminKey ? '$COUNTERSIGN_ADMIN_KEY' : '$COUNTERSIGN_API_KEY');
  return [
    `Countersign is ready at ${publicUrl}`,
    '',
    ...credentials,
    `Ask for a review${agentKey || adminKey ? '' : ', with your key in COUNTERSIGN_API_KEY'}:`,
    `  curl ${publicUrl}/api/v1/reviews -H "Authorization: Bearer ${bearer}" -H 'Content-Type: application/json' -d '${SAMPLE}'`,
  ];
}

import type { AgentResource } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi } from '../../api/index.js';
import { Text } from '../../content/text.js';

/** Runs know an agent only by its name's digest, and a producer need not be registered. */
export function AgentName({ digest }: { digest: string }): ReactNode {
  const { data } = useApi<AgentResource>(`/agents/${digest}`);
  if (!data) return <code title={digest}>{digest.slice(0, 8)}</code>;
  return (
    <Link href={`/agents/${digest}`}>
      <Text>{data.name}</Text>
    </Link>
  );
}

import type { SpotChecksResource, WorkUnitSummary } from '@countersign/contracts';
import { useQueries } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { Button, RelativeTime, Table } from '../../ui/index.js';
import { Named, Nothing } from '../kit/index.js';

const AT_A_TIME = 8;

/** Verdicts are left out, so that they cannot sway whoever answers. */
export function OpenChecks({ checks }: { checks: SpotChecksResource['open'] }): ReactNode {
  const [shown, setShown] = useState(AT_A_TIME);
  const listed = checks.slice(0, shown);
  const units = useQueries({
    queries: listed.map(({ work_unit_id: id }) => ({
      queryKey: ['checked work', id],
      queryFn: () => api.get<WorkUnitSummary>(`/work-units/${id}`),
    })),
  });
  if (checks.length === 0) return <Nothing>No checks are waiting.</Nothing>;
  return (
    <>
      <Table
        label="Open checks"
        rows={listed.map(({ review_id }, index) => ({ review_id, unit: units[index]?.data }))}
        rowKey={({ review_id }) => review_id}
        columns={[
          {
            header: 'Work',
            cell: ({ review_id, unit }) => (
              <Named>
                <Link className="row-opener" href={`/reviews/${review_id}`}>
                  <Text>{unit?.name ?? 'Work unit'}</Text>
                </Link>
              </Named>
            ),
          },
          { header: 'Workflow', cell: ({ unit }) => unit?.workflow, wideOnly: true },
          { header: 'Made', cell: ({ unit }) => unit && <RelativeTime at={unit.created_at} />, end: true },
        ]}
      />
      {checks.length > shown && (
        <div>
          <Button onClick={() => setShown(shown + AT_A_TIME)}>Show more</Button>
        </div>
      )}
    </>
  );
}

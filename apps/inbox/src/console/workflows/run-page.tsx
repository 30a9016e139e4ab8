import type { WorkflowResource, WorkflowRunResource } from '@countersign/contracts';
import { CodeXml } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { api, useApi } from '../../api/index.js';
import { Prose, Text } from '../../content/text.js';
import { useSession } from '../../session/session.js';
import { Page } from '../../shell/page.js';
import { Button, Dialog, Facts, formatTime, IconButton, Loaded } from '../../ui/index.js';
import { CommandDialog, Status, useDialog } from '../kit/index.js';
import { Elapsed } from './elapsed.js';
import { Step } from './step.js';

function Source({
  run: { workflow, version },
  onClose,
}: {
  run: WorkflowRunResource;
  onClose: () => void;
}): ReactNode {
  return (
    <Dialog title={`${workflow} v${version}`} wide onClose={onClose}>
      <Loaded query={useApi<WorkflowResource>(`/workflows/${workflow}`, { params: { version } })}>
        {({ source = '' }) => (
          <div className="card mono">
            <Prose>{source}</Prose>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function Run({ run }: { run: WorkflowRunResource }): ReactNode {
  const { instance_uuid: id, status, exception, created_by, created_at, ended_at, steps } = run;
  const { may } = useSession();
  return (
    <>
      <Facts
        facts={[
          ['Status', <Status>{status}</Status>],
          ['Why', exception?.message],
          [
            'Started',
            <>
              {formatTime(created_at)} by <Text>{created_by}</Text>
            </>,
          ],
          ['Duration', <Elapsed from={created_at} to={ended_at} />],
          ['Run ID', <code>{id}</code>],
          [
            'Calls',
            may('callbacks.manage') && <Link href={`/health?run_id=${id}`}>Show its deliveries</Link>,
          ],
        ]}
      />
      {steps.map((step) => (
        <Step key={step.step_id} step={step} runId={id} />
      ))}
    </>
  );
}

export default function RunPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const path = `/workflow-runs/${encodeURIComponent(id)}`;
  const query = useApi<WorkflowRunResource>(path, { follows: [id] });
  const run = query.data;
  const { may } = useSession();
  const [dialog, open] = useDialog();
  const cancel = (close: () => void): ReactNode => (
    <CommandDialog
      title="Cancel this run?"
      action="Cancel the run"
      danger
      run={() => api.post(`${path}/cancel`)}
      done={() => 'Run cancelled'}
      onClose={close}
    >
      <p>Its open round takes no answer, and later steps never run.</p>
    </CommandDialog>
  );
  return (
    <Page
      title={run ? `${run.workflow} v${run.version}` : 'Run'}
      parent={{ href: '/runs', label: 'Runs' }}
      actions={
        run && (
          <>
            <IconButton
              icon={CodeXml}
              label="Show the workflow"
              onClick={() => open((close) => <Source run={run} onClose={close} />)}
            />
            {run.status === 'running' && may('workflows:run') && (
              <Button onClick={() => open(cancel)}>Cancel run</Button>
            )}
          </>
        )
      }
    >
      <Loaded query={query}>{(loaded) => <Run run={loaded} />}</Loaded>
      {dialog}
    </Page>
  );
}

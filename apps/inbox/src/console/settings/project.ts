import type { ProjectSettings, ProjectSettingsDto } from '@countersign/contracts';
import type { UseQueryResult } from '@tanstack/react-query';
import { api, useApi } from '../../api/index.js';

export interface Project extends Omit<ProjectSettings, 'slack_webhook'> {
  id: string;
  slug: string;
  created_at: string;
}

export function useProject(): UseQueryResult<Project> {
  return useApi('/settings/project', { follows: ['project'] });
}

export function configure(changes: ProjectSettingsDto): Promise<Project> {
  return api.put('/settings/project', changes);
}

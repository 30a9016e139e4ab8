import { receiver } from '../support/index.js';

export const FIELDS = [{ name: 'text', type: 'text', editable: true }];

/** A project with one template, and a receiver for its reviews. */
export async function reviewScene(deployment, settings = {}) {
  const project = await deployment.project();
  const template = await project.admin.ok('POST', '/templates', {
    slug: 't',
    name: 'T',
    fields: FIELDS,
    ...settings,
  });
  const hook = await receiver();
  const submit = (more = {}) =>
    project.agent.submit({ template: 't', payload: { text: 'v1' }, callback_url: hook.url, ...more });
  return { ...project, template, hook, submit };
}

import { randomUUID } from 'node:crypto';

/** A signed-in person's cookie, since the inbox's routes refuse keys. */
export async function signIn(admin, role) {
  const { link } = await admin.post('settings/people', { email: 'bench@example.com', role });
  const body = { token: new URL(link).hash.slice(1), password: randomUUID() };
  const response = await admin.open('POST', 'auth/accept', body, { headers: { 'x-countersign-csrf': '1' } });
  return response.resume().headers['set-cookie'][0].split(';')[0];
}

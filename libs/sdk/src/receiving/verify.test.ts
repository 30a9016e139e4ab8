import { createHash, createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { SignatureError, verifyCallback, verifyWebhook, verifyWorkflowCall } from './verify.js';

const SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;
const OTHER = `whsec_${Buffer.alloc(32, 8).toString('base64')}`;
const body = '{"type":"review.decided","n":"é"}';
const mac = (key, text, encoding = 'hex') => createHmac('sha256', key).update(text).digest(encoding);
const standard = (time, signature) => ({
  'Webhook-Id': 'id',
  'Webhook-Timestamp': `${time}`,
  'Webhook-Signature': `v1,other ${signature}`,
});

describe.each([
  ['standard', verifyWebhook, (t) => standard(t, new Webhook(SECRET).sign('id', new Date(t * 1000), body))],
  ['newline', verifyWebhook, (t) => standard(t, `v1,${mac(SECRET, `id\n${t}\n${body}`, 'base64')}`)],
  [
    'timestamped',
    (request, secret) => verifyWebhook(request, secret, { scheme: 'timestamped' }),
    (t) => ({ 'x-webhook-signature-v2': `t=${t},v1=${mac(SECRET, `${t}.${body}`)}` }),
  ],
  [
    'callback',
    verifyCallback,
    (t) => ({ 'x-hic-timestamp': `${t}`, 'x-hic-signature': `v1=${mac(SECRET, `${t}.${body}`)}` }),
  ],
  [
    'workflow',
    verifyWorkflowCall,
    (t) => ({
      'x-autopoetic-timestamp': `${t}`,
      'x-autopoetic-signature': mac(createHash('sha256').update(SECRET).digest(), `${t}\n${body}`),
    }),
  ],
])('the %s scheme', (_name, verify, sign) => {
  const at = (seconds) => ({ body, headers: sign(Math.floor(Date.now() / 1000) + seconds) });

  test('accepts a fresh signature', () => expect(verify(at(0), SECRET)).toEqual(JSON.parse(body)));

  test('refuses another secret, a missing header, and a time too far either way', () => {
    expect(() => verify(at(0), OTHER)).toThrow('does not match');
    expect(() => verify({ body, headers: {} }, SECRET)).toThrow('header is missing');
    for (const seconds of [-400, 400]) expect(() => verify(at(seconds), SECRET)).toThrow(SignatureError);
  });

  test('names the mistake when the secret is unset or the body was parsed', () => {
    expect(() => verify(at(0), undefined)).toThrow(/secret/);
    expect(() => verify({ ...at(0), body: JSON.parse(body) }, SECRET)).toThrow('raw body');
  });
});

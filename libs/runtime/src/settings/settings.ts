import { resolve } from 'node:path';
import { Allowlist } from '../outbound/allowlist.js';
import { asksFor } from '../telemetry/signals.js';

export type Environment = Record<string, string | undefined>;

/** Every setting, checked once at start. docs/settings.md describes them. */
export class Settings {
  readonly host: string;
  readonly port: number;
  readonly grpcPort: number;
  readonly grpcTls: { certificateFile: string; keyFile: string } | undefined;
  readonly metricsPort: number | undefined;
  readonly exportsTraces: boolean;
  readonly exportsMetrics: boolean;
  /** No trailing slash. It may have a path prefix. Read it at each use: a worker may learn it late. */
  publicUrl: string;
  readonly publicUrlIsSet: boolean;
  readonly dataDir: string;
  readonly databaseUrl: string | undefined;
  readonly databasePoolSize: number;
  readonly natsUrl: string | undefined;
  readonly natsStreamReplicas: number;
  readonly natsCaFile: string | undefined;
  readonly natsCredentialsFile: string | undefined;
  readonly masterKey: Buffer | undefined;
  readonly adminKey: string | undefined;
  readonly adminEmail: string;
  readonly callbackAllow: Allowlist;
  readonly rateLimit: number;
  readonly maxBodyBytes: number;
  readonly trustProxyHops: number;
  readonly smtpUrl: string | undefined;
  readonly mailFrom: string;
  readonly oidc: { issuer: string; clientId: string; clientSecret: string | undefined } | undefined;
  readonly logLevel: string;

  /** Throws one error that names every bad setting. It never repeats a value, which may be a secret. */
  constructor(environment: Environment) {
    const problems: string[] = [];
    const read = <T>(name: string, parse: (text: string) => T): T | undefined => {
      const text = environment[name]?.trim();
      try {
        return text ? parse(text) : undefined;
      } catch (error) {
        problems.push(`${name} ${(error as Error).message}`);
        return undefined;
      }
    };
    const needs = (name: string, because: string): string => {
      const value = read(name, String);
      if (!value) problems.push(`${name} must be set when ${because} is.`);
      return value ?? '';
    };

    this.host = read('HOST', String) ?? '127.0.0.1';
    this.port = read('PORT', wholeNumber(1, 65_535)) ?? 4700;
    this.grpcPort = read('GRPC_PORT', wholeNumber(0, 65_535)) ?? this.port + 1;
    this.grpcTls = read('COUNTERSIGN_GRPC_TLS_CERT', (certificateFile) => ({
      certificateFile,
      keyFile: needs('COUNTERSIGN_GRPC_TLS_KEY', 'COUNTERSIGN_GRPC_TLS_CERT'),
    }));
    this.metricsPort = read('METRICS_PORT', wholeNumber(1, 65_535));
    this.exportsTraces = asksFor('TRACES', environment);
    this.exportsMetrics = asksFor('METRICS', environment);
    const publicUrl = read('COUNTERSIGN_PUBLIC_URL', urlOf('http', 'https'))?.replace(/\/+$/, '');
    this.publicUrl = publicUrl ?? localUrl(this);
    this.publicUrlIsSet = publicUrl !== undefined;
    this.dataDir = resolve(read('COUNTERSIGN_DATA_DIR', String) ?? '.countersign');
    this.databaseUrl = read('DATABASE_URL', urlOf('postgres', 'postgresql'));
    this.databasePoolSize = read('COUNTERSIGN_DATABASE_POOL', wholeNumber(2, 500)) ?? 10;
    this.natsUrl = read('NATS_URL', (urls) => urls.split(',').map(urlOf('nats', 'tls')).join(','));
    this.natsStreamReplicas = read('COUNTERSIGN_NATS_REPLICAS', wholeNumber(1, 5)) ?? 1;
    this.natsCaFile = read('COUNTERSIGN_NATS_CA', String);
    this.natsCredentialsFile = read('COUNTERSIGN_NATS_CREDS', String);
    this.masterKey = read('COUNTERSIGN_MASTER_KEY', parseMasterKey);
    this.adminKey = read('COUNTERSIGN_ADMIN_KEY', (key) =>
      check(key, key.length >= 32, 'at least 32 characters long'),
    );
    this.adminEmail =
      read('COUNTERSIGN_ADMIN_EMAIL', (email) => check(email, /^\S+@\S+$/.test(email), 'an email address')) ??
      'admin@localhost';
    this.callbackAllow =
      read('COUNTERSIGN_CALLBACK_ALLOW', (list) => new Allowlist(list)) ?? new Allowlist('');
    this.rateLimit = read('COUNTERSIGN_RATE_LIMIT', wholeNumber(0, 1e9)) ?? 1000;
    this.maxBodyBytes = read('COUNTERSIGN_MAX_BODY_BYTES', wholeNumber(1024, 2 ** 26)) ?? 2 ** 20;
    this.trustProxyHops = read('COUNTERSIGN_TRUST_PROXY_HOPS', wholeNumber(0, 10)) ?? 0;
    this.smtpUrl = read('SMTP_URL', urlOf('smtp', 'smtps'));
    this.mailFrom =
      read('COUNTERSIGN_MAIL_FROM', String) ??
      `Countersign <countersign@${new URL(this.publicUrl).hostname}>`;
    this.oidc = read('COUNTERSIGN_OIDC_ISSUER', (issuer) => ({
      issuer: urlOf('https', 'http')(issuer),
      clientId: needs('COUNTERSIGN_OIDC_CLIENT_ID', 'COUNTERSIGN_OIDC_ISSUER'),
      clientSecret: read('COUNTERSIGN_OIDC_CLIENT_SECRET', String),
    }));
    this.logLevel =
      read('COUNTERSIGN_LOG_LEVEL', (level) =>
        check(level, LOG_LEVELS.includes(level), `one of ${LOG_LEVELS.join(', ')}`),
      ) ?? 'info';
    if (problems.length > 0) throw new Error(problems.join('\n'));
  }
}

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

function check<T>(value: T, valid: boolean, expects: string): T {
  if (!valid) throw new Error(`must be ${expects}.`);
  return value;
}

function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) =>
    check(
      Number(text),
      /^\d+$/.test(text) && +text >= min && +text <= max,
      `a whole number from ${min} to ${max}`,
    );
}

function urlOf(...schemes: string[]): (text: string) => string {
  const expects = `a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`;
  return (text) => {
    // PostgreSQL's socket form has no host, which `URL` refuses after a user name.
    const parses = URL.canParse(text.trim().replace('@/', '@localhost/'));
    return check(
      text.trim(),
      parses && schemes.some((scheme) => text.trim().startsWith(`${scheme}://`)),
      expects,
    );
  };
}

export function parseMasterKey(text: string): Buffer {
  const valid = /^[\w+/-]{43}=?$/.test(text);
  return check(
    Buffer.from(text, 'base64'),
    valid,
    '32 bytes in base64. Make one with: openssl rand -base64 32',
  );
}

function localUrl({ host, port }: { host: string; port: number }): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

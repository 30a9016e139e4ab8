import { ExactJson, stringify } from '@countersign/contracts/json';

/** The path prefix that the inbox is served under: empty, or such as `/review`. */
export const BASE_PATH = new URL(document.baseURI).pathname.replace(/\/$/, '');

export type Params = Record<string, string | number | boolean | null | undefined>;
type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export class ApiError extends Error {
  constructor(
    /** 0 when there was no answer. */
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details: { path: string; message: string }[] = [],
  ) {
    super(message);
  }
}

/** `path` is under `/api/v1`. Empty parameters are left out. */
export function apiUrl(path: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== '');
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `${BASE_PATH}/api/v1${path}${query && `?${query}`}`;
}

let clockSkew = 0;

/** Deadlines and undo windows run on the server's clock, whatever this device's says. */
export function serverNow(): number {
  return Date.now() + clockSkew;
}

function noteClock({ headers }: Response): void {
  // The header is cut to the second, so a smaller difference says nothing.
  const skew = Date.parse(headers.get('date') ?? '') + 500 - Date.now();
  if (Math.abs(skew - clockSkew) > 2000) clockSkew = skew;
}

async function request(method: Method, url: string, body?: unknown, signal?: AbortSignal): Promise<string> {
  const response = await fetch(url, {
    method,
    signal,
    cache: 'no-store',
    headers: { 'x-countersign-csrf': '1', ...(body !== undefined && { 'content-type': 'application/json' }) },
    body: body === undefined ? undefined : stringify(body),
  }).catch(() => {
    throw new ApiError(
      0,
      'unreachable',
      'Countersign cannot be reached. Check your connection and try again.',
    );
  });
  noteClock(response);
  if (response.ok) return (await response.text()) || 'null';
  const { error } = (await response.json().catch(() => ({}))) as { error?: Partial<ApiError> };
  const message = error?.message ?? `The server answered ${response.status}. Try again shortly.`;
  throw new ApiError(response.status, error?.code ?? 'unexpected_answer', message, error?.details);
}

const sending =
  (method: Method) =>
  async <T = unknown>(path: string, body?: unknown): Promise<T> =>
    JSON.parse(await request(method, apiUrl(path), body)) as T;

/** An `ExactJson` in a body is sent as written. Read whatever holds users' JSON with `exact`. */
export const api = {
  get: async <T>(path: string, params?: Params, signal?: AbortSignal): Promise<T> =>
    JSON.parse(await request('GET', apiUrl(path, params), undefined, signal)) as T,
  exact: async (path: string, params?: Params, signal?: AbortSignal): Promise<ExactJson> =>
    ExactJson.parse(await request('GET', apiUrl(path, params), undefined, signal)),
  post: sending('POST'),
  put: sending('PUT'),
  patch: sending('PATCH'),
  delete: sending('DELETE'),
};

/** An object as plain data, except that the named members stay exact. Those that are null or absent are undefined. */
export function keepExact<T>(json: ExactJson, names: readonly (keyof T & string)[]): T {
  const exact = names.map((name) => {
    const member = json.members.get(name);
    return [name, member?.kind === 'null' ? undefined : member];
  });
  return { ...(json.approximate as object), ...Object.fromEntries(exact) } as T;
}

export interface Letter {
  id: string;
  url: string;
  headers: Record<string, string>;
  body: string;
  /** The project's restriction, if it applies. */
  allowedHosts: readonly string[];
}

export interface SendResult {
  /** In our own words, never the receiver's or its address: this goes into the log. Absent on success. */
  error?: string;
  statusCode?: number;
  /** The start of the receiver's reply to a failed attempt. */
  response?: string;
  retryAfterSeconds?: number;
  /** Trying again cannot help. */
  permanent?: boolean;
}

/** Never rejects: a receiver's failure is a result. */
export interface Sender {
  send(letter: Letter): Promise<SendResult>;
}

export const SEND_TIMEOUT_MS = 15_000;

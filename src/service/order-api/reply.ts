export interface Answer {
  kind: 'answered';
  status: number;
  body: Buffer;
  retryAfterSeconds: number | undefined;
}

/** No usable answer. `refused`: no connection was made. `no-room`: we hold too many answers already (SAFE-8). */
export interface Trouble {
  kind: 'refused' | 'dropped' | 'timed-out' | 'too-large' | 'not-http' | 'no-room';
  /** For the log. */
  detail: string;
}

/** What came back from one call to the Order API, its resend included. */
export type Reply = (Answer | Trouble) & {
  /** A try may have arrived, and got no answer that could be read. */
  unansweredTry: boolean;
};

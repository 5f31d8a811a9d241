import { Injectable } from '@nestjs/common';

const MAX_BYTES = 128 * 1024 * 1024;
/** Large answers get half of the bound, so that they leave room for small ones. */
export const LARGE_BYTES = 256 * 1024;

/** Says that a request's answer has grown to so many bytes. False if there is no room for them. */
export type HoldBytes = (bytes: number) => boolean;

/** SAFE-8: the bytes of the Order API's answers, from their arrival until the caller's own answer has left. */
@Injectable()
export class AnswerBytes {
  private held = 0;

  /** One request's share. Holding 0 gives it back. */
  share(): HoldBytes {
    let mine = 0;
    return (bytes) => {
      const total = this.held - mine + bytes;
      if (bytes > mine && total > (bytes > LARGE_BYTES ? MAX_BYTES / 2 : MAX_BYTES)) return false;
      [this.held, mine] = [total, bytes];
      return true;
    };
  }
}

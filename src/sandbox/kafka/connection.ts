import type { Socket } from 'node:net';
import type { BrokerState } from './broker-state';
import { dispatch, type Reply } from './dispatch';
import type { Exchange } from './exchange';
import type { BrokerRule } from './faults';
import { Malformed, OverLimit } from './wire/errors';
import { Frames, MAX_FRAME_BYTES } from './wire/frames';

const MAX_UNANSWERED = 1000;

interface Turn {
  reply: Reply;
  requestBytes: number;
  held: boolean;
  cancel?: () => void;
}

/** One client's socket. Requests are read as they come, and answered strictly in order, as Kafka does. */
export class Connection {
  private readonly frames = new Frames();
  private readonly turns: Turn[] = [];
  private unansweredBytes = 0;
  private advancing = false;

  constructor(
    private readonly socket: Socket,
    private readonly broker: BrokerState,
    private readonly self: Exchange['self'],
  ) {
    socket.on('data', (chunk) => {
      this.frames.push(chunk);
      this.advance();
    });
    socket.on('drain', () => this.advance());
    socket.on('error', () => this.close());
    socket.on('close', () => this.close());
  }

  /** Sends the answers that are due and reads on, until neither is possible. */
  advance(): void {
    // A listener may call the broker's controls, which come back here.
    if (this.advancing) return;
    this.advancing = true;
    try {
      while (!this.socket.destroyed && (this.answerNext() || this.readNext()));
      if (this.isFull()) this.socket.pause();
      else this.socket.resume();
    } catch (error) {
      this.close();
      if (error instanceof OverLimit) this.broker.reportLimit(error.message);
      else if (!(error instanceof Malformed)) throw error;
    } finally {
      this.advancing = false;
    }
  }

  /** Closes the connection if that rule, or with none given any rule, has silenced it. */
  endSilence(rule?: BrokerRule): void {
    if (this.turns.some(({ reply }) => reply.silencedBy && (!rule || reply.silencedBy === rule)))
      this.close();
  }

  close(): void {
    this.socket.destroy();
    for (const { reply, cancel } of this.turns.splice(0)) {
      cancel?.();
      reply.done?.(false);
    }
  }

  private isFull(): boolean {
    return this.turns.length >= MAX_UNANSWERED || this.unansweredBytes >= MAX_FRAME_BYTES;
  }

  private readNext(): boolean {
    const frame = this.isFull() ? undefined : this.frames.next();
    if (!frame) return false;
    const reply = dispatch(frame, this.broker, this.self);
    const turn: Turn = { reply, requestBytes: frame.length, held: reply.hold !== undefined };
    turn.cancel = reply.hold?.(() => {
      turn.held = false;
      this.advance();
    });
    this.turns.push(turn);
    this.unansweredBytes += frame.length;
    if (this.socket.destroyed) this.close();
    return true;
  }

  private answerNext(): boolean {
    const turn = this.turns[0];
    if (!turn || turn.held || turn.reply.silencedBy || this.broker.frozen || this.socket.writableNeedDrain)
      return false;
    const { instead, frame, done } = turn.reply;
    if (!instead) this.socket.write(frame());
    this.turns.shift();
    this.unansweredBytes -= turn.requestBytes;
    turn.cancel?.();
    done?.(!instead);
    if (instead === 'close') this.close();
    return true;
  }
}

import type { Serializer } from '@nestjs/microservices';

/** The record is the event's JSON and nothing else: no envelope, no key and no headers (EVENT-2, EVENT-3). */
export class RawJsonSerializer implements Serializer<unknown, { value: string }> {
  serialize(event: unknown): { value: string } {
    return { value: JSON.stringify(event) };
  }
}

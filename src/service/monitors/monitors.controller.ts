import { Controller, Get, Param, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Failure } from '../errors/failure';
import { callerOf } from '../http/caller';
import { IsDecimalInteger } from '../input/constraints';
import { validate } from '../input/validate';
import { viewOf, type MonitorView } from './monitor';
import { MonitorStore } from './monitor.store';

class MonitorPath {
  @IsDecimalInteger()
  id!: string;
}

@Controller('monitor')
export class MonitorsController {
  constructor(private readonly store: MonitorStore) {}

  @Get(':id')
  async show(@Param('id') idText: string, @Req() request: FastifyRequest): Promise<MonitorView> {
    const id = Number(validate(MonitorPath, () => idText).id);
    const monitor = await this.store.find(id);
    // Another subject's monitor looks exactly like one that does not exist.
    if (monitor?.subject !== callerOf(request).subject) {
      throw new Failure('unknown-monitor', `There is no monitor ${id}. It may have ended and been removed.`);
    }
    return viewOf(monitor);
  }
}

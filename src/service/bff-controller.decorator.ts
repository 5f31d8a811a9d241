import {
  applyDecorators,
  Controller,
  UseFilters,
  UseGuards,
  UsePipes,
  VERSION_NEUTRAL,
} from '@nestjs/common';
import { FailureFilter } from './errors/failure.filter';
import { AuthGuard } from './platform/auth/auth.guard';
import { ReadsRawBodies } from './platform/http/raw-bodies';
import { InputPipe } from './platform/input/input.pipe';

/**
 * A controller with our guard (401), pipe (400) and filter. None is global, so a host's routes stay as they are.
 * All bad input is 400, never 415 or 422, since the caller's next step is the same: mend the request (INPUT-1).
 * Take `Body`, `Query` and `Param` from `platform/input/parameters`: Nest's own would run a host's pipes first.
 */
export function BffController(path: string = ''): ClassDecorator {
  return applyDecorators(
    Controller({ path, version: VERSION_NEUTRAL }),
    ReadsRawBodies(true),
    UseGuards(AuthGuard),
    UsePipes(InputPipe),
    UseFilters(FailureFilter),
  );
}

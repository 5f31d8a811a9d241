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
 * A controller with our guard (401, 403), body reader (413), pipe (400) and filter. None is global, so the routes
 * of an app that hosts this module stay as they are. Under `serve`, 404 and 405 are answered before any of them.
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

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

/** A controller with our guard, pipe and filter. None of them is global, so a host's routes stay as they are. */
export function BffController(path: string = ''): ClassDecorator {
  return applyDecorators(
    Controller({ path, version: VERSION_NEUTRAL }),
    ReadsRawBodies(true),
    UseGuards(AuthGuard),
    UsePipes(InputPipe),
    UseFilters(FailureFilter),
  );
}

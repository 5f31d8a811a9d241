import { Injectable } from '@nestjs/common';
import { ApplicationConfig } from '@nestjs/core';

/** Where our routes stand in the app that hosts them. */
@Injectable()
export class Routes {
  constructor(private readonly app: ApplicationConfig) {}

  /** The whole path of a route, under the app's global prefix. */
  pathOf(...parts: string[]): string {
    const segments = [this.app.getGlobalPrefix(), ...parts].flatMap((part) => part.split('/'));
    return `/${segments.filter(Boolean).join('/')}`;
  }
}

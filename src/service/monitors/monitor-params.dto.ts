import { IsDecimalInteger } from '../platform/input/constraints';

export class MonitorParamsDto {
  @IsDecimalInteger()
  id!: number;
}

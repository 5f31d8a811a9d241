import { IsOptional } from 'class-validator';
import { IsDecimalInteger } from '../platform/input/constraints';

export class OrderQueryDto {
  @IsOptional()
  @IsDecimalInteger()
  orderId?: number;
}

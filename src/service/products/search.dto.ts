import { IsOptional } from 'class-validator';
import { IsCalendarDay, IsDecimalInteger, IsNotAfter } from '../platform/input/constraints';
import { FromHeader } from '../platform/input/input.pipe';
import { IsProductType } from './product-type';

export class SearchDto {
  @IsOptional()
  @IsProductType()
  type?: string;

  @IsCalendarDay()
  @IsNotAfter('to-date')
  'from-date'!: string;

  @IsCalendarDay()
  'to-date'!: string;

  @FromHeader('pageSize')
  @IsDecimalInteger(1)
  pageSize!: number;
}

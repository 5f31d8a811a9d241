import type { FastifyRequest } from 'fastify';
import { IsIn, IsOptional, IsString } from '../input/class-validator';
import { IsCalendarDay, IsDecimalInteger, IsInteger, IsNotAfter } from '../input/constraints';
import { single, validate } from '../input/validate';
import type { ProductFilter } from '../order-api/order-api';

const TYPES = ['book', 'food', 'gadget', 'other'];
const IsProductType = (): PropertyDecorator => IsIn(TYPES, { message: `one of ${TYPES.join(', ')}` });

/** INPUT-4 */
export class NewProduct {
  @IsString({ message: 'a string' })
  name!: string;

  @IsProductType()
  type!: string;

  @IsInteger(1, 101)
  inventory!: number;
}

class Search {
  @IsOptional()
  @IsProductType()
  type?: string;

  @IsCalendarDay()
  @IsNotAfter('to-date')
  'from-date'!: string;

  @IsCalendarDay()
  'to-date'!: string;

  @IsDecimalInteger(1)
  pageSize!: string;
}

export function readSearch(request: FastifyRequest): ProductFilter {
  const query = request.query as Record<string, unknown>;
  // Node joins a repeated header with commas, which no integer has.
  const search = validate(Search, (field) =>
    field === 'pageSize' ? request.headers.pagesize : single(query[field]),
  );
  return {
    type: search.type,
    fromDate: search['from-date'],
    toDate: search['to-date'],
    pageSize: Number(search.pageSize),
  };
}

import { CreationDto } from '../monitors/creation.dto';
import { IsInteger } from '../platform/input/constraints';

/** INPUT-4: which integers make a valid order is the Order API's decision. */
export class CreateOrderDto extends CreationDto {
  @IsInteger()
  productid!: number;

  @IsInteger()
  count!: number;
}

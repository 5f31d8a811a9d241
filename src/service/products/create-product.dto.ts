import { IsString } from 'class-validator';
import { CreationDto } from '../monitors/creation.dto';
import { IsInteger } from '../platform/input/constraints';
import { IsProductType } from './product-type';

/** INPUT-4 */
export class CreateProductDto extends CreationDto {
  @IsString({ message: 'a string' })
  name!: string;

  @IsProductType()
  type!: string;

  @IsInteger(1, 101)
  inventory!: number;
}

import { Injectable, type ArgumentMetadata, type PipeTransform, type Type } from '@nestjs/common';
import { validateSync } from 'class-validator';
import { jsonFields } from './json-body';
import { fieldsIn, type Input } from './parameters';
import { describeFound, invalidRequest, problem } from './problems';

const HEADER = Symbol('header');

/** Takes a DTO's field from a header, so that one message names every bad field. Nest's pipes skip headers. */
export const FromHeader = (name: string): PropertyDecorator => Reflect.metadata(HEADER, name);

interface Field {
  name: string;
  header: string | undefined;
  isNumber: boolean;
}

/**
 * Fills the fields that a DTO declares, and no others (INPUT-7), and holds them to its constraints.
 * Nest's ValidationPipe would convert types (INPUT-3), and its messages do not say what was found (EXACT-4).
 */
@Injectable()
export class InputPipe implements PipeTransform {
  private readonly fields = new Map<Type, Field[]>();

  transform(value: unknown, metadata: ArgumentMetadata): unknown {
    const { type, data } = metadata;
    const metatype = metadata.metatype as Type<object> | undefined;
    if (!metatype || metatype === Object || data !== undefined) return value;
    if (typeof value === 'function') return this.validate(metatype, value as Input);
    // From Nest's own decorators, which work too, but know no headers.
    if (Buffer.isBuffer(value)) return this.validate(metatype, jsonFields(value));
    return type === 'custom' ? value : this.validate(metatype, fieldsIn(value));
  }

  protected validate(Dto: Type<object>, input: Input): object {
    const dto = new Dto() as Record<string, unknown>;
    const fields = this.fieldsOf(Dto);
    for (const { name, header } of fields) dto[name] = header ? input(header, 'header') : input(name);

    const problems = validateSync(dto).map(({ property, constraints = {}, value }) => {
      const label = fields.find(({ name }) => name === property)?.header ?? property;
      return problem(label, Object.values(constraints).join(' and '), describeFound(value));
    });
    if (problems.length > 0) throw invalidRequest(...problems);

    // A path, a query and a header hold only text, which has passed as a decimal integer by now.
    for (const { name, isNumber } of fields)
      if (isNumber && typeof dto[name] === 'string') dto[name] = Number(dto[name]);
    return dto;
  }

  private fieldsOf(Dto: Type<object>): Field[] {
    let fields = this.fields.get(Dto);
    if (!fields) {
      const dto = new Dto();
      fields = Object.keys(dto).map((name) => ({
        name,
        header: Reflect.getMetadata(HEADER, dto, name) as string | undefined,
        isNumber: Reflect.getMetadata('design:type', dto, name) === Number,
      }));
      this.fields.set(Dto, fields);
    }
    return fields;
  }
}
